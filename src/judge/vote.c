#include "judge/vote.h"

#include "check/bounds.h"

/* Fewer wrong values than this equal their input by chance too often. */
#define UNWRITTEN_MIN 4

static bool equal_at(const struct place *p, size_t component, const uint8_t *want,
                     const uint8_t *got)
{
    return p->arg ? component_equal(p->arg, component, want, got) : place_equal(p, want, got);
}

/* By either reading of its literals, if the device has two. */
static enum allowance allowance(const struct witness *w, const struct place *p, size_t component,
                                const uint8_t *got)
{
    const enum allowance a = bounds_allow(w->check, p, component, got);
    if (a != FORBIDDEN || !w->single)
        return a;
    return bounds_exist(w->single, p) ? bounds_allow(w->single, p, component, got) : NOT_JUDGED;
}

bool mismatch_at(const struct mismatch *m, size_t component)
{
    const bool by_bounds_alone = m->is_bounded && place_kind(m->place) != OUTPUT_EXPECTED;
    return (by_bounds_alone || !equal_at(m->place, component, m->want, m->got)) &&
           (!m->is_forbidden || allowance(m->accused, m->place, component, m->got) == FORBIDDEN);
}

/* Whether other contents are right, or with `backs` the accused's, wherever those are in dispute.
 */
static bool sides_with(const struct mismatch *m, const uint8_t *its, bool backs)
{
    for (size_t i = m->first; its && i < place_components(m->place); i++) {
        if (!mismatch_at(m, i))
            continue;
        if (!(m->is_forbidden && !backs ? allowance(m->accused, m->place, i, its) == ALLOWED
                                        : equal_at(m->place, i, backs ? m->got : m->want, its)))
            return false;
    }
    return its != NULL;
}

static bool execution_opposes(const struct execution *e, const struct mismatch *m)
{
    const uint8_t *its = m->place ? place_actual(m->place, e) : NULL;
    switch (m->kind) {
    case MISMATCH_ACCEPTED:
        return e->outcome == OUTCOME_BUILD_ERROR;
    case MISMATCH_GUARD:
        return m->launch < e->n_launches && !e->launches[m->launch].skipped &&
               !e->launches[m->launch].guard_hit;
    case MISMATCH_MATCHED:
        return its && !place_equal(m->place, m->want, its);
    default:
        return sides_with(m, its, false);
    }
}

bool witness_opposes(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    struct mismatch own;
    if (!w->execution || w == m->accused)
        return false;
    return m->kind == MISMATCH_NONE ? vote_on(h, w, w->execution, &own) == OUTCOME_PASS
                                    : execution_opposes(w->execution, m);
}

static bool witness_backs(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    (void)h;
    if (m->kind == MISMATCH_ACCEPTED)
        return w->execution->outcome == OUTCOME_PASS;
    if (m->kind == MISMATCH_GUARD)
        return m->launch < w->execution->n_launches && w->execution->launches[m->launch].guard_hit;
    const uint8_t *its = place_actual(m->place, w->execution);
    return m->kind == MISMATCH_MATCHED ? its && place_equal(m->place, m->got, its)
                                       : sides_with(m, its, true);
}

typedef bool (*stance_fn)(const struct runs *, const struct witness *, const struct mismatch *);

static uint32_t count_stacks(const struct runs *h, stance_fn stance, const struct mismatch *m)
{
    AUTO_STRINGS stacks = { 0 };
    FOR_WITNESSES (w, h)
        if (w->execution && !strings_has(&stacks, w->driver->stack) && stance(h, w, m))
            strings_add(&stacks, w->driver->stack);
    return (uint32_t)stacks.count;
}

static bool has_wanted(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    (void)h;
    const uint8_t *its = place_actual(m->place, w->execution);
    return its && (!m->want || place_equal(m->place, m->want, its));
}

