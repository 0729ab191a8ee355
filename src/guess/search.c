/*
 * Each remedy changes one setting of the plan, and is tried only against the problems that a poor
 * guess can cause. A race within a group is never answered with fewer work-items, nor one on fixed
 * addresses with other inputs: that would hide the kernel's own fault.
 */
#include "guess/search.h"

#include "check/check.h"
#include "guess/describe.h"
#include "guess/fault.h"
#include "guess/plan.h"

/* A guess should be quick on every driver, simulators too. */
#define GUESS_STEPS 2000000
#define TOO_SLOW "too-slow"
#define BOUNDS "out-of-bounds"
#define ARITHMETIC                                                                      \
    "signed-overflow unsigned-overflow undefined-value false-promise division-by-zero " \
    "float-to-int bad-argument misaligned"
#define GROUP_SHAPE BOUNDS " uninitialised barrier-divergence division-by-zero"
/* Races, by what may have caused them. */
#define SCATTER "race-by-contents"
#define OVERLAP "race-by-values"
#define ONE_GROUP "race-of-unnamed-groups"
#define LARGE_GROUPS "race-of-groups"
#define SMALLEST_BUFFER UINT32_MAX

static const struct remedy {
    const char *cures;
    enum setting setting;
    uint32_t value;
} remedies[] = {
    { BOUNDS, SETTING_ITEMS, SMALLEST_BUFFER },
    { BOUNDS, SETTING_ROOM, 32 },
    { BOUNDS " " ARITHMETIC " " TOO_SLOW, SETTING_COUNT, 4 },
    { BOUNDS " " ARITHMETIC " endless-loop " TOO_SLOW, SETTING_FILLING, FILLING_TINY },
    { SCATTER " division-by-zero", SETTING_FILLING, FILLING_DISTINCT },
    { OVERLAP, SETTING_APART, 1 },
    { ONE_GROUP, SETTING_GROUPS, 1 },
    { LARGE_GROUPS, SETTING_GROUP, 8 },
    { LARGE_GROUPS, SETTING_GROUP, 4 },
    { BOUNDS " " ARITHMETIC, SETTING_COUNT, 1 },
    { BOUNDS, SETTING_ROOM, 4096 },
    { BOUNDS " " TOO_SLOW, SETTING_GROUPS, 1 },
    { BOUNDS " " TOO_SLOW, SETTING_GROUP, 4 },
    { GROUP_SHAPE, SETTING_GROUP, 64 },
    { GROUP_SHAPE, SETTING_GROUP, 256 },
    { GROUP_SHAPE, SETTING_GROUP, 32 },
    { GROUP_SHAPE, SETTING_GROUP, 128 },
};

struct search {
    struct checker *checker;
    const struct overrides *given;
    const struct kernel_case *c;
    struct survey survey;
    struct flow flow;
    struct strings tried; /* digests */
};

struct trial {
    struct plan plan;
    struct kernel_case *c; /* with the one launch */
    struct check *check;   /* NULL if that launch was tried before */
    bool source_is_sound;
};

static void search_clear(struct search *s)
{
    survey_free(&s->survey);
    flow_free(&s->flow);
    strings_free(&s->tried);
}

static void trial_clear(struct trial *t)
{
    case_free(t->c);
    check_free(t->check);
    *t = (struct trial){ 0 };
}

static int run_trial(struct search *s, struct trial *t, struct error *error)
{
    t->c = case_copy_program(s->c);
    survey_require(&s->survey, t->c);
    struct launch *l = PUSH(t->c->launches, t->c->n_launches);
    int r = plan_launch(&t->plan, &s->survey, s->given, l, error);
    if (r == 0)
        r = overrides_set_args(s->given, s->survey.kernel, l, error);
    if (r < 0)
        return r;

    const struct digest digest = case_digest(t->c);
    if (strings_has(&s->tried, digest.hex))
        return 0;
    strings_add(&s->tried, digest.hex);
    r = check_source(s->checker, t->c, NULL, &t->check, error);
    if (r < 0)
        return r;
    t->source_is_sound = t->check->compiles && t->check->answer != CHECK_INVALID;
    const struct check_options quick = { .steps = GUESS_STEPS };
    return t->source_is_sound ? check_launches(s->checker, t->c, &quick, t->check, error) : 0;
}

