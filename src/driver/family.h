/* What is known of each OpenCL implementation. */
#pragma once

struct family {
    const char *name, *stack;
    const char *platform;  /* how its platform's name starts */
    const char *libraries; /* blank-separated starts of its libraries' names */
    const char *shows;     /* NAME=VALUE without which it hides its CPU device; may be NULL */
    const char *switches;  /* blank-separated settings for that device's compiler; may be NULL */
    const char *later_switches; /* more of them, from this major version on */
    unsigned long later_major;
};

/* In the order in which drivers are listed. A NULL name ends it. */
extern const struct family families[];

/* These return NULL for a stranger. */
const struct family *family_of_platform(const char *platform);
/* A guess, for what must be decided before the library is loaded. */
const struct family *family_of_library(const char *library);
/* Its `shows`, or that variable as the user has set it. NULL if it has none. The caller frees it.
 */
char *family_showing(const struct family *f);
