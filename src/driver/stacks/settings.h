/*
 * One CPU driver is several compilers, and a case may name the one that it is for. Only what a
 * stack's rows list reaches a worker, so no case can set any other variable.
 */
#pragma once

#include "driver/driver.h"

/* Adds NAME=VALUE for each instruction set that it can be told to use here, the oldest first. */
void settings_list_targets(const struct driver *d, struct strings *out);
/* Adds all that it can take here, but for variables that the user has set. */
void settings_list_open(const struct driver *d, struct strings *out);

/* Adds those of the case that are for this driver. */
void settings_of_case(const struct driver *d, const struct kernel_case *c, struct strings *out);
/* Why it cannot take one that is for its stack, or for none; else NULL. The caller frees it. */
char *settings_refusal(const struct driver *d, const struct kernel_case *c);

/* The last of `settings` that gives a value to the variable of `setting`; or NULL. */
const char *settings_find_rival(const struct strings *settings, const char *setting);
/* The stage that it changes most. */
const char *setting_stage(const struct driver *d, const char *setting);
/* `settings` without that one; NULL if none is left. The caller frees it. */
char *settings_without(const char *settings, const char *dropped);
