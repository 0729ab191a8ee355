/*
 * generated A:B [CONFIG]: holds the checker's results against every driver's, on the kernels of
 * those seeds. A result has one vote for each stack in which a driver gives it. Each kernel that a
 * driver differs on is listed. It fails unless the checker finds every kernel valid, nearly all
 * results are exact or narrow, and no other result has more votes than its own. Nothing is reduced
 * or stored. With no driver, it only measures the kernels.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/parallel.h"
#include "check/bounds.h"
#include "check/check.h"
#include "check/prepare.h"
#include "fuzz/sources/generator/generate.h"
#include "judge/helpers.h"
#include "work/config.h"

/* A range is narrow if it holds this many bits of the result. */
#define NARROW_BITS 5
#define LEAST_NARROW_PERCENT 99

enum side { ABSTAINS, AGAINST, FOR, N_SIDES };

struct vote {
    enum side side;
    struct digest results; /* of one that is against */
};

/* From the best to the worst. The last two fail. */
enum standing { UNANIMOUS, MAJORITY, TIE, UNHEARD, OUTVOTED, NOT_VALID, N_STANDINGS };

static const char *const standing_names[] = { "unanimous", "majority", "tie",
                                              "unheard",   "outvoted", "not-valid" };

enum knowledge { KNOWN_EXACTLY, KNOWN_NARROWLY, KNOWN_WIDELY, NOT_KNOWN, N_KNOWLEDGES };

struct campaign {
    struct helpers *helpers;
    uint64_t first, count;
    atomic_size_t standings[N_STANDINGS];
    atomic_size_t components[N_KNOWLEDGES], exact_kernels;
    atomic_size_t (*sides)[N_SIDES]; /* by driver */
};

struct kernel {
    struct kernel_case *c;
    struct check *check;
    struct vote *votes; /* by driver */
};

static void check_kernel(struct campaign *m, const struct recipe *recipe, struct kernel *k)
{
    struct checker *checker = &m->helpers->checker;
    const struct check_options options = { .steps = STEPS_USUAL };
    AUTO_CASE *c = generate_case(recipe);
    if (check_source(checker, c, NULL, &k->check, NULL) < 0 ||
        check_launches(checker, c, &options, k->check, NULL) < 0)
        abort(); /* Only a stop request does that, and nothing here makes one. */
    k->c = prepare_padding(c, k->check->tree);
    k->votes = xcalloc(pool_count(m->helpers->pool), sizeof *k->votes);
}

/* NULL unless the driver ran all of it. */
static struct execution *run(struct campaign *m, size_t driver, const struct kernel_case *c)
{
    struct pool *pool = m->helpers->pool;
    AUTO_FREE char *refusal = driver_refusal(pool_driver(pool, driver), c);
    AUTO_EXECUTION *e = NULL;
    if (refusal || pool_run(pool, pool_driver(pool, driver), &(struct job){ .c = c }, &e, NULL) < 0)
        return NULL;
    return e->outcome == OUTCOME_PASS && e->n_launches == c->n_launches ? MOVE(e) : NULL;
}

static struct vote vote(const struct kernel *k, const struct execution *e)
{
    if (bounds_admit(k->check, k->c, e))
        return (struct vote){ .side = FOR };
    AUTO_BUF all = { 0 };
    for (const struct launch_result *r = e->launches; r < e->launches + e->n_launches; r++) {
        /* The check was made for one size of sub-group, which this driver need not have. */
        if (r->skipped || k->check->depends & DEPENDS_ON_SUB_GROUPS)
            return (struct vote){ .side = ABSTAINS };
        for (size_t i = 0; i < r->n_outputs; i++)
            buf_adds(&all, digest_of(r->outputs[i].bytes, r->outputs[i].size).hex);
        buf_adds(&all, r->printed);
    }
    return (struct vote){ AGAINST, digest_of(buf_text(&all), strlen(buf_text(&all))) };
}

static void ask_driver(struct campaign *m, size_t driver, struct kernel *k)
{
    /* The driver may be a GPU that others use. */
    AUTO_EXECUTION *e = k->check->answer == CHECK_VALID ? run(m, driver, k->c) : NULL;
    k->votes[driver] = e ? vote(k, e) : (struct vote){ .side = ABSTAINS };
    m->sides[driver][k->votes[driver].side]++;
}

static enum knowledge knowledge_of(const struct check *v, const struct place *p, size_t component)
{
    if (!bounds_cause(v, p, component))
        return KNOWN_EXACTLY;
    if (!p->arg)
        return NOT_KNOWN;
    const double allowed = bounds_measure(v, p, component, place_actual(p, v->execution)).allowed;
    const enum scalar s = p->arg->out.type.scalar;
    const int bits = s == SCALAR_HALF     ? 11
                     : s == SCALAR_FLOAT  ? 24
                     : s == SCALAR_DOUBLE ? 53
                                          : 8 * (int)scalar_size(s);
    return isinf(allowed)                            ? NOT_KNOWN
           : allowed <= ldexp(1, bits - NARROW_BITS) ? KNOWN_NARROWLY
                                                     : KNOWN_WIDELY;
}

/* Returns the cause of a free component, or NULL. */
static const struct problem *measure(struct campaign *m, const struct kernel *k)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(k->c, &count);
    const struct problem *cause = NULL;
    bool is_exact = true;
    for (const struct place *p = places; p < places + count; p++) {
        for (size_t i = 0; i < place_components(p); i++) {
            const enum knowledge known = knowledge_of(k->check, p, i);
            m->components[known]++;
            is_exact &= known == KNOWN_EXACTLY;
            cause = known == NOT_KNOWN ? bounds_cause(k->check, p, i) : cause;
        }
    }
    m->exact_kernels += is_exact;
    return cause;
}

