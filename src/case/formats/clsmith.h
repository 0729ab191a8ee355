/* Kernels from CLsmith, whose first line holds the options of its launcher. */
#pragma once

#include "case/formats/reader.h"

/* For a bare case. If it is such a kernel, adds the launch that CLsmith's launcher would make. */
int clsmith_read_launch(struct reader *r, struct kernel_case *c);
