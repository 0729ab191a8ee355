/* A run's results, kept so that a later run fails only on what changed: a line for each row. */
#pragma once

#include "cli/row.h"

#define BASELINE_HEADING "# outcome verdict driver case"

struct baseline_entry {
    char *path, *driver;
    enum outcome outcome;
    bool invalid;
};

struct baseline {
    struct baseline_entry *entries;
    size_t count;
};

int baseline_read(const char *path, struct baseline *baseline, struct error *error);
void baseline_free(struct baseline *baseline);
/* Sets the row's `change` and `known`. */
void baseline_compare(const struct baseline *baseline, struct row *row);
int baseline_write(const char *path, const struct row *rows, size_t count, struct error *error);
