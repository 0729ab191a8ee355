#include "reduce/growth.h"

#include <math.h>

#include "base/log.h"

/* Aim well beyond the deadline, so that a faster machine sees the hang too. */
#define MARGIN 2.5
/* The part of a case's first deadline at which the time is no longer that of the compiler's start.
 */
#define TELLING_SHARE 0.15
#define GENTLE_SHARE 0.5
#define STEEP_POWER 1.6
/*
 * An array matters if so many times its length take so many times as long, though much of the time
 * may be what any kernel costs.
 */
#define PROBE_FACTOR 4
#define PROBE_TELLING 2.5
/* Of a case that takes seconds, little is. */
#define PROBE_MORE_MS 2000
#define PROBE_TELLING_LEAST 1.4
#define ARRAYS_TRIED 4
#define LENGTHENING_MAX 64
#define SLOW_MS 6000

uint32_t growth_slow_ms(const struct kernel_case *c)
{
    return MIN(deadline_of_case(c), SLOW_MS);
}

uint32_t growth_time(struct oracle *o, const struct candidate *k, uint32_t deadline_ms)
{
    const bool in_build = o->failure.phase == PHASE_BUILD;
    const struct job job = {
        .c = k->c, .build_only = in_build, .glances = true, .deadline_ms = deadline_ms
    };
    AUTO_EXECUTION *e = NULL;
    if (oracle_run(o, job, &e, NULL) < 0)
        return 0;
    if (e->outcome != OUTCOME_PASS)
        return e->outcome == OUTCOME_HANG && e->phase == o->failure.phase ? deadline_ms : 0;
    return MIN(MAX(oracle_time_in_phase(o, e), 1), deadline_ms - 1);
}

static uint32_t amount_to_hang(const struct kernel_case *c, uint32_t amount, uint32_t ms,
                               double power)
{
    const double wanted_ms = MARGIN * deadline_of_retry(deadline_of_case(c));
    return (uint32_t)ceil(amount * pow(wanted_ms / ms, 1 / power));
}

/*
 * The time is taken to be a power of the amount. Where it is exponential, or the last run was cut
 * short, that errs towards too much, which still hangs.
 */
struct growth growth_measure(struct oracle *o, growth_fn *grow, const void *context, uint32_t first)
{
    uint32_t before = 0, before_ms = 0;
    for (uint32_t amount = first;;) {
        AUTO_CANDIDATE *k = grow(context, amount);
        const uint32_t limit_ms = k ? deadline_of_case(k->c) : 0;
        /* Whatever takes longer than this ends the measuring. */
        const double steep_ms =
            before ? before_ms * pow((double)amount / before, STEEP_POWER) : limit_ms;
        const double enough_ms =
            MIN(MAX(steep_ms, TELLING_SHARE * limit_ms), GENTLE_SHARE * limit_ms);
        const uint32_t ms = k ? growth_time(o, k, (uint32_t)enough_ms + 1) : 0;
        log_debug("an amount of %u takes %u ms", amount, ms);
        if (ms == 0)
            return (struct growth){ before, 0 };
        const double power =
            before ? MAX(log((double)ms / before_ms) / log((double)amount / before), 1) : 0;
        /* One run may be unlucky, so a gentle slope is measured further. */
        if (power > 0 && ms >= (power >= STEEP_POWER ? TELLING_SHARE : GENTLE_SHARE) * limit_ms)
            return (struct growth){ amount_to_hang(k->c, amount, ms, power), power };
        before = amount;
        before_ms = ms;
        /* Small steps near the end keep the last run short. */
        amount += ms < TELLING_SHARE * limit_ms / 8 ? amount : (amount + 1) / 2;
    }
}

struct array {
    struct oracle *oracle;
    const struct candidate *slow;
    uint32_t token, length;
    bool is_known_slow; /* at the length that it would be probed with */
};

