/* Tells the pool how and where the driver ends the process, and where a thread is when asked. */
#pragma once

/* Call it before the driver is loaded. */
void crash_watch(void);
/* This fork is the worker from now on. */
void crash_watch_clone(void);
