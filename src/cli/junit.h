/* A run's results as JUnit XML: a suite for each driver, and a test for each case. */
#pragma once

#include "cli/row.h"

#define JUNIT_START "<?xml version=\"1.0\""

/* `unreadable` holds a message for each file that could not be read. */
int junit_write(const char *path, const struct row *rows, size_t count,
                const struct strings *unreadable, struct error *error);
