#include "check/engine/launch.h"

#include "base/parallel.h"
#include "check/engine/arguments.h"
#include "check/engine/cell.h"
#include "check/engine/findings.h"
#include "check/engine/group.h"
#include "check/engine/leftovers.h"
#include "check/engine/sync.h"
#include "check/engine/trace.h"

/* A small launch ends within these on one thread, in order, so its findings never vary. */
#define STEPS_IN_ORDER 1000000
#define STEPS_IN_A_CHUNK 300000
#define THREAD_BYTES_MAX (UINT64_C(4) << 30)
#define THREADS_BYTES_USUAL (UINT64_C(200) << 20)
/* After this many, an object with a loose place is loose all over. */
#define PASSES_TO_SETTLE 3
#define STRETCH_MARGIN 1.2
#define TIME_BITS_MIN 18

static uint32_t bits_for(uint64_t count)
{
    return 64 - (uint32_t)__builtin_clzll(count | 1);
}

static bool lay_out_cells(struct run *run)
{
    const uint32_t time_shift = CELL_SITE_SHIFT + bits_for(run->program->n_sites);
    const uint32_t group_bits = bits_for(run->n_groups), item_bits = bits_for(run->group_size);
    if (time_shift + TIME_BITS_MIN + item_bits + group_bits > 64) {
        run_find(run, FINDING_TOO_LARGE, "too-large", 0,
                 "it has more work-items than can be told apart");
        return false;
    }
    const uint32_t item_shift = 64 - group_bits - item_bits;
    run->cell = (struct cell_layout){ time_shift, item_shift, 64 - group_bits,
                                      width_mask(item_shift - time_shift) };
    return true;
}

static void run_group(struct group *g, uint64_t index)
{
    struct run *run = g->run;
    group_run(g, run->launch.reversed ? run->n_groups - 1 - index : index);
    g->groups_run += !run->stop;
}

static void finish_thread(struct group *g)
{
    g->run->steps += g->steps;
    g->run->groups_run += g->groups_run;
    group_free(g);
}

/* The rest of the launch, in an order that samples all of it early, should the steps run out. */
struct chunks {
    struct run *run;
    struct group *first_thread;
    uint64_t start, size, count, stride;
};

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* The rest may be slower than the groups so far. */
static void stretch_if_enough(struct run *run, double share_done)
{
    const uint64_t most = run->launch.steps * run->launch.stretch;
    uint64_t usual = run->launch.steps;
    if (run->steps > usual / 2 && (double)run->steps * STRETCH_MARGIN < share_done * (double)most)
        atomic_compare_exchange_strong(&run->steps_max, &usual, MAX(most, usual));
}

static void run_chunks(void *context, size_t thread)
{
    const struct chunks *c = context;
    struct run *run = c->run;
    struct group *g = thread == 0 ? c->first_thread : group_new(run);
    for (uint64_t k; !run->stop && (k = run->next_chunk++) < c->count;) {
        const uint64_t chunk = (uint64_t)((c->count - 1 + (int128)k * c->stride) % c->count);
        const uint64_t first = c->start + chunk * c->size;
        for (uint64_t i = first; !run->stop && i < MIN(first + c->size, run->n_groups); i++)
            run_group(g, i);
        stretch_if_enough(run, (double)k / (double)c->count);
    }
    if (thread > 0)
        finish_thread(g);
}

static void run_groups(struct run *run)
{
    const uint64_t bytes = group_bytes(run);
    if (bytes > THREAD_BYTES_MAX) {
        run_find(run, FINDING_TOO_LARGE, "out-of-memory", 0, "one work-group needs more than 4 GB");
        return;
    }
    struct group *g = group_new(run);
    const bool in_order =
        run->ordered || run->sets_aside || run->program->prints || run->launch.trace;
    uint64_t next = 0;
    if (run->launch.has_only_group)
        run_group(g, run->launch.only_group);
    else
        while (next < run->n_groups && !run->stop && (in_order || run->steps < STEPS_IN_ORDER))
            run_group(g, next++);
    if (next > 0 && next < run->n_groups && !run->stop) {
        const uint64_t left = run->n_groups - next;
        const uint64_t threads = MIN(MIN(run->parallel ? run->launch.threads : 1, left),
                                     MAX(THREADS_BYTES_USUAL / bytes, 2));
        struct chunks c = { run, g, next, STEPS_IN_A_CHUNK * next / run->steps, 0, 0 };
        c.size = MIN(c.size, left / threads / 4);
        c.size += c.size == 0;
        c.count = (left - 1) / c.size + 1;
        for (c.stride = c.count * 5 / 8 + 1; common_divisor(c.stride, c.count) != 1;)
            c.stride++;
        parallel_for(threads, (uint32_t)threads, run_chunks, &c);
    }
    finish_thread(g);
}

static bool has_finding(const struct run *run, enum finding_class class)
{
    for (size_t i = 0; i < run->n_findings; i++)
        if (run->findings[i].class == class)
            return true;
    return false;
}

static void end_pass(struct run *run)
{
    objects_end(run);
    sync_free(MOVE(run->sync));
    buf_free(&run->printed);
    trace_end(run);
    run_forget_findings(run);
}

static void run_pass(struct run *run, const struct kept *kept)
{
    run->ordered |= run->wants_order;
    run->sets_aside |= run->wants_serial;
    run->parallel =
        run->launch.threads > 1 && run->n_groups > 1 && !run->ordered && !run->sets_aside;
    run->stop = run->again = false;
    run->steps = run->next_chunk = run->groups_run = run->printed_bytes = 0;
    run->steps_max = run->launch.steps;
    run->lost = run->printed_cause = 0;
    run->depends = (run->program->has_floats ? DEPENDS_ON_FLOATS : 0) |
                   (run->program->has_sub_groups ? DEPENDS_ON_SUB_GROUPS : 0);
    objects_begin(run, kept);
    if (run->launch.trace)
        trace_begin(run);
    run_groups(run);
}

void launch_run(struct run *run, size_t n_args, const struct kept *kept)
{
    pthread_mutex_init(&run->lock, NULL);
    if (!arguments_fit(run, n_args) || !lay_out_cells(run))
        return;
    objects_plan(run);
    for (uint32_t whole_passes = 0;; end_pass(run)) {
        run_pass(run, kept);
        if (!run->again || has_finding(run, FINDING_TOO_LARGE))
            break;
        whole_passes += !run->stop;
        for (size_t i = 0; whole_passes >= PASSES_TO_SETTLE && i < run->n_objects; i++)
            if (!run->plans[i].all_loose)
                run->plans[i].all_loose = run->plans[i].latest_cause;
    }
    if (!run->stop)
        leftovers_check(run);
}

bool launch_is_complete(const struct run *run)
{
    return run->objects && run->groups_run == run->n_groups && !run->stop &&
           !has_finding(run, FINDING_UNDEFINED);
}

void launch_end(struct run *run)
{
    end_pass(run);
    objects_forget_plans(run);
    pthread_mutex_destroy(&run->lock);
}