static const struct problem *problem_of(const struct trial *t)
{
    const struct problem *undefined = check_find(t->check, SEVERITY_UNDEFINED);
    /* It is allowed, but leaves nothing to compare. */
    for (size_t i = 0; !undefined && i < t->check->n_problems; i++)
        if (str_eq(t->check->problems[i].kind, "division-by-zero"))
            return &t->check->problems[i];
    return undefined;
}

/* What is wrong with the launch; NULL if nothing is, or if no other launch could do better. */
static const char *complaint(const struct trial *t)
{
    if (!t->source_is_sound)
        return NULL;
    return problem_of(t)                         ? problem_of(t)->kind
           : t->check->answer == CHECK_TOO_LARGE ? TOO_SLOW
                                                 : NULL;
}

static bool is_race(const struct problem *p)
{
    return p && str_eq(p->kind, KIND_RACE);
}

static bool may_cure(const struct search *s, const struct remedy *remedy, const struct trial *t)
{
    const struct problem *p = problem_of(t);
    if (!is_race(p))
        return str_has_word(remedy->cures, complaint(t));
    const uint32_t origins = fault_race_origins(&s->flow, p);
    const bool of_groups = fault_is_between_groups(p);
    return (origins & FROM_CONTENTS && str_has_word(remedy->cures, SCATTER)) ||
           (origins & FROM_VALUES && str_has_word(remedy->cures, OVERLAP)) ||
           (of_groups && !s->survey.names_groups && str_has_word(remedy->cures, ONE_GROUP)) ||
           (of_groups && origins & FROM_IDS && str_has_word(remedy->cures, LARGE_GROUPS));
}

/* A race or leaving its bounds stops a launch, so one that stops elsewhere has cured something. */
static bool is_better(const struct remedy *remedy, const struct trial *next,
                      const struct trial *best)
{
    if (!next->check || (next->check->answer == CHECK_VALID && !problem_of(next)))
        return next->check;
    const struct problem *old = problem_of(best), *new = problem_of(next);
    if (is_race(old))
        return remedy->setting != SETTING_GROUP &&
               (!is_race(new) ||
                (remedy->setting == SETTING_GROUPS && !fault_is_between_groups(new)));
    if (!old || !str_eq(old->kind, BOUNDS))
        return false;
    if (!new)
        return next->check->answer != CHECK_UNSUPPORTED;
    return (new->line != old->line || !str_eq(new->kind, BOUNDS)) &&
           next->check->steps > best->check->steps;
}

/* The user's own buffers may be shorter than the launch; 0 if none is. One cell is a counter. */
static uint32_t smallest_buffer(const struct launch *l)
{
    uint64_t least = l->global[0];
    for (const struct arg *a = l->args; a && a < l->args + l->n_args; a++)
        if (a->kind == ARG_BUFFER && a->in.count > 1)
            least = MIN(least, a->in.count);
    return l->dimensions == 1 && least < l->global[0] ? (uint32_t)least : 0;
}

static int improve(struct search *s, struct trial *best, struct error *error)
{
    bool adopted[ARRAY_SIZE(remedies)] = { 0 };
    for (size_t i = 0; i < ARRAY_SIZE(remedies) && complaint(best);) {
        const size_t at = i++;
        const struct remedy *remedy = &remedies[at];
        if (adopted[at] || !may_cure(s, remedy, best))
            continue;
        AUTO(trial_clear) struct trial next = { .plan = best->plan };
        next.plan.settings[remedy->setting] =
            remedy->value == SMALLEST_BUFFER ? smallest_buffer(best->c->launches) : remedy->value;
        const int r = run_trial(s, &next, error);
        if (r < 0)
            return r;
        if (is_better(remedy, &next, best)) {
            trial_clear(best);
            *best = next;
            next = (struct trial){ 0 };
            adopted[at] = true;
            i = 0;
        }
    }
    return 0;
}

