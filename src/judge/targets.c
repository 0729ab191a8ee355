#include "judge/targets.h"

#include "check/bounds.h"
#include "judge/device_macros.h"

int targets_check(struct runs *h, const struct target *target, struct check **ret,
                  struct error *error)
{
    const struct check_options options = { .steps = check_usual_steps(h->c),
                                           .threads = h->options->jobs,
                                           .writers = h->c->captured,
                                           .target = target };
    const int r = *ret ? 0 : check_source(&h->helpers->checker, h->c, target, ret, error);
    return r < 0 ? r : check_launches(&h->helpers->checker, h->c, &options, *ret, error);
}

static char *key_of(const struct runs *h, const struct target *t)
{
    struct buf key = { 0 };
    buf_addf(&key, "%u %u %u %d %d %d %d", t->freedom[0], t->freedom[1], t->freedom[2],
             t->keeps_denormals, t->narrow_addresses, t->single_literals, t->before_2_0);
    for (size_t i = 0; t->execution && i < h->c->n_launches; i++)
        buf_addf(&key, " %u", target_sub_group_size(t, i));
    for (size_t i = 0; t->macros && i < t->macros->count; i++)
        buf_join(&key, "\n", t->macros->items[i]);
    return buf_take(&key);
}

static const struct check *check_for(struct runs *h, const struct target *t)
{
    AUTO_FREE char *key = key_of(h, t);
    const struct check *found = NULL;
    pthread_mutex_lock(&h->lock);
    for (size_t i = 0; i < h->n_own_checks; i++)
        found = str_eq(h->own_checks[i].key, key) ? h->own_checks[i].check : found;
    AUTO_CHECK *made = NULL;
    if (!found && targets_check(h, t, &made, NULL) < 0) {
        h->stopped = true;
        found = h->check;
    } else if (!found) {
        found = made;
        *PUSH(h->own_checks, h->n_own_checks) = (struct own_check){ MOVE(key), MOVE(made) };
    }
    pthread_mutex_unlock(&h->lock);
    return found;
}

void targets_fit(struct runs *h, struct witness *w)
{
    AUTO_FREE char *refusal = driver_refusal(w->driver, h->c);
    if (refusal || h->c->expect_build_fail)
        return;
    const bool has_run = w->execution && w->execution->n_launches > 0;
    struct target t = target_of_driver(
        w->driver, has_run && w->check->depends & DEPENDS_ON_SUB_GROUPS ? w->execution : NULL);
    /* That only narrows some ranges, so it can wait until there is something to hold against them.
     */
    t.keeps_denormals &= has_run && w->check->depends & DEPENDS_ON_DENORMALS;
    AUTO_STRINGS macros = { 0 };
    w->macros_unknown = w->macros_unknown ||
                        !device_macros(h->helpers, w->driver, h->c, &h->check->macros, &macros);
    t.macros = w->macros_unknown ? NULL : &macros;
    if (check_depends_on(h->check, &t))
        w->check = check_for(h, &t);
    t.single_literals = has_run && w->check->execution &&
                        check_find_open_literal(w->check, w->driver, h->c) &&
                        !bounds_admit(w->check, h->c, w->execution);
    w->single = t.single_literals ? check_for(h, &t) : NULL;
}

void targets_clear(struct runs *h)
{
    for (size_t i = 0; i < h->n_own_checks; i++) {
        free(h->own_checks[i].key);
        check_free(h->own_checks[i].check);
    }
    free(h->own_checks);
}
