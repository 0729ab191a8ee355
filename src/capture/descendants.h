#pragma once

#include <sys/types.h>

/* Kills a child of ours and every process below it. Does not wait for them. */
void kill_with_descendants(pid_t pid);
