/*
 * generated A:B [CONFIG]: holds the checker's results against every driver's, on the kernels of
 * those seeds. A result has one vote for each stack in which a driver gives it. Each kernel that a
 * driver differs on is listed. It fails unless the checker finds every kernel valid and exact, and
 * no other result has more votes than its own. Nothing is reduced or stored.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/parallel.h"
#include "check/bounds.h"
#include "check/check.h"
#include "check/prepare.h"
#include "fuzz/sources/generator/generate.h"
#include "judge/helpers.h"
#include "work/config.h"

/* Kernels in one program. */
#define BATCH 10

enum side { ABSTAINS, AGAINST, FOR, N_SIDES };

struct vote {
    enum side side;
    struct digest results; /* of one that is against */
};

/* From the best to the worst. The last three fail. */
enum standing { UNANIMOUS, MAJORITY, TIE, UNHEARD, OUTVOTED, INEXACT, NOT_VALID, N_STANDINGS };

static const char *const standing_names[] = { "unanimous", "majority", "tie",      "unheard",
                                              "outvoted",  "inexact",  "not-valid" };

struct campaign {
    struct helpers *helpers;
    uint64_t first, count;
    atomic_size_t standings[N_STANDINGS];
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

static struct vote vote(const struct kernel *k, struct launch_result *result)
{
    const struct execution e = { .launches = result, .n_launches = 1 };
    if (result->skipped || k->check->answer != CHECK_VALID)
        return (struct vote){ .side = ABSTAINS };
    if (bounds_admit(k->check, k->c, &e))
        return (struct vote){ .side = FOR };
    AUTO_BUF all = { 0 };
    for (size_t i = 0; i < result->n_outputs; i++)
        buf_adds(&all, digest_of(result->outputs[i].bytes, result->outputs[i].size).hex);
    buf_adds(&all, result->printed);
    return (struct vote){ AGAINST, digest_of(buf_text(&all), strlen(buf_text(&all))) };
}

/* A kernel counts against the checker only as it runs alone, which is how it is looked into. */
static void ask_driver(struct campaign *m, size_t driver, const struct kernel_case *program,
                       struct kernel *kernels, size_t count)
{
    /* The driver may be a GPU that others use. */
    bool all_valid = true;
    for (size_t i = 0; i < count; i++)
        all_valid &= kernels[i].check->answer == CHECK_VALID;
    AUTO_EXECUTION *all = all_valid ? run(m, driver, program) : NULL;
    for (size_t i = 0; i < count; i++) {
        struct vote *v = &kernels[i].votes[driver];
        if (all)
            *v = vote(&kernels[i], &all->launches[i]);
        if (v->side != FOR && kernels[i].check->answer == CHECK_VALID) {
            AUTO_EXECUTION *own = run(m, driver, kernels[i].c);
            *v = own ? vote(&kernels[i], own->launches) : (struct vote){ .side = ABSTAINS };
        }
        m->sides[driver][v->side]++;
    }
}

static const struct problem *first_inexact(const struct kernel *k)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(k->c, &count);
    const struct problem *cause = NULL;
    for (size_t i = 0; i < count && !cause; i++)
        cause =
            bounds_tally(k->check, &places[i], place_actual(&places[i], k->check->execution)).cause;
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
    const enum standing standing = count_votes(pool, k->votes, text);
    const struct problem *cause = first_inexact(k);
    if (cause)
        buf_addf(text, "; line %u %s", cause->line, cause->message);
    return cause ? INEXACT : standing;
}

static void run_batch(void *context, size_t batch)
{
    struct campaign *m = context;
    const size_t count = MIN(BATCH, m->count - batch * BATCH);
    struct recipe recipes[BATCH];
    struct kernel kernels[BATCH] = { 0 };
    for (size_t i = 0; i < count; i++) {
        const uint64_t seed = m->first + batch * BATCH + i;
        recipes[i] = (struct recipe){ seed, generate_features(seed), 1 };
        check_kernel(m, &recipes[i], &kernels[i]);
    }
    AUTO_CASE *program = generate_batch(recipes, count);
    for (size_t driver = 0; driver < pool_count(m->helpers->pool); driver++)
        ask_driver(m, driver, program, kernels, count);
    for (size_t i = 0; i < count; i++) {
        AUTO_BUF text = { 0 };
        const enum standing standing = standing_of(m->helpers->pool, &kernels[i], &text);
        m->standings[standing]++;
        if (standing != UNANIMOUS)
            printf("seed %" PRIu64 ": %s: %s\n", recipes[i].seed, standing_names[standing],
                   buf_text(&text));
        case_free(kernels[i].c);
        check_free(kernels[i].check);
        free(kernels[i].votes);
    }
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
    printf("\n");
    return m->standings[UNHEARD] < m->count &&
           m->standings[OUTVOTED] + m->standings[INEXACT] + m->standings[NOT_VALID] == 0;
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
    parallel_for((m.count + BATCH - 1) / BATCH, parallel_cores(), run_batch, &m);
    const bool is_well = summarise(&m);
    free(m.sides);
    return !is_well;
}
