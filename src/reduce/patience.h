/*
 * How long a trial may take. A candidate of a hang gets a short deadline, which follows the time of
 * those that end. One that is already in the pass where the original hangs is not waited for. For
 * other failures it follows those that fail, since a miscompiled loop may never end.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "driver/outcome.h"

#define PATIENCE_MIN_MS 3000
/* The short deadline of a hang, in a worker that may be cold and in a clone. */
#define HANG_PATIENCE_MS 1500
#define HANG_PATIENCE_WARM_MS 700

struct patience {
    bool is_hang;
    uint32_t least_ms;        /* set only while no trial runs */
    uint32_t cold_ms;         /* what a new worker may need for any kernel */
    atomic_uint kept_ms;      /* of the last trial that kept the failure; 0 for the original's */
    struct stack_frame place; /* a call on the way to where it hangs; no module if none is known */
    pthread_mutex_t lock;     /* guards the rest */
    double usual_ms;          /* what a candidate that does not hang takes */
    uint32_t credit;          /* how many more looks at that place may be in vain */
};

void patience_init(struct patience *p);
void patience_clear(struct patience *p);
/* By the original's run. */
void patience_aim(struct patience *p, const struct execution *e);
/* For a hang whose trials need no worker to start. */
void patience_warm(struct patience *p);
/* After the judge has found a case to be merely slow. False if it can grow no more. */
bool patience_grow(struct patience *p);

uint32_t patience_deadline(struct patience *p);
/* For a worker that has built something before. */
uint32_t patience_warm_deadline(struct patience *p);
double patience_usual_ms(struct patience *p);
/* Whether a trial of a hang that ended after so long was not far from the deadline. */
bool patience_is_near(struct patience *p, uint32_t ms);
/* Of a trial that has ended, in the phase that fails. */
void patience_note_time(struct patience *p, double ms);

/* When to look whether a trial is in the original's place; 0 if that does not pay. */
uint32_t patience_look_ms(struct patience *p);
/* Whether a trial that was stopped then is there. */
bool patience_finds(struct patience *p, const struct execution *e);
/* One that was not there has hung all the same. */
void patience_note_miss(struct patience *p);
