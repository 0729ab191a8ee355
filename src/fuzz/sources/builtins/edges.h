/* The values at which builtins go wrong. They are the same on every machine. */
#pragma once

#include "base/random.h"
#include "fuzz/sources/generator/prototypes.h"

/* So few that every pair of them can be tried. */
enum { CORE_EDGES = 26 };

/* The first CORE_EDGES are the most telling. */
uint32_t edges_count(enum scalar s);
void edges_get(enum scalar s, uint32_t i, uint8_t *ret_bytes);
/* An edge, any bits, or an ordinary argument of that builtin. */
void edges_draw(struct random *r, enum scalar s, const struct prototype *p, uint8_t *ret_bytes);