/* Without the checker: what more stacks agree on than on anything else. Floats rightly differ. */
static const uint8_t *favourite(const struct runs *h, const struct place *p)
{
    const uint8_t *best = NULL;
    uint32_t most = 0, rival = 0;
    FOR_WITNESSES (w, h) {
        const struct mismatch m = { .place = p, .want = place_actual(p, w->execution) };
        if (!m.want || (best && place_equal(p, best, m.want)))
            continue;
        const uint32_t votes = count_stacks(h, has_wanted, &m);
        rival = MAX(rival, MIN(votes, most));
        best = votes > most ? m.want : best;
        most = MAX(most, votes);
    }
    return most > rival && !(p->arg && scalar_is_float(p->arg->out.type.scalar)) ? best : NULL;
}

static bool looks_unwritten(const struct mismatch *m, size_t component)
{
    const struct arg *arg = m->place->arg;
    const size_t at = data_offset(&arg->out, component);
    for (size_t i = at; i < at + scalar_size(arg->out.type.scalar); i++)
        if (m->got[i] != (arg->in.bytes ? arg->in.bytes[i] : UNWRITTEN_BYTE))
            return false;
    return true;
}

/* An initialised buffer counts as unwritten only if none of it changed: zero is a common result. */
static void locate(struct mismatch *m)
{
    const struct arg *arg = m->place->arg;
    bool unwritten = arg != NULL;
    for (size_t i = place_components(m->place); i-- > 0;) {
        const bool differs = mismatch_at(m, i);
        if (differs) {
            m->first = i;
            m->differing++;
        }
        if (unwritten && (differs || arg->in.bytes))
            unwritten = looks_unwritten(m, i);
    }
    if (m->differing > 0)
        m->kind = !arg ? MISMATCH_PRINTF
                  : unwritten && (!arg->in.bytes || m->differing >= UNWRITTEN_MIN)
                      ? MISMATCH_UNWRITTEN
                      : MISMATCH_VALUE;
}

static struct mismatch compare_place(const struct runs *h, const struct witness *w,
                                     const struct place *p, const struct execution *e)
{
    struct mismatch m = {
        .accused = w, .launch = p->launch, .place = p, .got = place_actual(p, e)
    };
    const bool is_written = place_kind(p) == OUTPUT_EXPECTED;
    if (!m.got)
        return m;
    if (p->arg && is_written && h->c->launches[p->launch].expect_fail) {
        m.want = place_expected(p);
        m.kind = place_equal(p, m.want, m.got) ? MISMATCH_MATCHED : MISMATCH_NONE;
        return m;
    }
    m.is_bounded = bounds_exist(w->check, p);
    m.want = is_written     ? place_expected(p)
             : m.is_bounded ? place_actual(p, w->check->execution)
                            : favourite(h, p);
    if (!m.want || ((is_written || !m.is_bounded) && place_equal(p, m.want, m.got)))
        return m;
    const struct tally tally =
        m.is_bounded ? bounds_tally(w->check, p, m.got) : (struct tally){ 0 };
    m.determined = tally.determined;
    m.is_forbidden = tally.forbidden > 0;
    if (m.is_forbidden)
        locate(&m);
    m.is_forbidden = m.kind != MISMATCH_NONE;
    if (!m.is_forbidden && (is_written || !m.is_bounded))
        locate(&m);
    return m;
}

bool mismatch_is_outvoted(const struct mismatch *m)
{
    return m->is_bounded ? m->is_forbidden && m->against > 0
                         : m->against >= 2 && m->against > m->backing;
}

/* Where it has no bounds to hold a value against, the checker is one opinion among the others. */
static bool checker_opposes(const struct check *v, const struct mismatch *m)
{
    if (m->kind == MISMATCH_ACCEPTED)
        return v->tree && v->tree->has_errors;
    return !m->is_bounded && v->execution && execution_opposes(v->execution, m);
}

static uint32_t weight(const struct mismatch *m)
{
    return (m->kind != MISMATCH_NONE) + m->is_forbidden + 2 * mismatch_is_outvoted(m);
}