static char *describe_refusal(const struct search *s, const struct trial *t)
{
    return problem_of(t) ? problem_describe(problem_of(t), s->c)
                         : xstrdup("it took the checker too long");
}

static void tell(const struct search *s, const struct trial *best, const char *first_refusal,
                 struct guess *guess)
{
    const struct node *kernel = s->survey.kernel;
    AUTO_FREE char *assumed = describe_launch(best->c->launches, kernel, s->given);
    if (!assumed)
        return;
    strings_take(&guess->assumed, xasprintf("%s: %s", kernel->name, assumed));
    if (first_refusal && !complaint(best))
        strings_take(&guess->assumed, xasprintf("%s: an earlier guess was dropped: %s",
                                                kernel->name, first_refusal));
    if (first_refusal && !complaint(best) && strstr(first_refusal, KIND_RACE))
        strings_take(&guess->cautions,
                     xasprintf("%s is valid only %s; otherwise %s", kernel->name,
                               best->plan.settings[SETTING_GROUPS] == 1 ? "as one work-group"
                                                                        : "for some launches",
                               first_refusal));
    if (complaint(best) && !guess->advice)
        guess->advice = xasprintf("the launch of %s was guessed%s: %s", kernel->name,
                                  best->c->launches->misguessed || !problem_of(best)
                                      ? ", and the guess may be at fault"
                                      : ", but the fault does not come from that",
                                  describe_flags(complaint(best)));
}

static bool is_misguessed(const struct search *s, const struct trial *t)
{
    const struct suspects suspects = { &s->flow, &s->survey, s->given };
    const struct check *v = t->check;
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++)
        if (p->severity == SEVERITY_UNDEFINED && !fault_follows_from_guess(&suspects, p))
            return false;
    return t->source_is_sound && v->answer == CHECK_INVALID;
}

/* A kernel that shows no sign of others is taken for a task. The user hears what that hides. */
static int try_company(struct search *s, const struct trial *alone, struct guess *guess,
                       struct error *error)
{
    if (launch_items(alone->c->launches) > 1 || s->given->global.dimensions ||
        s->given->local.dimensions || !alone->check || alone->check->answer != CHECK_VALID)
        return 0;
    AUTO(trial_clear) struct trial next = { .plan = alone->plan };
    next.plan.settings[SETTING_GROUP] = 2;
    const int r = run_trial(s, &next, error);
    if (r < 0 || !next.check || !is_race(problem_of(&next)))
        return r;
    AUTO_FREE char *race = describe_refusal(s, &next);
    char *caution =
        xasprintf("%s is valid only as one work-item; with two, %s", s->survey.kernel->name, race);
    strings_add(&guess->assumed, caution);
    strings_take(&guess->cautions, caution);
    return 0;
}

int search_launch(struct checker *checker, const struct overrides *given, const struct tree *tree,
                  const struct node *kernel, struct kernel_case *c, struct guess *guess,
                  struct error *error)
{
    AUTO(search_clear) struct search s = { .checker = checker, .given = given, .c = c };
    survey_kernel(tree, kernel, &s.survey);
    AUTO(trial_clear) struct trial best = { 0 };
    int r = run_trial(&s, &best, error);
    if (r < 0)
        return r;
    AUTO_FREE char *first_refusal = complaint(&best) ? describe_refusal(&s, &best) : NULL;
    if (first_refusal)
        flow_trace(tree, kernel, given, &s.flow);
    r = improve(&s, &best, error);
    if (r < 0)
        return r;

    best.c->launches->misguessed = first_refusal && is_misguessed(&s, &best);
    tell(&s, &best, first_refusal, guess);
    launch_copy(PUSH(c->launches, c->n_launches), best.c->launches);
    survey_require(&s.survey, c);
    c->guessed = true;
    return try_company(&s, &best, guess, error);
}
