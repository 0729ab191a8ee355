#include "judge/vote.h"

#include "check/prepare.h"

/* Fewer wrong values than this equal their input by chance too often. */
#define UNWRITTEN_MIN 4

/* Optimised, Oclgrind is a driver under test and no more; the checker votes for it. */
static bool may_vote(const struct runs *h, const struct witness *w)
{
    const struct witness *checker = runs_checker(h);
    return w->execution && (w == checker || !drivers_share_stack(checker->driver, w->driver));
}

static bool is_vector_with_scalar(const struct node *call)
{
    const struct node *second = node_child(call, 1);
    return second && call->type->number.width > 1 && second->type->number.width == 1;
}

/* Oclgrind's values are known to be wrong for these, and Mesa has agreed with them. */
static bool checker_miscomputes(const struct tree *tree)
{
    FOR_NODES (n, tree) {
        if (n->kind == NODE_NAME && str_eq(n->name, "CLK_FILTER_LINEAR"))
            return true;
        if (n->kind != NODE_CALL || n->declaration)
            continue;
        const enum scalar s = n->type->number.scalar;
        if (str_has_word("ldexp fract cospi remquo", n->name) ||
            (str_eq(n->name, "mad_sat") && scalar_size(s) == 8) ||
            (str_starts(n->name, "convert_") &&
             (str_ends(n->name, "_rtp") || str_ends(n->name, "_rtn"))) ||
            (str_has_word("min max clamp", n->name) && !scalar_is_float(s) &&
             is_vector_with_scalar(n)))
            return true;
    }
    return false;
}

/* A written expectation is held to its tolerance; drivers among themselves get the latitude. */
static bool meets(const struct runs *h, const struct place *p, const uint8_t *want,
                  const uint8_t *got)
{
    if (!got)
        return false;
    return place_kind(p) == OUTPUT_EXPECTED ? place_equal(p, want, got)
                                            : latitude_allows(&h->latitude, p, want, got);
}

bool mismatch_at(const struct runs *h, const struct mismatch *m, size_t component)
{
    if (place_kind(m->place) == OUTPUT_EXPECTED)
        return !component_equal(m->place->arg, component, m->want, m->got);
    return !latitude_allows_component(&h->latitude, m->place, component, m->want, m->got);
}

static bool contents_agree(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    return may_vote(h, w) && meets(h, m->place, m->want, place_actual(m->place, w->execution));
}

static bool guards_intact(const struct execution *e, size_t launch)
{
    return launch < e->n_launches && !e->launches[launch].skipped && !e->launches[launch].guard_hit;
}

bool witness_opposes(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    if (!may_vote(h, w))
        return false;
    struct mismatch own;
    switch (m->kind) {
    case MISMATCH_NONE:
        return vote_on(h, w->execution, &own) == OUTCOME_PASS;
    case MISMATCH_ACCEPTED:
        return w->execution->outcome == OUTCOME_BUILD_ERROR;
    case MISMATCH_GUARD:
        return guards_intact(w->execution, m->launch);
    case MISMATCH_MATCHED:
        return place_actual(m->place, w->execution) && !contents_agree(h, w, m);
    default:
        return contents_agree(h, w, m) &&
               !(w == runs_checker(h) && place_kind(m->place) == OUTPUT_COMPARED &&
                 checker_miscomputes(h->check->tree));
    }
}

/* Whether the witness has the accused's values wherever they are in dispute. */
static bool witness_backs(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    if (!w->execution)
        return false;
    if (m->kind == MISMATCH_ACCEPTED)
        return w->execution->outcome == OUTCOME_PASS;
    if (m->kind == MISMATCH_GUARD)
        return m->launch < w->execution->n_launches && w->execution->launches[m->launch].guard_hit;
    const uint8_t *its = place_actual(m->place, w->execution);
    if (its == m->got)
        return true;
    if (!its || !may_vote(h, w))
        return false;
    if (!m->place->arg || m->kind == MISMATCH_MATCHED)
        return place_equal(m->place, m->got, its);
    const size_t count = data_components(&m->place->arg->out);
    for (size_t i = m->first; i < count; i++)
        if (mismatch_at(h, m, i) &&
            !latitude_allows_component(&h->latitude, m->place, i, m->got, its))
            return false;
    return true;
}

