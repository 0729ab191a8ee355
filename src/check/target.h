/* A device, as far as what a kernel may compute depends on which it is. */
#pragma once

#include "driver/driver.h"
#include "driver/outcome.h"

/* Zero is a device that has every feature, and may flush floats but nothing else. */
struct target {
    uint32_t freedom[3]; /* of half, float and double, beyond the options'; see wire.h */
    bool keeps_denormals, narrow_addresses;
    bool before_2_0;      /* and so before OpenCL had bounds for unsafe math */
    bool single_literals; /* 0.1 is 0.1f, as a device without doubles may have it */
    /* What its compiler has for the source's device macros: NAME=VALUE for those that it defines.
     */
    const struct strings *macros;      /* NULL if it has not been asked */
    const struct execution *execution; /* has its sub-group sizes; may be NULL */
};

/* It borrows `e`, which may be NULL. */
struct target target_of_driver(const struct driver *d, const struct execution *e);
/* With what the build options allow. */
void target_freedom(const struct target *t, const char *options, uint32_t ret[static 3]);
/* 0 if it is not known. */
uint32_t target_sub_group_size(const struct target *t, size_t launch);
