/* Decodes a kernel into sites. */
#pragma once

#include "check/plugin/site.h"

void program_decode(struct program *program, LLVMValueRef kernel, const struct request *request);
void program_clear(struct program *program);
