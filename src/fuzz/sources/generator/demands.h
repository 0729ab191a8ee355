/* What features ask of a device. */
#pragma once

#include "driver/driver.h"
#include "fuzz/sources/generator/features.h"

/* Gives a new case its source, after the pragmas that the features need, and their demands. */
void demands_set_source(struct kernel_case *c, const char *text, uint64_t features);
/* Those of the features that all the drivers have, if need be in the other language. */
uint64_t demands_fit(uint64_t features, const struct driver *const *drivers, size_t count);
