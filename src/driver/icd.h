/* Which ICD libraries this machine has, by files and variables alone. */
#pragma once

#include "base/error.h"
#include "driver/stacks/stack.h"
#include "driver/watch.h"

struct icds {
    struct strings registered;   /* paths and sonames, in the loaders' order */
    struct strings unregistered; /* where a driver may be that registers nothing */
    struct strings failures;
};

/* What is looked at goes into `watch`. */
void icds_find(struct icds *icds, struct watch *watch);
void icds_clear(struct icds *icds);
/* The library that a path, a soname or an .icd file names. The caller frees *ret. */
int icd_resolve(const char *name, struct watch *watch, char **ret, struct error *error);
/* The first of the family's `hides_at` that exists, or else the last. The caller frees it. */
char *icd_hidden(const struct family *f, struct watch *watch);
