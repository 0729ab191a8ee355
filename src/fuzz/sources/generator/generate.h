/*
 * Random kernels that are valid by construction. A case depends on its recipe alone, on every
 * machine. Its outputs are compared between drivers.
 */
#pragma once

#include "case/case.h"
#include "fuzz/sources/generator/features.h"

enum { GENERATE_MAX_SIZE = 100 };

struct recipe {
    uint64_t seed;
    uint64_t features;
    uint32_t size; /* 1 gives 500 to 2,000 tokens, and 10 ten times as many; 0 is 1 */
};

/* Its name and its note say how to make it again. */
struct kernel_case *generate_case(const struct recipe *recipe);
/*
 * One program with the launches of each recipe in turn, the latest language of any, and the first
 * build option. The seeds must differ.
 */
struct kernel_case *generate_batch(const struct recipe *recipes, size_t count);
