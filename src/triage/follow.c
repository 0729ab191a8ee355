#include "triage/follow.h"

#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "case/limits.h"

/* A second launch keeps the cores busy while a driver compiles the first. */
#define CORES_FOR_A_LANE 4
/* Of the launches in hand together. Judging takes over ten times as much. */
#define BYTES_IN_HAND (32 * MIB)
#define QUOTE_MAX 100

struct follower {
    struct helpers *helpers;
    const struct follow_options *options;
    struct following *all;
    size_t *order;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    uint64_t bytes_in_hand;
    size_t done;
};

void following_clear(struct following *f)
{
    for (size_t i = 0; i < f->count; i++) {
        result_clear(&f->items[i].result);
        free(f->items[i].quoted);
    }
    free(f->items);
}

const char *followed_kernel(const struct followed *f)
{
    return f->entry->kernel ? f->entry->kernel : "(build)";
}

bool followed_are_alike(const struct followed *a, const struct followed *b)
{
    return a->driver == b->driver && str_eq(followed_kernel(a), followed_kernel(b)) &&
           str_eq(a->entry->program.hex, b->entry->program.hex);
}

bool followed_is_judged(const struct followed *f)
{
    const struct result *r = &f->result;
    return r->verdict == VERDICT_OK ? r->outcome != OUTCOME_SKIP
                                    : r->verdict != VERDICT_INCONCLUSIVE || r->met_in_part;
}

int followed_load(const struct followed *f, struct kernel_case **ret, struct error *error)
{
    const int r = case_load(f->entry->path, ret, error);
    if (r < 0)
        return r;
    struct buf source = { 0 };
    for (uint32_t i = 0; i < f->entry->blank_lines; i++)
        buf_addc(&source, '\n');
    buf_adds(&source, (*ret)->source + strspn((*ret)->source, "\n"));
    case_set_source(*ret, buf_take(&source));
    return 0;
}

static char *quote_line(const char *source, uint32_t line)
{
    for (; source && line > 1; line--)
        source = strchr(source, '\n') ? strchr(source, '\n') + 1 : NULL;
    if (!source)
        return NULL;
    source += strspn(source, " \t");
    return str_utf8(source, MIN(strcspn(source, "\n"), QUOTE_MAX));
}

/* Takes `why`. */
static void leave_open(struct result *r, char *why)
{
    free(r->detail);
    r->detail = why;
    r->verdict = VERDICT_INCONCLUSIVE;
    r->met_in_part = false;
}

/* A replay lacks some of what the application had, and that can tell in either direction. */
static void weigh_against_capture(struct followed *f)
{
    struct result *r = &f->result;
    const bool passes_alone = r->outcome == OUTCOME_PASS && r->verdict == VERDICT_OK &&
                              captured_ran_on(f->entry, f->driver);
    if (f->entry->lacks_start && r->verdict == VERDICT_INVALID_KERNEL)
        leave_open(r,
                   xasprintf("the case lacks the shared virtual memory before an argument, which "
                             "may be the cause of: %s",
                             r->detail));
    else if (passes_alone && f->entry->error)
        leave_open(r, xasprintf("it passes alone, but gave error %d in the application",
                                (int)f->entry->error));
    else if (passes_alone && f->entry->in_flight)
        leave_open(r, xstrdup("it passes alone, but had not ended when the application did"));
}

static void judge_launch(struct follower *s, struct followed *f)
{
    AUTO_STRINGS name = { 0 };
    strings_add(&name, f->driver->name);
    const struct judge_options options = { .under_test = &name, .jobs = s->options->jobs };
    AUTO_CASE *c = NULL;
    AUTO_JUDGEMENT *j = NULL;
    struct error error;
    int r = followed_load(f, &c, &error);
    if (r == 0)
        r = judge_case(s->helpers, c, &options, &j, &error);
    if (r != 0) {
        if (r != -ECANCELED)
            leave_open(&f->result, xstrdup(error.message));
        return;
    }
    result_clear(&f->result);
    f->result = j->results[0];
    j->results[0] = (struct result){ 0 };
    /* It is as large as the launch, and there may be thousands. */
    case_free(MOVE(f->result.settled));
    f->quoted = f->result.line ? quote_line(c->source, f->result.line) : NULL;
    weigh_against_capture(f);
    if (f->result.verdict == VERDICT_DRIVER_BUG)
        stop_at(s->options->end_after_find_ms);
}

