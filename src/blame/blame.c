/*
 * Each kind of evidence has a file, and this one weighs them. A stack says where a compiler died,
 * so it comes first. A pass that bisection finds is only the first that the failure needs: if a
 * later stage is shown to be wrong, the pass exposes the fault and no more.
 */
#include "blame/blame.h"

#include "base/stop.h"
#include "blame/code.h"
#include "blame/frames.h"
#include "blame/passes.h"
#include "blame/regions.h"
#include "blame/spread.h"
#include "blame/versions.h"
#include "driver/stacks/settings.h"

void blame_clear(struct blame *b)
{
    json_decref(b->culprit);
    json_decref(b->versions);
    free(b->before);
    free(b->after);
    *b = (struct blame){ 0 };
}

static void blame_by_switch(const struct subject *s, const struct stage_switch *cure,
                            struct culprit *c)
{
    const int changes_code = code_compare(s, cure->setting, c);
    c->stage = cure->stage;
    if (!cure->keeps_code || changes_code < 0)
        return;
    culprit_note(c, "The code that its assembler gets is %s.",
                 changes_code ? "not the same then" : "the same either way");
    c->stage = changes_code ? STAGE_OPTIMISER : c->stage;
}

static void move_to(struct culprit *c, const char *stage)
{
    if (c->pass && !c->exposes)
        culprit_note(c, "So %s only exposes the fault.", c->pass);
    c->exposes = c->pass != NULL;
    c->stage = stage;
}

static void blame_own_pass(const struct subject *s, const struct stage_switch *cure,
                           struct culprit *c)
{
    culprit_note(c, "That switch acts on %s.", cure->pass);
    free(c->pass);
    free(MOVE(c->before));
    free(MOVE(c->after));
    c->pass = xstrdup(cure->pass);
    c->exposes = false;
    if (cure->printed_as)
        passes_print_around(s, cure->printed_as, c);
}

static void blame_by_code(const struct subject *s, bool may_be_barriers, struct culprit *c)
{
    const enum code_answer code = code_check(s, c);
    if (code == CODE_IS_RIGHT && !str_eq(c->stage, s->compiler->after_code))
        move_to(c, s->compiler->after_code);
    else if (code == CODE_IS_WRONG && !c->pass)
        c->stage = STAGE_FRONT_END;
    else if (may_be_barriers && regions_need_idle_barriers(s, c))
        move_to(c, STAGE_WORK_GROUP);
}

static void blame_by_trial(const struct subject *s, const struct stage_switch *cure,
                           struct culprit *c)
{
    bool early = false;
    const bool has_pass = passes_blame(s, c, &early);
    if (!has_pass && cure->stage)
        blame_by_switch(s, cure, c);
    /* Bisection reaches the optimiser and the vectoriser, and says more of them than a switch. */
    const bool is_own = cure->setting && !str_eq(cure->stage, STAGE_OPTIMISER) &&
                        !(has_pass && str_eq(cure->stage, STAGE_VECTORISER));
    /* Such a switch leaves an early pass as it was, and cures all the same. */
    if (is_own && early)
        move_to(c, cure->stage ? cure->stage : c->stage);
    const bool is_open = !has_pass || early;
    if (!is_own || !is_open || !cure->stage)
        blame_by_code(s, is_open, c);
    else if (cure->pass)
        blame_own_pass(s, cure, c);
}

/* A switch must cure it twice. */
static struct cure find_cure(struct subject *s)
{
    const struct cure cure = cure_find(s->driver, s->c, s->jobs, subject_probe, s);
    if (!cure.cured_by || s->tries > 1)
        return cure;
    return subject_try(s, cure_job(cure.cured_by), NULL) == RESPONSE_CURED ? cure
                                                                           : (struct cure){ 0 };
}

/* A switch that undoes one of the case's own settings tells only of the stage that this changes. */
static bool undoes_setting(const struct subject *s, const struct cure *cure,
                           struct stage_switch *ret)
{
    AUTO_STRINGS own = { 0 };
    settings_of_case(s->driver, s->c, &own);
    const char *undone = cure->cured_by ? settings_find_rival(&own, cure->cured_by) : NULL;
    if (undone)
        *ret = (struct stage_switch){ cure->cured_by, .stage = setting_stage(s->driver, undone) };
    return undone != NULL;
}

