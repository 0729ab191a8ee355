#include "blame/passes.h"

#include "base/parallel.h"
#include "blame/code.h"
#include "blame/frames.h"
#include "blame/listing.h"
#include "driver/stacks/list.h"

#define LIMIT "-opt-bisect-limit="
#define ALL_PASSES (INT32_MAX - 1)
/* Before this, LLVM takes an option only once in a process. */
#define REPEATABLE_LLVM 15
#define HASTY_TRIES 2

struct search {
    const struct subject *s;
    uint32_t good, bad; /* limits */
    char *log;          /* of a run that failed, so with every pass that matters */
    struct listed_pass pass;
    struct execution *sides[2]; /* at those limits, in fresh workers */
    enum response responses[2];
};

static void search_clear(struct search *x)
{
    free(x->log);
    listed_pass_clear(&x->pass);
    execution_free(x->sides[0]);
    execution_free(x->sides[1]);
}

static enum response try_options(const struct subject *s, struct job job, const char *options,
                                 struct execution **ret)
{
    const char *variable = s->compiler->llvm_variable;
    AUTO_FREE char *env =
        variable ? xasprintf("%s=%s\n%s", variable, options, job.env ?: "") : NULL;
    job.env = variable ? env : TRIAL_WORKER;
    job.llvm_options = variable ? NULL : options;
    job.long_log = true;
    return subject_try(s, job, ret);
}

static bool may_keep_worker(const struct subject *s)
{
    const char *llvm = s->driver->llvm_version;
    return s->compiler->shares_llvm && llvm && strtoul(llvm, NULL, 10) >= REPEATABLE_LLVM;
}

static enum response try_limit(const struct subject *s, uint32_t limit, struct execution **ret)
{
    const struct job job = { .deadline_ms = subject_haste_ms(s),
                             .keeps_worker = may_keep_worker(s) };
    AUTO_FREE char *options = xasprintf(LIMIT "%u", limit);
    return try_options(s, job, options, ret);
}

static bool bisect(struct search *x)
{
    AUTO_EXECUTION *all = NULL;
    if (try_limit(x->s, ALL_PASSES, &all) != RESPONSE_FAILS)
        return false;
    x->log = MOVE(all->log);
    x->bad = listing_count(x->log);
    /* Another failure on the way may hide this one or be it. The two ends will tell. */
    while (x->bad - x->good > 1) {
        const uint32_t limit = x->good + (x->bad - x->good) / 2;
        *(try_limit(x->s, limit, NULL) == RESPONSE_CURED ? &x->good : &x->bad) = limit;
    }
    return listing_find(x->log, x->bad, &x->pass);
}

/* Printing every function would take a minute. */
static void add_printing(const struct search *x, struct buf *options)
{
    const struct kernel_case *c = x->s->c;
    buf_addf(options, " -print-before-all -print-after-all -filter-print-funcs=%s",
             x->pass.function    ? x->pass.function
             : c->n_launches > 0 ? c->launches[0].kernel
                                 : "*");
}

static void run_side(void *context, size_t side)
{
    struct search *x = context;
    AUTO_BUF options = { 0 };
    buf_addf(&options, LIMIT "%u", side ? x->bad : x->good);
    if (side && x->s->compiler->shares_llvm)
        add_printing(x, &options);
    struct job job = x->s->compiler->shares_llvm ? (struct job){ 0 } : code_job(x->s);
    job.fresh = true;
    job.keeps_worker = !side && may_keep_worker(x->s);
    x->responses[side] = try_options(x->s, job, options.data, &x->sides[side]);
}

static bool confirm(struct search *x)
{
    parallel_for(2, x->s->jobs, run_side, x);
    AUTO_LISTED_PASS again = { 0 };
    AUTO_FREE char *before = code_text(x->s, x->sides[0]);
    AUTO_FREE char *after = code_text(x->s, x->sides[1]);
    /* If the code is the same, then chance made the difference. */
    return (!before || !str_eq(before, after)) && x->responses[0] == RESPONSE_CURED &&
           x->responses[1] == RESPONSE_FAILS && listing_find(x->sides[1]->log, x->bad, &again) &&
           str_eq(again.name, x->pass.name);
}

