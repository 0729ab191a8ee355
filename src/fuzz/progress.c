#include "fuzz/progress.h"

#include <math.h>

#include "store/fuzzing.h"

static void add_yield(struct yield *to, const struct yield *more)
{
    to->kernels += more->kernels;
    to->discarded += more->discarded;
    to->failures += more->failures;
    to->repeats += more->repeats;
    to->causes += more->causes;
    to->ms += more->ms;
}

int progress_count(struct fuzzer *f, struct store *store, const char *driver, size_t source,
                   const struct yield *more, struct error *error)
{
    pthread_mutex_lock(&f->lock);
    for (size_t i = 0; i < f->n_targets; i++) {
        struct fuzz_target *t = &f->targets[i];
        if (!str_eq(t->name, driver))
            continue;
        add_yield(&t->yields[source], more);
        shares_charge(t->shares, SOURCE_COUNT, source, more->ms, more->causes);
        if (more->causes > 0)
            f->new_cause_ms = fuzzer_elapsed_ms(f);
    }
    pthread_mutex_unlock(&f->lock);
    json_auto_t *summary = f->started_ms ? progress_summary(f) : NULL;
    return yields_add(store, driver, sources[source]->name, more, summary, error);
}

int progress_count_reduction(struct fuzzer *f, struct store *store, const char *driver, int64_t bug,
                             int64_t original, uint64_t ms, struct error *error)
{
    AUTO_FREE char *name = NULL;
    fuzzer_refill(f);
    int r = fuzzing_source_of(store, original, &name, error);
    if (r < 0 || source_named(name) == SOURCE_COUNT)
        return MIN(r, 0);
    r = fuzzing_is_new_cause(store, bug, error);
    const struct yield more = { .causes = r > 0, .ms = ms };
    return r < 0 ? r : progress_count(f, store, driver, source_named(name), &more, error);
}

static json_t *yield_json(const char *name, const struct yield *y)
{
    return json_pack("{ss sI sI sI sI sI sI}", "name", name, "kernels", (json_int_t)y->kernels,
                     "discarded", (json_int_t)y->discarded, "failures", (json_int_t)y->failures,
                     "repeats", (json_int_t)y->repeats, "causes", (json_int_t)y->causes, "seconds",
                     (json_int_t)((y->ms + 500) / 1000));
}

json_t *progress_summary(struct fuzzer *f)
{
    json_t *drivers = json_array(), *by_source = json_array();
    struct yield all = { 0 }, of_source[SOURCE_COUNT] = { 0 };
    pthread_mutex_lock(&f->lock);
    for (size_t i = 0; i < f->n_targets; i++) {
        struct yield own = { 0 };
        for (size_t k = 0; k < SOURCE_COUNT; k++) {
            add_yield(&own, &f->targets[i].yields[k]);
            add_yield(&of_source[k], &f->targets[i].yields[k]);
        }
        add_yield(&all, &own);
        json_array_append_new(drivers, json_pack("{ss sI sI}", "name", f->targets[i].name,
                                                 "kernels", (json_int_t)own.kernels, "failures",
                                                 (json_int_t)own.failures));
    }
    const uint64_t ms = fuzzer_elapsed_ms(f), since_ms = ms - f->new_cause_ms;
    pthread_mutex_unlock(&f->lock);
    for (size_t k = 0; k < SOURCE_COUNT; k++)
        if (of_source[k].kernels + of_source[k].discarded + of_source[k].failures +
                of_source[k].causes >
            0)
            json_array_append_new(by_source, yield_json(sources[k]->name, &of_source[k]));
    const uint32_t kernels = f->kernels;
    return json_pack("{sI sI sI sf sI so? so so}", "kernels", (json_int_t)kernels, "invalid",
                     (json_int_t)f->invalid, "seconds", (json_int_t)(ms / 1000),
                     "kernels_per_second", round(kernels * 100000.0 / (double)MAX(ms, 1)) / 100,
                     "causes", (json_int_t)all.causes, "seconds_since_new_cause",
                     all.causes ? json_integer((json_int_t)(since_ms / 1000)) : NULL, "drivers",
                     drivers, "sources", by_source);
}

char *progress_line(const json_t *summary)
{
    AUTO_BUF finds = { 0 };
    size_t i;
    const json_t *row;
    json_array_foreach (json_object_get(summary, "sources"), i, row)
        if (json_get_integer(row, "causes") > 0)
            buf_addf(&finds, "%s%s %lld", finds.length ? ", " : "", json_get_text(row, "name"),
                     json_get_integer(row, "causes"));
    struct buf line = { 0 };
    buf_addf(&line, "%.1f kernels a second; ",
             json_number_value(json_object_get(summary, "kernels_per_second")));
    if (finds.length > 0)
        buf_addf(&line, "last new cause %lld s ago (%s)",
                 json_get_integer(summary, "seconds_since_new_cause"), finds.data);
    else
        buf_adds(&line, "no new cause");
    return buf_take(&line);
}
