/* The culprits of bugs that are past their reduction, and what follows from them. */
#pragma once

#include "blame/blame.h"
#include "store/store.h"

/* A bug's reproducer, as blame needs it. */
struct suspect {
    int64_t bug, reproducer;
    int64_t case_id;     /* the reduced case, if there is one */
    int64_t original_id; /* that it was reduced from, if that may be run; or 0 */
    char *driver;
    struct rate rate;
    bool run_phase_hang;
};

void suspect_clear(struct suspect *s);
#define AUTO_SUSPECT AUTO(suspect_clear) struct suspect

/* -ENOENT if there is no such bug. */
int blames_load(struct store *store, int64_t bug, struct suspect *ret, struct error *error);
/*
 * The open bugs whose reproducers have not been blamed, or not since a release was added. `drivers`
 * has the names of each one's releases, under its own.
 */
int blames_due(struct store *store, const json_t *drivers, struct ids *out, struct error *error);
/* Stores it, with the title and the keys that follow. Those may join bugs, or split them. */
int blames_save(struct store *store, const struct suspect *s, const struct blame *blame,
                struct error *error);
