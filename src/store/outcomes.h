/* Every outcome, and the bugs that failures open or hit. */
#pragma once

#include "store/observation.h"
#include "store/store.h"

int outcomes_record(struct store *store, const struct observation *seen, struct filing *ret,
                    struct error *error);

/* The newest outcome of a case on a build. `id` is 0 if there is none. */
struct latest_outcome {
    int64_t id;
    enum outcome outcome;
    int64_t bug;     /* that it showed, or 0 */
    bool known_hang; /* it repeated, or the kernel is to blame; one stall is neither */
};

int outcomes_latest(struct store *store, int64_t case_id, int64_t build_id,
                    struct latest_outcome *ret, struct error *error);
/* The id of the newest outcome that is at least so old; 0 if there is none. */
int outcomes_mark(struct store *store, uint32_t age_s, int64_t *ret, struct error *error);

/*
 * Deletes the outcomes older than `age_s` that only repeat the one before and are not the newest
 * of their case and build. The daily tallies still count them.
 */
int outcomes_roll_up(struct store *store, uint32_t age_s, struct error *error);
