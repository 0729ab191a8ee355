/* Decides what each job does next: reduce a new bug, judge a variant, or draw more kernels. */
#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/parallel.h"
#include "daemon/fuzz.h"
#include "daemon/shrink.h"
#include "store/fuzzing.h"
#include "store/pending.h"

#define CASES_KEPT 100000
#define PRUNE_EVERY_TURNS 256
#define WAIT_US 100000

struct turn {
    enum { TURN_WAIT, TURN_END, TURN_REDUCE, TURN_VARIANT, TURN_DRAW } kind;
    int64_t id; /* of the bug or the variant */
    struct lane *lane;
    bool hang;
};

static bool draws_more(const struct fuzzer *f)
{
    return (!f->plan.last_draw_ms || clock_ms() < f->plan.last_draw_ms) &&
           (!f->plan.has_seeds || f->next_seed <= f->plan.last_seed);
}

/* Counts the lane's new bugs, and proposes the first that may be reduced now. */
static int survey_bugs(struct fuzzer *f, struct lane *lane, struct turn *turn, struct error *error)
{
    const uint64_t hang_cost_ms = (uint64_t)f->rig->config->daemon.reduce_time_s * 1000;
    AUTO_STRINGS name = { 0 };
    strings_add(&name, lane->name);
    AUTO_IDS bugs = { 0 };
    int r = pending_bugs(f->rig->store, &name, &bugs, error);
    uint32_t unreduced = 0;
    for (size_t i = 0; r >= 0 && i < bugs.count; i++) {
        AUTO_PENDING *p = NULL;
        r = pending_load(f->rig->store, bugs.items[i], &p, error);
        if (r <= 0)
            continue;
        unreduced += !p->hang && !p->attempts;
        const bool due =
            !p->hang || (f->plan.has_seeds ? !draws_more(f) : fuzzer_affords_hang(f, hang_cost_ms));
        if (due && turn->kind != TURN_REDUCE && !ids_have(&f->taken, p->bug))
            *turn = (struct turn){ TURN_REDUCE, p->bug, lane, p->hang };
    }
    lane->unreduced = unreduced;
    return MIN(r, 0);
}

/* A driver with a new bug waits for it to be reduced, or it would only hit that bug again. */
static struct lane *choose_lead(struct fuzzer *f)
{
    bool only_riders = true;
    for (size_t i = 0; i < f->n_lanes; i++)
        only_riders &= f->lanes[i].rides_along;
    struct lane *lead = NULL;
    for (struct lane *lane = f->lanes; lane < f->lanes + f->n_lanes; lane++)
        if ((only_riders || !lane->rides_along) && lane->unreduced <= f->jobs / 4 &&
            clock_ms() >= lane->rests_until && (!lead || lane->spent_ms < lead->spent_ms))
            lead = lane;
    return lead;
}

static int choose_turn(struct fuzzer *f, struct turn *turn, struct error *error)
{
    *turn = (struct turn){ .kind = TURN_END };
    if (fuzzer_is_over(f))
        return 0;
    int r = 0;
    for (size_t i = 0; r >= 0 && i < f->n_lanes; i++)
        r = survey_bugs(f, &f->lanes[i], turn, error);
    if (r < 0 || turn->kind == TURN_REDUCE) {
        *PUSH(f->taken.items, f->taken.count) = turn->id;
        return r;
    }
    if (!draws_more(f)) {
        turn->kind = f->busy ? TURN_WAIT : TURN_END;
        return 0;
    }
    r = f->plan.has_seeds ? 0
                          : fuzzing_next_variant(f->rig->store, f->last_variant, &turn->id, error);
    f->last_variant = MAX(f->last_variant, turn->id);
    turn->lane = f->plan.has_seeds ? NULL : choose_lead(f);
    turn->kind = turn->id ? TURN_VARIANT : turn->lane || f->plan.has_seeds ? TURN_DRAW : TURN_WAIT;
    return MIN(r, 0);
}

