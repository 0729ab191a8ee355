#include "reduce/patience.h"

#include "driver/backtrace.h"
#include "driver/job.h"

/* A trial may take so many times what is usual. */
#define LEEWAY 4
#define WARM_MIN_MS 1000
#define NEAR_SHARE 0.4
#define LOOK_SHARE 0.5
#define CREDIT_FIRST 2
#define CREDIT_MAX 4

void patience_init(struct patience *p)
{
    *p = (struct patience){ .least_ms = DEADLINE_DEFAULT_MS, .lock = PTHREAD_MUTEX_INITIALIZER };
}

void patience_clear(struct patience *p)
{
    stack_frame_clear(&p->place);
    pthread_mutex_destroy(&p->lock);
}

void patience_aim(struct patience *p, const struct execution *e)
{
    patience_clear(p);
    patience_init(p);
    p->is_hang = e->outcome == OUTCOME_HANG;
    p->least_ms = p->is_hang ? HANG_PATIENCE_MS : MAX(PATIENCE_MIN_MS, LEEWAY * e->total_ms);
    p->cold_ms = MAX(PATIENCE_MIN_MS, LEEWAY * e->build_ms);
    p->usual_ms = HANG_PATIENCE_MS / 2.0;
    /* The loop may be a pass manager's, and the innermost frame is at any instruction. */
    const size_t loop = backtrace_loop(e, NULL), at = loop > 0 ? loop - 1 : 1;
    if (p->is_hang && at > 0 && at < e->n_frames)
        p->place = (struct stack_frame){ .module = xstrdup(e->frames[at].module),
                                         .offset = e->frames[at].offset };
}

void patience_warm(struct patience *p)
{
    p->least_ms = HANG_PATIENCE_WARM_MS;
    p->usual_ms = HANG_PATIENCE_WARM_MS / 2.0;
    p->credit = p->place.module ? CREDIT_FIRST : 0;
}

bool patience_grow(struct patience *p)
{
    const uint32_t before = p->least_ms;
    p->least_ms = MIN(before * LEEWAY, DEADLINE_RETRY_MS);
    return p->least_ms > before;
}

double patience_usual_ms(struct patience *p)
{
    pthread_mutex_lock(&p->lock);
    const double ms = p->usual_ms;
    pthread_mutex_unlock(&p->lock);
    return ms;
}

static uint32_t deadline_above(struct patience *p, uint32_t floor_ms)
{
    if (p->is_hang)
        return MAX(p->least_ms, (uint32_t)MIN(LEEWAY * patience_usual_ms(p), DEADLINE_DEFAULT_MS));
    const uint32_t kept_ms = p->kept_ms;
    return kept_ms ? MIN(MAX(LEEWAY * kept_ms, floor_ms), p->least_ms) : p->least_ms;
}

uint32_t patience_deadline(struct patience *p)
{
    return deadline_above(p, p->cold_ms);
}

uint32_t patience_warm_deadline(struct patience *p)
{
    return deadline_above(p, WARM_MIN_MS);
}

bool patience_is_near(struct patience *p, uint32_t ms)
{
    return p->is_hang && ms >= NEAR_SHARE * patience_deadline(p);
}

/* It follows the fast ones: those that nearly hang say nothing of what is usual. */
void patience_note_time(struct patience *p, double ms)
{
    pthread_mutex_lock(&p->lock);
    p->usual_ms = ms < p->usual_ms ? (p->usual_ms + ms) / 2 : p->usual_ms * 1.01;
    pthread_mutex_unlock(&p->lock);
}

uint32_t patience_look_ms(struct patience *p)
{
    pthread_mutex_lock(&p->lock);
    const bool pays = p->credit > 0;
    pthread_mutex_unlock(&p->lock);
    return pays ? (uint32_t)(LOOK_SHARE * patience_deadline(p)) : 0;
}

bool patience_finds(struct patience *p, const struct execution *e)
{
    bool found = false;
    for (size_t i = 0; i < e->n_frames; i++)
        found |=
            e->frames[i].offset == p->place.offset && str_eq(e->frames[i].module, p->place.module);
    pthread_mutex_lock(&p->lock);
    p->credit = MIN(p->credit + found, CREDIT_MAX);
    pthread_mutex_unlock(&p->lock);
    return found;
}

void patience_note_miss(struct patience *p)
{
    pthread_mutex_lock(&p->lock);
    p->credit -= p->credit > 0;
    pthread_mutex_unlock(&p->lock);
}