static struct candidate *with_length(const void *context, uint32_t length)
{
    static const struct pass lengthening = { .name = "lengthen" };
    const struct array *a = context;
    if (length > (uint64_t)LENGTHENING_MAX * a->length)
        return NULL;
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(a->slow, &candidate_tree(a->slow)->tokens, &analysis);
    AUTO_EDITS edits = { .analysis = &analysis, .pass = &lengthening };
    struct edit *e = edit_new(&edits, NO_TOKEN, 0);
    edit_splice(e, a->token, a->token, "%u", length);
    atomic_uint ids = 0;
    AUTO_CANDIDATE *k =
        candidate_new(edits_apply(&analysis, (const struct edit *[]){ e }, 1, &ids, NULL));
    k->spot = a->slow->spot;
    return oracle_admit(a->oracle, k) ? MOVE(k) : NULL;
}

/* NULL unless the time, which is `slow_ms` at its length, grows steeply with this array. */
static struct candidate *lengthen(const struct array *a, uint32_t slow_ms, enum lengthening aim)
{
    const uint32_t longer = PROBE_FACTOR * a->length;
    const uint32_t limit_ms = (uint32_t)ceil(
        MAX(MIN(PROBE_TELLING * slow_ms, slow_ms + PROBE_MORE_MS), PROBE_TELLING_LEAST * slow_ms));
    AUTO_CANDIDATE *k = with_length(a, longer);
    const uint32_t ms = !k ? 0 : a->is_known_slow ? limit_ms : growth_time(a->oracle, k, limit_ms);
    log_debug("a length of %u takes %u ms, and one of %u %u ms", a->length, slow_ms, longer, ms);
    if (ms < limit_ms)
        return NULL;
    if (aim == LENGTHEN_A_LITTLE)
        return MOVE(k);
    /* A steep compiler is mostly quadratic. If that guess falls short, the growth is measured. */
    if (aim == LENGTHEN_TO_HANG)
        return with_length(a,
                           MIN(amount_to_hang(k->c, longer, ms, 2), LENGTHENING_MAX * a->length));
    const struct growth growth = growth_measure(a->oracle, with_length, a, 2 * a->length);
    return growth.power >= STEEP_POWER
               ? with_length(a, MIN(2 * growth.amount, LENGTHENING_MAX * a->length))
               : NULL;
}

/* An array that was lengthened for the search may make it too slow to time, yet not hang. */
static uint32_t time_shortened(struct array *a)
{
    const uint32_t limit_ms = growth_slow_ms(a->slow->c);
    a->length /= PROBE_FACTOR;
    AUTO_CANDIDATE *k = a->length > 0 ? with_length(a, a->length) : NULL;
    const uint32_t ms = k ? growth_time(a->oracle, k, limit_ms) : 0;
    a->is_known_slow = PROBE_FACTOR * ms < limit_ms;
    return ms < limit_ms ? ms : 0;
}

struct candidate *growth_lengthen(struct oracle *o, const struct candidate *slow, uint32_t slow_ms,
                                  enum lengthening aim)
{
    const struct tree *tree = candidate_tree(slow);
    uint32_t tried = 0;
    for (size_t i = 0; tree && i < tree->n_nodes && tried < ARRAYS_TRIED; i++) {
        const struct node *n = &tree->nodes[i];
        if ((n->kind != NODE_VARIABLE && n->kind != NODE_FIELD) || n->type->kind != TYPE_ARRAY ||
            n->at == NO_TOKEN || !token_is(&tree->tokens, n->at + 3, "]"))
            continue;
        tried++;
        struct array a = { o, slow, n->at + 2, (uint32_t)n->type->length, false };
        const uint32_t ms = slow_ms == GROWTH_TOO_SLOW ? time_shortened(&a) : slow_ms;
        struct candidate *k = ms > 0 ? lengthen(&a, ms, aim) : NULL;
        if (k)
            return k;
    }
    return NULL;
}
