/* Hands finds to the trackers, by way of the state directory, so that none is filed twice. */
#pragma once

#include "report/delivery.h"
#include "triage/find.h"

struct filer {
    struct store *store;
    struct delivery *delivery; /* NULL if a daemon runs, which then does the sending */
};

/* The trackers must outlive it. */
int filer_open(const char *state_dir, const struct tracker_config *trackers, size_t n_trackers,
               struct filer *ret, struct error *error);
void filer_clear(struct filer *f);

/* Stores its reduced case as an approved bug, or as a hit of a known one. */
int filer_add(struct filer *f, struct helpers *helpers, const struct find *find, int64_t *ret_bug,
              struct error *error);