static bool votes_alike(const struct vote *a, const struct vote *b)
{
    return a->side == b->side && str_eq(a->results.hex, b->results.hex);
}

static size_t count_stacks(const struct pool *pool, const struct vote *votes,
                           const struct vote *like)
{
    size_t count = 0;
    for (size_t i = 0; i < pool_count(pool); i++) {
        bool counts = votes_alike(&votes[i], like);
        for (size_t before = 0; before < i; before++)
            counts &= !votes_alike(&votes[before], like) ||
                      !drivers_share_stack(pool_driver(pool, i), pool_driver(pool, before));
        count += counts;
    }
    return count;
}

static enum standing count_votes(const struct pool *pool, const struct vote *votes,
                                 struct buf *text)
{
    const size_t ours = count_stacks(pool, votes, &(struct vote){ .side = FOR });
    size_t theirs = 0;
    for (size_t i = 0; i < pool_count(pool); i++) {
        if (votes[i].side != AGAINST)
            continue;
        theirs = MAX(theirs, count_stacks(pool, votes, &votes[i]));
        buf_addf(text, "%s differs; ", pool_driver(pool, i)->name);
    }
    buf_addf(text, "votes: %zu for the checker's result, %zu for the next", ours, theirs);
    return theirs > ours    ? OUTVOTED
           : ours == 0      ? UNHEARD
           : theirs == ours ? TIE
           : theirs > 0     ? MAJORITY
                            : UNANIMOUS;
}

static enum standing standing_of(const struct pool *pool, const struct kernel *k, struct buf *text)
{
    if (k->check->answer != CHECK_VALID) {
        const struct problem *p = check_find(k->check, SEVERITY_UNDEFINED);
        AUTO_FREE char *why = p ? problem_describe(p, k->c) : xstrdup(k->check->why);
        buf_adds(text, why);
        return NOT_VALID;
    }
    return count_votes(pool, k->votes, text);
}

static void run_seed(void *context, size_t i)
{
    struct campaign *m = context;
    const struct pool *pool = m->helpers->pool;
    const uint64_t seed = m->first + i;
    struct kernel k = { 0 };
    check_kernel(m, &(struct recipe){ seed, generate_features(seed), 1 }, &k);
    for (size_t driver = 0; driver < pool_count(pool); driver++)
        ask_driver(m, driver, &k);
    AUTO_BUF text = { 0 };
    const enum standing standing = standing_of(pool, &k, &text);
    m->standings[standing]++;
    if (standing != UNANIMOUS && standing != UNHEARD)
        printf("seed %" PRIu64 ": %s: %s\n", seed, standing_names[standing], buf_text(&text));
    const struct problem *cause = standing != NOT_VALID ? measure(m, &k) : NULL;
    if (cause)
        printf("seed %" PRIu64 ": free: line %u %s\n", seed, cause->line, cause->message);
    case_free(k.c);
    check_free(k.check);
    free(k.votes);
}

/* Returns whether all is well. */
static bool summarise(const struct campaign *m)
{
    const struct pool *pool = m->helpers->pool;
    for (size_t i = 0; i < pool_count(pool); i++)
        printf("%s (%s): %zu the same, %zu different, %zu with no result\n",
               pool_driver(pool, i)->name, pool_driver(pool, i)->stack, m->sides[i][FOR],
               m->sides[i][AGAINST], m->sides[i][ABSTAINS]);
    printf("%" PRIu64 " kernels", m->count);
    for (enum standing s = 0; s < N_STANDINGS; s++)
        printf(", %zu %s", m->standings[s], standing_names[s]);
    const size_t exact = m->components[KNOWN_EXACTLY], narrow = m->components[KNOWN_NARROWLY],
                 wide = m->components[KNOWN_WIDELY], unknown = m->components[NOT_KNOWN];
    printf("\n%zu wholly exact; of their results %zu exact, %zu narrow, %zu wide, %zu free\n",
           m->exact_kernels, exact, narrow, wide, unknown);
    return (pool_count(pool) == 0 || m->standings[UNHEARD] < m->count) &&
           m->standings[OUTVOTED] + m->standings[NOT_VALID] == 0 &&
           (exact + narrow) * 100 >= (exact + narrow + wide + unknown) * LEAST_NARROW_PERCENT;
}

static bool read_seeds(const char *text, struct campaign *m)
{
    char *end;
    m->first = strtoull(text, &end, 10);
    if (*end != ':')
        return false;
    const uint64_t last = strtoull(end + 1, &end, 10);
    m->count = last - m->first + 1;
    return !*end && last >= m->first && last <= INT64_MAX;
}

int main(int argc, char **argv)
{
    struct campaign m = { 0 };
    AUTO_CONFIG *config = NULL;
    AUTO_HELPERS *helpers = NULL;
    struct error error = { "usage: generated A:B [CONFIG]" };
    if (argc < 2 || argc > 3 || !read_seeds(argv[1], &m) ||
        config_load(argv[2], &config, &error) < 0 ||
        helpers_open(config->drivers, config->n_drivers, &helpers, &error) < 0) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    m.helpers = helpers;
    m.sides = xcalloc(pool_count(helpers->pool) + 1, sizeof *m.sides);
    parallel_for(m.count, parallel_cores(), run_seed, &m);
    const bool is_well = summarise(&m);
    free(m.sides);
    return !is_well;
}