typedef bool (*stance_fn)(const struct runs *, const struct witness *, const struct mismatch *);

static uint32_t count_stacks(const struct runs *h, stance_fn stance, const struct mismatch *m)
{
    AUTO_STRINGS stacks = { 0 };
    for (const struct witness *w = h->witnesses; w < h->witnesses + h->n_witnesses; w++)
        if (w->execution && !strings_has(&stacks, w->driver->stack) && stance(h, w, m))
            strings_add(&stacks, w->driver->stack);
    return (uint32_t)stacks.count;
}

/* The contents that most stacks agree on, the checker's among equals. */
static const uint8_t *favourite(const struct runs *h, const struct place *p, uint32_t *ret_votes,
                                uint32_t *ret_rival)
{
    const uint8_t *best = NULL;
    *ret_votes = *ret_rival = 0;
    for (size_t i = h->n_witnesses; i-- > 0;) {
        const struct witness *w = &h->witnesses[i];
        const struct mismatch m = { .place = p, .want = place_actual(p, w->execution) };
        if (!m.want || !may_vote(h, w) || (best && meets(h, p, best, m.want)))
            continue;
        const uint32_t votes = count_stacks(h, contents_agree, &m);
        *ret_rival = MAX(*ret_rival, MIN(votes, *ret_votes));
        if (votes > *ret_votes) {
            best = m.want;
            *ret_votes = votes;
        }
    }
    return best;
}

