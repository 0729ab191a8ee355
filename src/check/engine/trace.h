/*
 * For the reducer: which places ran, and the first and last value at each; the first of another
 * work-item if the traced one never got there. A value is that of a number or vector, before any
 * implicit conversion. Its place is:
 *   x  f(x)                   the name
 *   a[i]  a[i][j]  s.m[i]     the name that it begins with; the value is the element's
 *   s.m  p->m  a[i].m         the member's name
 *   a + b  -a  a < b  *p      the operator; a scalar truth value is an int
 *   a && b  a || b  !a        the operator, unless the value only decides a branch
 *   (T)x  (int4)(a, b, c, d)  the opening bracket. After a cast that changes nothing, the value may
 *                             be that of an implicit conversion
 * Constants, assignments, ++, --, ?: and swizzles have none: at the `v` of v.xy is the value of
 * `v`. A 3-vector has four lanes, and uninitialised lanes are 0.
 */
#pragma once

#include "check/engine/run.h"

/* The block with that number runs. */
op_fn op_ran;
/* The lanes at `a` are the value of the site; the number is that of its sample. */
op_fn op_sample;

void trace_begin(struct run *run);
void trace_end(struct run *run);
/* Each place, as wire.h has it. Returns how many. */
uint32_t trace_write(const struct run *run, struct buf *out);
