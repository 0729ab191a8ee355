/* From clang's IR to the program that the engine runs. */
#pragma once

#include "check/engine/decode/decoder.h"

/* NULL if there is no such kernel. What cannot be decoded becomes an op that says so. */
struct program *program_decode(const struct source *source, const char *kernel, bool traces);
void program_free(struct program *p);
