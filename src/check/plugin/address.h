/* Pointer arithmetic, and the ways in which a pointer's number can reach a result. */
#pragma once

#include "check/plugin/run.h"

/* NULL if the instruction needs no such check. */
check_fn *address_check_for(const struct site *site);
check_fn address_check_printf;
/*
 * Clang leaves arithmetic on the address of a local or constant variable inside constants. Such
 * variables are moved just before the instruction, and moved back after it.
 */
bool address_is_folded(const struct site *site);
void address_prepare_folded(struct run *run, const struct site *site);
void address_check_folded(struct run *run, struct site *site);
/* The number that the kernel sees for an address: another under `perturb`. */
uint64_t address_as_seen(struct run *run, enum space space, uint64_t address);
