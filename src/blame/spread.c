#include "blame/spread.h"

#include "base/parallel.h"
#include "check/compare.h"
#include "culprit/signature.h"
#include "driver/stacks/settings.h"

/* Unless it is told otherwise, the driver takes the newest that the processor has. */
static char *target_in_use(const struct subject *s, const struct strings *targets)
{
    const char *newest = targets->items[targets->count - 1];
    const char *inherited = getenv(s->compiler->target_variable);
    AUTO_STRINGS given = { 0 };
    strings_add_all(&given, &s->driver->env);
    settings_of_case(s->driver, s->c, &given);
    const char *setting = s->target ? s->target : settings_find_rival(&given, newest);
    if (!setting && inherited)
        return xasprintf("%s=%s", s->compiler->target_variable, inherited);
    return xstrdup(setting ? setting : newest);
}

int spread_find_target(struct subject *s, struct error *error)
{
    AUTO_STRINGS targets = { 0 };
    settings_list_targets(s->driver, &targets);
    AUTO_FREE char *own = targets.count > 0 ? target_in_use(s, &targets) : NULL;
    int r = 0;
    for (size_t i = targets.count; r == 0 && i-- > 0;) {
        if (str_eq(targets.items[i], own))
            continue;
        free(s->target);
        s->target = xstrdup(targets.items[i]);
        r = subject_reproduce(s, error);
    }
    return r;
}

struct target_trials {
    const struct subject *s;
    struct strings targets;
    char *own;
    enum response responses[ARRAY_SIZE(((struct compiler *)NULL)->targets)];
};

static void try_target(void *context, size_t i)
{
    struct target_trials *t = context;
    const struct job job = { .env = t->targets.items[i] };
    t->responses[i] = str_eq(job.env, t->own) ? RESPONSE_OTHER : subject_try(t->s, job, NULL);
}

void spread_try_targets(const struct subject *s, struct culprit *c)
{
    struct target_trials t = { .s = s };
    settings_list_targets(s->driver, &t.targets);
    if (t.targets.count == 0)
        return;
    t.own = target_in_use(s, &t.targets);
    c->instruction_set = xstrdup(strchr(t.own, '=') + 1);
    if (s->target)
        culprit_note(c, "On this processor it fails only with %s, which all these runs had.",
                     s->target);
    parallel_for(t.targets.count, s->jobs, try_target, &t);
    for (size_t i = 0; i < t.targets.count; i++)
        if (t.responses[i] != RESPONSE_OTHER)
            strings_add(t.responses[i] == RESPONSE_FAILS ? &c->fails_on : &c->passes_on,
                        strchr(t.targets.items[i], '=') + 1);
    strings_free(&t.targets);
    free(t.own);
}

/* Each may have its own copy of the stack's code, so the frames tell nothing. */
static bool fails_alike(const struct subject *s, const struct execution *e)
{
    AUTO_FREE char *ours = signature_message(s->plain->log);
    AUTO_FREE char *its = signature_message(e->log);
    return e->outcome == s->plain->outcome && e->signal == s->plain->signal &&
           (e->outcome == OUTCOME_PASS ? places_equal(s->c, s->plain, e)
                                       : e->outcome == OUTCOME_CRASH && str_eq(ours, its));
}

/* Two builds of one driver are no siblings: each is fixed in its own time. */
static bool is_sibling(const struct driver *a, const struct driver *b)
{
    return drivers_share_stack(a, b) && str_eq(a->version, b->version) &&
           !str_eq(a->platform, b->platform) && a->hardware == b->hardware;
}

void spread_try_siblings(const struct subject *s, struct culprit *c)
{
    if (!c->stage || s->failure.outcome == OUTCOME_HANG)
        return;
    for (size_t i = 0; i < pool_count(s->helpers->pool); i++) {
        struct subject other = *s;
        other.driver = pool_driver(s->helpers->pool, i);
        AUTO_EXECUTION *e =
            is_sibling(s->driver, other.driver) ? subject_run(&other, (struct job){ 0 }) : NULL;
        if (e && fails_alike(s, e)) {
            strings_add(&c->shared_with, other.driver->name);
            culprit_note(c, "%s, which shares that stage, fails in the same way.",
                         other.driver->name);
        }
    }
}
