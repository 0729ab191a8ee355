/* A driver that ulimit -v or -d refuses memory seldom says so: most often it just crashes. */
#pragma once

/* Logs WIRE_NO_HEADROOM if little more memory could be had. Safe in a signal handler. */
void headroom_check(void);