static void follow_one(void *context, size_t i)
{
    struct follower *s = context;
    struct followed *f = &s->all->items[s->order[i]];
    if (!f->driver || stop_requested())
        return;
    pthread_mutex_lock(&s->lock);
    while (s->bytes_in_hand > 0 && s->bytes_in_hand + f->entry->bytes > BYTES_IN_HAND)
        pthread_cond_wait(&s->ended, &s->lock);
    s->bytes_in_hand += f->entry->bytes;
    log_long_progress("judged %zu of %zu launches; now %s on %s", s->done, s->all->count,
                      followed_kernel(f), f->driver->name);
    pthread_mutex_unlock(&s->lock);

    judge_launch(s, f);

    pthread_mutex_lock(&s->lock);
    s->bytes_in_hand -= f->entry->bytes;
    s->done++;
    pthread_cond_broadcast(&s->ended);
    pthread_mutex_unlock(&s->lock);
}

static void add_item(struct following *all, const struct captured *e, const struct driver *d)
{
    char *why = d ? xstrdup("there was no time left to judge it")
                  : xasprintf("it ran on %s, which `bugctl drivers` does not list; give --driver",
                              e->device);
    *PUSH(all->items, all->count) = (struct followed){
        .entry = e,
        .driver = d,
        .result = { .driver = d,
                    .outcome = OUTCOME_SKIP,
                    .verdict = VERDICT_INCONCLUSIVE,
                    .detail = why },
    };
}

static void list_launch(struct follower *s, const struct captured *e)
{
    const struct strings *names = s->options->drivers;
    const size_t before = s->all->count;
    if (names->count > 0 && e->shares_case)
        return;
    for (size_t i = 0; i < pool_count(s->helpers->pool); i++) {
        const struct driver *d = pool_driver(s->helpers->pool, i);
        if (names->count > 0 ? strings_has(names, d->name)
                             : s->all->count == before && captured_ran_on(e, d))
            add_item(s->all, e, d);
    }
    if (s->all->count == before)
        add_item(s->all, e, NULL);
}

/* Each kernel's first launch and what failed in the application come first, should time run out. */
static size_t *choose_order(const struct following *all)
{
    size_t *order = xcalloc(all->count + 1, sizeof *order), count = 0;
    AUTO_FREE bool *early = xcalloc(all->count + 1, sizeof *early);
    json_auto_t *seen = json_object();
    for (size_t i = 0; i < all->count; i++) {
        const struct followed *f = &all->items[i];
        AUTO_FREE char *key = xasprintf("%s %s %s", f->entry->program.hex, followed_kernel(f),
                                        f->driver ? f->driver->name : "");
        early[i] = !json_object_get(seen, key) || f->entry->error || f->entry->in_flight;
        json_object_set_new_nocheck(seen, key, json_true());
        if (early[i])
            order[count++] = i;
    }
    for (size_t i = 0; i < all->count; i++)
        if (!early[i])
            order[count++] = i;
    return order;
}

void follow_launches(struct helpers *helpers, const struct capture *capture,
                     const struct follow_options *options, struct following *ret)
{
    struct follower s = { .helpers = helpers,
                          .options = options,
                          .all = ret,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .ended = PTHREAD_COND_INITIALIZER };
    for (size_t i = 0; i < capture->n_entries; i++)
        list_launch(&s, &capture->entries[i]);
    AUTO_FREE size_t *order = s.order = choose_order(ret);
    stop_at(options->end_ms);
    parallel_for(ret->count, MIN(options->jobs, MAX(options->jobs / CORES_FOR_A_LANE, 2)),
                 follow_one, &s);
    stop_at(0);
}
