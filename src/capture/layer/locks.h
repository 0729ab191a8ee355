/* The layer's two locks. A child process finds both free. */
#pragma once

#include <stdbool.h>

/* Guards the layer's tables, and is never held across a call into the driver. */
void tables_lock(void);
void tables_unlock(void);

/*
 * Held from the reading of a launch's inputs until the launch is enqueued, so that another
 * thread's launch cannot come between. False, and not to be given back, if this thread has it.
 */
bool turn_take(void);
void turn_give_back(void);
