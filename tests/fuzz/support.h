/* Shared by the libFuzzer targets. */
#pragma once

#include "case/case.h"
#include "lang/tree.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* One of the parsers that share a target. `bytes` has a NUL after its end. */
typedef void fuzz_fn(const char *bytes, size_t size);
/* The input's first byte chooses the parser, counting from '0', and the rest is given to it. */
void fuzz_one_of(fuzz_fn *const *parsers, size_t count, const uint8_t *bytes, size_t size);

/* The path of a file in memory that holds the bytes, until the next call. */
const char *fuzz_file(const char *bytes, size_t size);
/* Aborts unless the case can be written, and reads back as the same. */
void fuzz_round_trip(const struct kernel_case *c);
/* kernel void k(global int *a, float4 v, local short *l, image2d_t i, sampler_t s) */
const struct node *fuzz_kernel(void);
