#include "reduce/scout.h"

#include "check/prepare.h"
#include "reduce/confirm.h"
#include "reduce/groups.h"

/* After a shorter first run, no trial would have ended. */
#define HEAD_START_MS 300
#define POLL_MS 20

static bool note(void *context, const struct candidate *best)
{
    struct scout *s = context;
    *PUSH(s->path, s->n_path) = case_copy(best->c);
    return true;
}

static struct candidate *guess(struct scout *s)
{
    struct oracle *o = &s->oracle;
    AUTO_CASE *plain = s->given->language->make_plain(o->helpers, s->options.driver, s->given);
    case_fill_unwritten(plain);
    case_forget_expectations(plain);
    AUTO_CANDIDATE *k = confirm_admit(o, plain);
    if (!k || k->check->depends & DEPENDS_ON_SUB_GROUPS)
        return NULL;
    char nothing[] = "";
    oracle_aim(o, k,
               &(struct execution){ .outcome = OUTCOME_PASS,
                                    .detail = nothing,
                                    .build_log = nothing,
                                    .log = nothing,
                                    .total_ms = FIRST_RUN_MS });
    o->in_clones = o->lean = true;
    o->may_batch = false;
    k->spot.in_argument = true;
    s->source = xstrdup(k->c->source);
    return MOVE(k);
}

static void run(struct background *self, void *context)
{
    struct scout *s = context;
    bool goes_on = background_sleep(self, HEAD_START_MS);
    while (goes_on && s->oracle.ready == 0)
        goes_on = background_sleep(self, POLL_MS);
    struct candidate *start = goes_on ? guess(s) : NULL;
    if (!start)
        return;
    const struct predicate predicate = oracle_predicate(&s->oracle);
    s->search = search_new(&predicate, start, s->oracle.stats, note, s);
    /* An error will come again. */
    (void)search_run(s->search, s->options.jobs);
}

void scout_begin(struct scout *s, const struct oracle *o, const struct kernel_case *c)
{
    *s = (struct scout){ .given = c,
                         .options = { .driver = o->options->driver, .jobs = o->options->jobs } };
    oracle_init(&s->oracle, o->helpers, &s->options, o->stats);
    s->oracle.ready = 0;
    if (!o->options->hangs && c->language->is_source && c->n_launches == 1 &&
        !launch_is_large(c->launches))
        background_start(&s->running, run, s);
}

struct candidate *scout_end(struct scout *s, struct oracle *o, const struct candidate *original)
{
    background_cancel(&s->running);
    o->builds += s->oracle.builds;
    o->queries += s->oracle.queries;
    if (s->n_path == 0 || o->tries > 1 || !str_eq(s->source, original->c->source) ||
        failure_likeness(&o->failure, &s->oracle.failure) != LIKENESS_SAME)
        return NULL;
    o->shortcut_hits += s->oracle.shortcut_hits;
    return search_end(MOVE(s->search));
}

void scout_clear(struct scout *s)
{
    background_cancel(&s->running);
    search_free(s->search);
    for (size_t i = 0; i < s->n_path; i++)
        case_free(s->path[i]);
    free(s->path);
    free(s->source);
    oracle_clear(&s->oracle);
}
