/*
 * What a helper may touch, enforced by Landlock. On a CPU driver a kernel is native code, and any
 * compiler obeys #include. A helper reads the system's programs and libraries, those of its driver,
 * /proc and /sys; it writes to its scratch folder and to device nodes; and that is all.
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

/* Set to anything, this turns confinement off, to find out whether it is what breaks a driver. */
#define CONFINE_OFF_VARIABLE "CLBUGD_UNCONFINED"
/* More files and folders to read, separated by colons. */
#define CONFINE_READABLE_VARIABLE "CLBUGD_READABLE"
/* The end of a message about a driver that confinement breaks. */
#define CONFINE_ADVICE                                                         \
    "only when confined: name what it must read in " CONFINE_READABLE_VARIABLE \
    ", or set " CONFINE_OFF_VARIABLE "=1"

/* Whether the kernel has Landlock. */
bool confine_available(void);
/* False if it is turned off or not available; the first such answer is logged as a warning. */
bool confine_wanted(void);

/*
 * Keeps a file or folder from all helpers started from now on, even if it lies inside a folder that
 * they may read. For the state directory, the configuration and secrets. NULL is ignored.
 */
void confine_hide(const char *path);
void confine_hidden(struct strings *out);

struct confinement {
    /* A library, or a folder of them, brings the rest of its prefix's bin, lib and share along. */
    struct strings readable;
    struct strings hidden;
    struct strings reads, writes; /* patterns for glob */
};

/* Confines this process, which must have one thread, with its working directory as scratch. */
int confine_self(const struct confinement *c, struct error *error);
