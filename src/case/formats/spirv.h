/* SPIR-V assembly, with a header at its top or with none. The header's lines may be comments. */
#pragma once

#include "case/formats/reader.h"

/* Refuses a module that is cut short or is not for OpenCL, and notes its version if it does not. */
int spirv_load(struct reader *r, const char *text, struct kernel_case *c);
