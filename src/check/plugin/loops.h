/* Loops: where they are, how often each work-item has turned in them, and whether one can end. */
#pragma once

#include "check/plugin/run.h"

/* Fills in what struct site says about blocks and loops. */
void loops_find(struct program *program);
/* Where a branch that the running work-item has just executed leads. */
struct site *loops_destination(const struct run *run, const struct site *branch);
/* The running work-item has come to `site` by `branch`. */
void loops_enter_block(struct run *run, struct site *branch, const struct site *site);
/* Adds to a hash which turn the running work-item is in, of each loop around `site`. */
uint64_t loops_hash_turns(const struct run *run, const struct site *site, uint64_t hash);
