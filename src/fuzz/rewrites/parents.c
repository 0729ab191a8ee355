#include "fuzz/rewrites/parents.h"

#include <inttypes.h>

#include "check/narrow.h"
#include "check/prepare.h"
#include "fuzz/corpus.h"
#include "fuzz/vetting.h"
#include "store/fuzzing.h"

enum { NARROW_FROM_ITEMS = 1024, ROW_SPAN = 64, TOKENS_MAX = 20000 };

static struct kernel_case *one_small_launch(const struct draft *d, const struct kernel_case *given)
{
    struct kernel_case *c = case_copy(given);
    while (c->n_launches > 1)
        case_remove_launch(c, draft_roll(d, (uint32_t)c->n_launches));
    const uint64_t items = c->n_launches ? launch_items(c->launches) : 0;
    struct kernel_case *group = items > NARROW_FROM_ITEMS
                                    ? narrow_to_group(c, 0, random_next(d->dice) % items, ROW_SPAN)
                                    : NULL;
    if (!group)
        return c;
    case_free(c);
    return group;
}

/* A rewrite may store to any buffer, and the checker's ranges replace a written tolerance. */
static void forget_what_was_written(struct kernel_case *c)
{
    case_fill_unwritten(c);
    case_forget_expectations(c);
    strings_free(&c->notes);
    free(MOVE(c->settings));
    c->guessed = c->bare = false;
    c->time_limit_ms = 0;
    for (size_t i = 0; c->n_launches && i < c->launches->n_args; i++) {
        struct arg *a = &c->launches->args[i];
        free(MOVE(a->side_file));
        a->tolerance = (struct tolerance){ 0 };
        if (a->kind == ARG_BUFFER && a->in.bytes && a->access != BUFFER_READ_ONLY)
            arg_compare(a);
    }
    if (c->n_launches)
        free(MOVE(c->launches->name));
}

static void forget_free_outputs(struct kernel_case *c, const struct check *v)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    for (size_t i = 0; i < count; i++) {
        if (vetting_determines(v, &places[i]))
            continue;
        if (!places[i].arg)
            c->launches->printed = OUTPUT_NONE;
        else if (places[i].arg->in.bytes)
            launch_arg(c->launches, places[i].arg->index)->output = OUTPUT_NONE;
    }
}

/* Leaves the draft empty if nothing valid can be made of the case. */
static int start_from(struct draft *d, const struct kernel_case *given, struct error *error)
{
    const struct source_request *request = d->request;
    struct checker *checker = &request->helpers->checker;
    AUTO_FREE char *refusal = driver_refusal(request->driver, given);
    if (refusal || !given->language->is_source || given->expect_build_fail ||
        source_count_tokens(given->source) > TOKENS_MAX)
        return 0;
    AUTO_CASE *small = one_small_launch(d, given);
    AUTO_CASE *plain = small->language->make_plain(request->helpers, request->driver, small);
    forget_what_was_written(plain);
    AUTO_CANDIDATE *k = candidate_new(NULL);
    int r = check_source(checker, plain, NULL, &k->check, error);
    if (r < 0)
        return r;
    k->c = prepare_padding(plain, k->check->tree);
    const struct check_options traced = { .steps = STEPS_TRIED / 2, .trace = true };
    r = check_launches(checker, k->c, &traced, k->check, error);
    if (r < 0 || !vetting_is_clean(k->check))
        return r;
    forget_free_outputs(k->c, k->check);
    if (draft_adopt(d, MOVE(k)))
        d->parent = case_copy(d->k->c);
    return 0;
}

static int draw_generated(struct draft *d, struct error *error)
{
    struct source_request request = *d->request;
    request.seed = random_next(d->dice) >> 32;
    AUTO_SOURCE_CASE drawn = { 0 };
    const int r = source_seeds.next(&request, &drawn, error);
    if (r <= 0)
        return r;
    d->label = xstrdup(drawn.c->name);
    return start_from(d, drawn.c, error);
}

static int draw_stored(struct draft *d, struct error *error)
{
    struct store *store = d->request->store;
    AUTO_CASE *c = NULL;
    struct case_record record = { 0 };
    int r = cases_get(store, d->parent_id, &c, &record, error);
    if (r >= 0)
        r = fuzzing_is_private(store, d->parent_id, error);
    if (r < 0 && r != -ENOEXEC)
        return r;
    if (c && !record.suspect) {
        d->private = r > 0 || c->captured;
        d->label = d->private ? xasprintf("case %" PRId64, d->parent_id) : xstrdup(c->name);
        r = start_from(d, c, error);
    }
    if (!d->k)
        corpus_drop(d->request->corpus, d->parent_id);
    return r == -ENOEXEC ? 0 : r;
}

int parents_draw(struct draft *d, const struct source_request *request, struct random *dice,
                 uint32_t generated, struct error *error)
{
    d->request = request;
    d->dice = dice;
    d->parent_id = draft_roll(d, 100) < generated ? 0 : corpus_pick(request->corpus, dice);
    if (!d->parent_id && !generated)
        return 0;
    const int r = d->parent_id ? draw_stored(d, error) : draw_generated(d, error);
    return r < 0 ? r : 1;
}
