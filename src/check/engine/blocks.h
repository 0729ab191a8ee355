/* Whole blocks of memory: copies, fills, and the lives of variables. */
#pragma once

#include "check/engine/run.h"

/* Of what is known as well as the bytes. False if the work-item must stop. */
bool block_copy(struct item *item, const struct op *op, const struct lane *to,
                const struct lane *from, uint64_t size, const uint32_t alignments[static 2]);

/*
 * *a = *b for c bytes; x and y are their alignments. With the variant set it is of an argument, and
 * so the caller's doing. The next stores the byte b in each.
 */
op_fn op_copy, op_fill;
/* The number is that of a variable. It comes to life, blank, and `to` points to it. */
op_fn op_declare;
/* It dies; it is const, and has been initialised. */
op_fn op_kill, op_seal;
/* The struct at `a`, as large as the number, is returned. If none of it is set, x is the cause. */
op_fn op_return_struct;
