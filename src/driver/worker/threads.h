/* Makes every thread, the driver's too, able to report its own crash or hang. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* For the main thread. Each thread from then on gets a signal stack, and has `signals` unblocked.
 */
void threads_watch(const sigset_t *signals);
/* For a signal handler: whether this fault is the calling thread's stack running out. */
bool threads_stack_ran_out(const siginfo_t *fault, const ucontext_t *context);