/* A lucky pass on the way ends at a limit that all the tries of the confirmation then refute. */
static bool find_pass(struct search *x)
{
    const struct subject *s = x->s;
    struct subject hasty = *s;
    hasty.tries = MIN(s->tries, HASTY_TRIES);
    x->s = &hasty;
    const bool found = bisect(x);
    x->s = s;
    if (found && confirm(x))
        return true;
    search_clear(x);
    *x = (struct search){ .s = s };
    return s->tries > HASTY_TRIES && bisect(x) && confirm(x);
}

static void take_sides(const struct search *x, struct culprit *c)
{
    const struct compiler *compiler = x->s->compiler;
    if (compiler->shares_llvm) {
        listing_sides(x->sides[1]->log, x->bad, &c->before, &c->after);
        return;
    }
    c->before = code_text(x->s, x->sides[0]);
    c->after = code_text(x->s, x->sides[1]);
    for (uint32_t limit = x->good; limit <= x->bad; limit++)
        strings_take(&c->dumps, xasprintf("%s %s=" LIMIT "%u ./a.out", compiler->dumps,
                                          compiler->llvm_variable, limit));
}

static void try_without(const struct subject *s, struct culprit *c)
{
    AUTO_FREE char *option = xasprintf("-opt-disable=%s", c->pass);
    const enum response response = try_options(s, (struct job){ 0 }, option, NULL);
    if (response == RESPONSE_CURED) {
        c->avoided_by = xasprintf("%s=%s", s->compiler->llvm_variable, option);
        culprit_note(c, "It also passes with only that pass disabled.");
    } else if (response == RESPONSE_FAILS) {
        c->exposes = true;
        culprit_note(
            c, "It still fails with only that pass disabled, so the pass only exposes the fault.");
    }
}

static bool is_early(const struct search *x)
{
    for (const struct stack *const *s = stacks; *s; s++)
        if (&(*s)->compiler == x->s->compiler && (*s)->kernel_symbol)
            return !listing_has_before(x->log, x->bad, (*s)->kernel_symbol);
    return false;
}

bool passes_blame(const struct subject *s, struct culprit *c, bool *ret_early)
{
    if (!s->compiler->shares_llvm && (!s->compiler->llvm_variable || s->driver->hardware))
        return false;
    AUTO_EXECUTION *none = NULL;
    const enum response response = try_limit(s, 0, &none);
    if (response == RESPONSE_FAILS && strstr(none->log, "BISECT"))
        culprit_note(c, "It fails with all that LLVM's opt-bisect can skip left out.");
    AUTO(search_clear) struct search x = { .s = s };
    if (response != RESPONSE_CURED)
        return false;
    if (!find_pass(&x)) {
        culprit_note(c, "It passes without LLVM's optional passes, but no one pass was confirmed.");
        return false;
    }
    c->pass = xstrdup(x.pass.name);
    c->stage = frames_stage_of(s->driver, c->pass)
                   ?: x.pass.is_machine ? STAGE_BACK_END
                                        : STAGE_OPTIMISER;
    culprit_note(
        c, "It passes with the first %u of LLVM's optional passes, and fails with the next, %s.",
        x.good, c->pass);
    take_sides(&x, c);
    if (s->compiler->disables_passes)
        try_without(s, c);
    *ret_early = is_early(&x);
    return true;
}

void passes_print_around(const struct subject *s, const char *pass, struct culprit *c)
{
    if (s->c->n_launches == 0)
        return;
    AUTO_FREE char *options = xasprintf("-print-before=%s -print-after=%s -filter-print-funcs=%s",
                                        pass, pass, s->c->launches[0].kernel);
    AUTO_EXECUTION *e = NULL;
    const struct job job = { .deadline_ms = subject_haste_ms(s) };
    if (try_options(s, job, options, &e) == RESPONSE_FAILS)
        listing_sides(e->log, 0, &c->before, &c->after);
}