static void note_settings(const struct subject *s, struct culprit *c)
{
    AUTO_STRINGS own = { 0 };
    settings_of_case(s->driver, s->c, &own);
    AUTO_FREE char *text = strings_join(&own, " ");
    if (own.count > 0)
        culprit_note(c, "All these runs had the case's %s.", text);
}

/* A fault that only depends on where things lie in memory is cured by any switch that moves them.
 */
static const struct stage_switch *weigh_cure(struct subject *s, const struct cure *cure,
                                             struct culprit *c)
{
    static const struct stage_switch tells_nothing;
    const struct stage_switch *known = cure_switch(s->driver, cure);
    if (str_eq(known->stage, STAGE_WORK_GROUP) && !regions_may_split(s)) {
        culprit_note(c, "But it has no barrier or loop for that stage to act on.");
        return &tells_nothing;
    }
    for (size_t i = 0; known->pass && i < ARRAY_SIZE(s->compiler->switches); i++) {
        const struct stage_switch *other = &s->compiler->switches[i];
        if (other->setting && !other->stage &&
            subject_probe(s, cure_job(other->setting)) == RESPONSE_CURED) {
            culprit_note(c, "It also passes with %s, so neither switch tells a pass.",
                         other->setting);
            return other;
        }
    }
    return known;
}

static void add_dumps(const struct subject *s, struct culprit *c)
{
    if (c->dumps.count == 0 && s->compiler->dumps)
        strings_take(&c->dumps, xasprintf("%s ./a.out", s->compiler->dumps));
    if (c->before && c->after)
        strings_take(&c->dumps, xasprintf("bugctl blame case%s --driver %s --dump .",
                                          s->c->language->suffix, s->driver->name));
}

static void find_culprit(struct subject *s, struct culprit *c)
{
    const struct cure cure = find_cure(s);
    if (cure.cured_by)
        culprit_note(c, "It passes with %s, and fails without.", cure.cured_by);
    AUTO_CULPRIT stack = { 0 };
    if (s->failure.signature)
        frames_blame(s->driver, s->plain, &stack);
    struct stage_switch undoing;
    if (!stack.pass)
        blame_by_trial(s, undoes_setting(s, &cure, &undoing) ? &undoing : weigh_cure(s, &cure, c),
                       c);
    strings_add_all(&c->evidence, &stack.evidence);
    /* Any pass runs under LLVM's pass manager, whatever its stage. */
    if (stack.stage && !str_eq(stack.stage, c->stage) &&
        !(c->stage && str_eq(stack.stage, STAGE_OPTIMISER)))
        move_to(c, stack.stage);
    if (stack.pass)
        c->pass = MOVE(stack.pass);

    if (!c->stage)
        culprit_note(c, "No switch, dump or stack tells the stage.");
    if (!c->avoided_by)
        c->avoided_by = xstrdup(cure.cured_by);
    note_settings(s, c);
    add_dumps(s, c);
    spread_try_targets(s, c);
    spread_try_siblings(s, c);
}

int blame_case(struct helpers *helpers, const struct kernel_case *c,
               const struct blame_options *options, struct blame *ret, struct error *error)
{
    AUTO_SUBJECT *s = NULL;
    int r = subject_open(helpers, c, options, &s, error);
    if (r == 0)
        r = subject_reproduce(s, error);
    if (r == 0)
        r = spread_find_target(s, error);
    if (r <= 0)
        return r < 0 ? r : FAIL(error, EDOM, "it does not fail on %s", options->driver->name);

    AUTO_CULPRIT culprit = { 0 };
    json_auto_t *versions = NULL;
    find_culprit(s, &culprit);
    r = versions_find(s, options, &versions, error);
    /* Runs that were cut short have shown nothing. */
    if (r < 0 || stop_requested())
        return r < 0 ? r : FAIL(error, ECANCELED, "stopped");
    *ret = (struct blame){ .culprit = culprit_json(&culprit), .versions = MOVE(versions) };
    ret->before = MOVE(culprit.before);
    ret->after = MOVE(culprit.after);
    return 0;
}

void blame_nothing(const char *why, struct blame *ret)
{
    AUTO_CULPRIT culprit = { 0 };
    culprit_note(&culprit, "Not searched for: %s.", why);
    *ret = (struct blame){ .culprit = culprit_json(&culprit) };
}