static int take_up_variant(struct fuzzer *f, int64_t id, struct error *error)
{
    AUTO_CASE *c = NULL;
    struct case_record record;
    const int r = cases_get(f->rig->store, id, &c, &record, error);
    if (r < 0)
        return r == -ENOEXEC ? 0 : r;
    AUTO_STRINGS drivers = { 0 };
    for (size_t i = 0; i < f->rig->under_test.count; i++)
        if (shrink_met_variant_on(c, f->rig->under_test.items[i]))
            strings_add(&drivers, f->rig->under_test.items[i]);
    const struct rig_job job = {
        .c = c, .case_id = id, .provenance = CASE_DERIVED, .drivers = &drivers
    };
    AUTO_RIG_ANSWER answer = { 0 };
    return fuzzer_judge(f, &job, &answer, error);
}

static int take_turn(struct fuzzer *f, const struct turn *turn, struct error *error)
{
    if (turn->kind == TURN_VARIANT)
        return take_up_variant(f, turn->id, error);
    const uint64_t start = clock_ms();
    if (turn->kind == TURN_REDUCE) {
        const int r = shrink_bug(f->rig, turn->id, 1, f->plan.end_ms, error);
        f->hang_ms += turn->hang ? clock_ms() - start : 0;
        return r < 0 ? r : lane_learn_causes(f->rig, turn->lane, error);
    }
    const uint32_t seconds = (uint32_t)(fuzzer_elapsed_ms(f) / 1000), kernels = f->kernels;
    rig_tell(
        f->rig, "fuzzing",
        json_pack("{s:I, s:I}", "kernels", (json_int_t)kernels, "seconds", (json_int_t)seconds),
        "fuzzing: %u kernels in %u s", kernels, seconds);
    const int r = round_run(f, turn->lane, error);
    if (turn->lane)
        turn->lane->spent_ms += clock_ms() - start;
    return r;
}

/* Returns 1 once nothing is left to do. */
static int step(struct fuzzer *f, struct error *error)
{
    struct turn turn = { .kind = TURN_END };
    int r = rig_may_go_on(f->rig, error);
    pthread_mutex_lock(&f->lock);
    if (r >= 0)
        r = choose_turn(f, &turn, error);
    const bool works = r >= 0 && turn.kind != TURN_END && turn.kind != TURN_WAIT;
    const bool prunes = works && f->turns++ % PRUNE_EVERY_TURNS == 0;
    f->busy += works;
    pthread_mutex_unlock(&f->lock);
    if (r >= 0 && turn.kind == TURN_WAIT)
        usleep(WAIT_US);
    if (!works)
        return r < 0 ? r : turn.kind == TURN_END;

    r = prunes ? fuzzing_prune(f->rig->store, CASES_KEPT, error) : 0;
    if (r >= 0)
        r = take_turn(f, &turn, error);
    pthread_mutex_lock(&f->lock);
    f->busy--;
    pthread_mutex_unlock(&f->lock);
    return MIN(r, 0);
}

static void work(void *context, size_t job)
{
    struct fuzzer *f = context;
    (void)job;
    struct error error = { "" };
    int r = 0, none = 0;
    while (r == 0 && f->result == 0)
        r = step(f, &error);
    if (r < 0 && atomic_compare_exchange_strong(&f->result, &none, r))
        f->error = error;
}

int fuzzer_run(struct fuzzer *f, struct rig *rig, const struct fuzz_plan *plan, struct error *error)
{
    /* Machines that fuzz side by side should not all draw the same kernels. */
    uint32_t random_seed;
    if (getrandom(&random_seed, sizeof random_seed, 0) < 0)
        return FAIL(error, errno, "cannot choose a seed: %s", strerror(errno));
    f->plan = *plan;
    f->next_seed = plan->has_seeds ? plan->first_seed : random_seed;
    f->result = 0;
    ids_free(&f->taken);
    f->taken = (struct ids){ 0 };
    int r = fuzzer_use_rig(f, rig, error);
    for (size_t i = 0; r >= 0 && !plan->has_seeds && i < f->n_lanes; i++)
        r = lane_learn_causes(f->rig, &f->lanes[i], error);
    if (r < 0)
        return r;

    f->started_ms = clock_ms();
    parallel_for(f->jobs, f->jobs, work, f);
    f->earlier_ms = fuzzer_elapsed_ms(f);
    f->started_ms = 0;
    if (f->result < 0)
        *error = f->error;
    return f->result;
}