static void weigh(const struct runs *h, struct mismatch m, struct mismatch *heaviest)
{
    if (m.kind == MISMATCH_NONE || mismatch_is_outvoted(heaviest))
        return;
    /* That a valid kernel stays inside its buffers goes without writing. */
    m.by_expectation = !m.place || (place_kind(m.place) == OUTPUT_EXPECTED &&
                                    (!m.is_forbidden || sides_with(&m, m.want, false)));
    m.by_itself = m.accused->unoptimised && execution_opposes(m.accused->unoptimised, &m);
    m.against = m.by_expectation + m.by_itself + checker_opposes(m.accused->check, &m) +
                count_stacks(h, witness_opposes, &m);
    m.backing = count_stacks(h, witness_backs, &m);
    if (weight(&m) > weight(heaviest))
        *heaviest = m;
}

static bool ran_any_launch(const struct execution *e)
{
    for (size_t i = 0; i < e->n_launches; i++)
        if (!e->launches[i].skipped)
            return true;
    return e->n_launches == 0;
}

enum outcome vote_on(const struct runs *h, const struct witness *w, const struct execution *e,
                     struct mismatch *ret)
{
    *ret = (struct mismatch){ .accused = w };
    if (e->outcome == OUTCOME_BUILD_ERROR && h->c->expect_build_fail)
        return OUTCOME_PASS;
    if (e->outcome != OUTCOME_PASS)
        return e->outcome;
    if (!ran_any_launch(e))
        return OUTCOME_SKIP;
    if (h->c->expect_build_fail)
        weigh(h, (struct mismatch){ .kind = MISMATCH_ACCEPTED, .accused = w }, ret);
    for (size_t i = 0; i < e->n_launches; i++)
        if (e->launches[i].guard_hit)
            weigh(h, (struct mismatch){ .kind = MISMATCH_GUARD, .accused = w, .launch = i }, ret);
    for (size_t i = 0; i < h->n_places; i++)
        weigh(h, compare_place(h, w, &h->places[i], e), ret);
    return ret->kind == MISMATCH_NONE ? OUTCOME_PASS : OUTCOME_WRONG;
}

bool votes_are_enough(const struct runs *h)
{
    for (size_t i = 0; i < h->n_places; i++) {
        const struct mismatch m = { .place = &h->places[i] };
        if (place_kind(m.place) == OUTPUT_COMPARED && count_stacks(h, has_wanted, &m) < 2)
            return false;
    }
    return true;
}

const struct witness *votes_find_dissent(const struct runs *h, const struct witness *w)
{
    for (const struct place *p = h->places; p && p < h->places + h->n_places; p++) {
        const uint8_t *got =
            place_kind(p) == OUTPUT_COMPARED ? place_actual(p, w->execution) : NULL;
        if (!got || bounds_exist(w->check, p) || favourite(h, p))
            continue;
        FOR_WITNESSES (o, h)
            if (place_actual(p, o->execution) &&
                !place_equal(p, place_actual(p, o->execution), got))
                return o;
    }
    return NULL;
}

/* A reproducer compares exactly, so it needs the last newline that an expectation may lack. */
static bool ends_otherwise(const struct place *p, const struct check *v)
{
    const uint8_t *want = place_expected(p), *ours = place_actual(p, v->execution);
    return !p->arg && want && ours && place_equal(p, want, ours) &&
           str_ends((const char *)want, "\n") != str_ends((const char *)ours, "\n");
}

struct kernel_case *votes_settle(const struct runs *h, const struct witness *w)
{
    struct kernel_case *settled = NULL;
    /* What holds for one device alone is no expectation. */
    const bool is_general =
        w->check->macros.count == 0 && !(w->check->depends & DEPENDS_ON_SUB_GROUPS);
    for (const struct place *p = h->places; is_general && p && p < h->places + h->n_places; p++) {
        if ((place_kind(p) != OUTPUT_COMPARED && !ends_otherwise(p, w->check)) ||
            !bounds_exist(w->check, p))
            continue;
        settled = settled ? settled : case_copy(h->c);
        bounds_expect(w->check, p, place_actual(p, w->execution), settled);
    }
    return settled;
}
