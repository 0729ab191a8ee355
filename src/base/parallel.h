#pragma once

#include <stddef.h>
#include <stdint.h>

/* The cores that this process may use. */
uint32_t parallel_cores(void);

/*
 * Calls work(context, i) for each i below `count`, starting them in order, `jobs` at a time, and
 * returns when all are done. The calling thread takes part, so it works even if no thread starts.
 */
void parallel_for(size_t count, uint32_t jobs, void (*work)(void *context, size_t i),
                  void *context);