/* What the contents should be; NULL if nothing says. */
static const uint8_t *right_contents(const struct runs *h, const struct place *p)
{
    if (place_kind(p) == OUTPUT_EXPECTED)
        return place_expected(p);
    uint32_t votes, rival;
    const uint8_t *best = favourite(h, p, &votes, &rival);
    if (place_actual(p, runs_checker(h)->execution))
        return best;
    /* Only the checker knows how far floats may differ. */
    return votes > rival && !(p->arg && scalar_is_float(p->arg->out.type.scalar)) ? best : NULL;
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
static void locate(const struct runs *h, struct mismatch *m)
{
    const struct arg *arg = m->place->arg;
    bool unwritten = true;
    for (size_t i = data_components(&arg->out); i-- > 0;) {
        const bool differs = mismatch_at(h, m, i);
        if (differs) {
            m->first = i;
            m->differing++;
        }
        if (differs || arg->in.bytes)
            unwritten &= looks_unwritten(m, i);
    }
    unwritten &= !arg->in.bytes || m->differing >= UNWRITTEN_MIN;
    m->kind = unwritten ? MISMATCH_UNWRITTEN : MISMATCH_VALUE;
}

static struct mismatch compare_place(const struct runs *h, const struct place *p,
                                     const struct execution *e)
{
    struct mismatch m = { .launch = p->launch, .place = p, .got = place_actual(p, e) };
    m.want = m.got ? right_contents(h, p) : NULL;
    if (!m.want)
        return m;
    const bool met = meets(h, p, m.want, m.got);
    if (p->arg && place_kind(p) == OUTPUT_EXPECTED && h->c->launches[p->launch].expect_fail) {
        m.kind = met ? MISMATCH_MATCHED : MISMATCH_NONE;
    } else if (!met) {
        m.kind = MISMATCH_PRINTF;
        if (p->arg)
            locate(h, &m);
        m.allowed = latitude_allows(&h->latitude, p, m.want, m.got);
    }
    return m;
}

bool mismatch_is_outvoted(const struct mismatch *m)
{
    return !m->allowed && m->against >= 2 && m->against > m->backing;
}

static void weigh(const struct runs *h, struct mismatch m, struct mismatch *heaviest)
{
    if (m.kind == MISMATCH_NONE || mismatch_is_outvoted(heaviest))
        return;
    /* That a valid kernel stays inside its buffers goes without writing. */
    const bool written = !m.place || place_kind(m.place) == OUTPUT_EXPECTED;
    m.against = written + count_stacks(h, witness_opposes, &m);
    m.backing = count_stacks(h, witness_backs, &m);
    if (heaviest->kind == MISMATCH_NONE || mismatch_is_outvoted(&m) ||
        (heaviest->allowed && !m.allowed))
        *heaviest = m;
}

static bool ran_any_launch(const struct execution *e)
{
    for (size_t i = 0; i < e->n_launches; i++)
        if (!e->launches[i].skipped)
            return true;
    return e->n_launches == 0;
}

enum outcome vote_on(const struct runs *h, const struct execution *e, struct mismatch *ret)
{
    *ret = (struct mismatch){ 0 };
    if (e->outcome == OUTCOME_BUILD_ERROR && h->c->expect_build_fail)
        return OUTCOME_PASS;
    if (e->outcome != OUTCOME_PASS)
        return e->outcome;
    if (!ran_any_launch(e))
        return OUTCOME_SKIP;

    if (h->c->expect_build_fail)
        weigh(h, (struct mismatch){ .kind = MISMATCH_ACCEPTED }, ret);
    for (size_t i = 0; i < e->n_launches; i++)
        if (e->launches[i].guard_hit)
            weigh(h, (struct mismatch){ .kind = MISMATCH_GUARD, .launch = i }, ret);
    for (size_t i = 0; i < h->n_places; i++)
        weigh(h, compare_place(h, &h->places[i], e), ret);
    return ret->kind == MISMATCH_NONE ? OUTCOME_PASS : OUTCOME_WRONG;
}

static bool has_contents(const struct runs *h, const struct witness *w, const struct mismatch *m)
{
    (void)h;
    return place_actual(m->place, w->execution);
}

bool votes_are_enough(const struct runs *h)
{
    for (size_t i = 0; i < h->n_places; i++) {
        const struct mismatch m = { .place = &h->places[i] };
        if (place_kind(m.place) == OUTPUT_COMPARED && count_stacks(h, has_contents, &m) < 2)
            return false;
    }
    return true;
}

const struct witness *votes_find_dissent(const struct runs *h, const struct witness *w,
                                         struct mismatch *ret)
{
    for (const struct place *p = h->places; p && p < h->places + h->n_places; p++) {
        const uint8_t *got =
            place_kind(p) == OUTPUT_COMPARED ? place_actual(p, w->execution) : NULL;
        const bool judged = got && right_contents(h, p);
        for (const struct witness *o = h->witnesses; got && o < h->witnesses + h->n_witnesses;
             o++) {
            const uint8_t *its = place_actual(p, o->execution);
            if (its &&
                (judged ? latitude_hides(&h->latitude, p, its, got) : !place_equal(p, its, got))) {
                *ret = (struct mismatch){ .launch = p->launch, .place = p, .allowed = judged };
                return o;
            }
        }
    }
    return NULL;
}

struct kernel_case *votes_settle(const struct runs *h)
{
    struct kernel_case *settled = NULL;
    for (const struct place *p = h->places; p && p < h->places + h->n_places; p++) {
        uint32_t votes, rival;
        const uint8_t *best =
            place_kind(p) == OUTPUT_COMPARED ? favourite(h, p, &votes, &rival) : NULL;
        if (!best)
            continue;
        settled = settled ? settled : case_copy(h->c);
        struct launch *l = &settled->launches[p->launch];
        struct arg *arg = p->arg ? launch_arg(l, p->arg->index) : NULL;
        launch_expect(l, arg, best);
        const uint64_t ulp = latitude_ulp(&h->latitude, p);
        if (arg && !arg->tolerance.written && ulp > 0)
            arg->tolerance = (struct tolerance){ .written = true, .ulp = ulp };
    }
    return settled;
}
