#include "versions/trial.h"

#include <signal.h>

#include "culprit/signature.h"
#include "judge/judge.h"

json_t *symptom_of_run(const struct execution *e)
{
    const struct execution frameless = { .outcome = e->outcome,
                                         .log = e->log,
                                         .build_log = e->build_log };
    const bool is_wrong = e->outcome == OUTCOME_PASS || e->outcome == OUTCOME_WRONG;
    AUTO_FREE char *message = signature_of(&frameless, NULL);
    return json_pack("{ss ss? si so}", "outcome",
                     outcome_name(is_wrong ? OUTCOME_WRONG : e->outcome), "phase",
                     is_wrong ? NULL : phase_name(e->phase), "signal",
                     e->outcome == OUTCOME_CRASH ? e->signal : 0, "message", json_text(message));
}

json_t *symptom_of(const json_t *evidence)
{
    AUTO_FREE char *log = xstrdup(json_get_text(evidence, "log") ?: "");
    AUTO_FREE char *build_log = xstrdup(json_get_text(evidence, "build_log") ?: "");
    const bool in_build = str_eq(json_get_text(evidence, "phase"), phase_name(PHASE_BUILD));
    struct execution e = { .phase = in_build ? PHASE_BUILD : PHASE_RUN,
                           .signal = (int32_t)json_get_integer(evidence, "signal"),
                           .log = log,
                           .build_log = build_log };
    outcome_parse(json_get_text(evidence, "outcome") ?: "", &e.outcome);
    return symptom_of_run(&e);
}

/*
 * One build may say why it dies where another is silent. If LLVM's own crash handler gets stuck, an
 * alarm ends it, whatever the signal was.
 */
static bool symptoms_agree(const json_t *a, const json_t *b)
{
    const char *one = json_get_text(a, "message"), *other = json_get_text(b, "message");
    const json_int_t first = json_get_integer(a, "signal"), second = json_get_integer(b, "signal");
    return str_eq(json_get_text(a, "outcome"), json_get_text(b, "outcome")) &&
           str_eq(json_get_text(a, "phase"), json_get_text(b, "phase")) &&
           (first == second || first == SIGALRM || second == SIGALRM) &&
           (!one || !other || str_eq(one, other));
}

static bool is_on_hardware(const struct sighting *s)
{
    return json_is_true(json_object_get(s->build, "hardware"));
}

bool sighting_hangs_hardware(const struct sighting *s)
{
    return is_on_hardware(s) && str_eq(json_get_text(s->symptom, "outcome"), "hang") &&
           str_eq(json_get_text(s->symptom, "phase"), "run");
}

const char *trial_result_name(enum trial_result result)
{
    static const char *const names[] = { [TRIAL_UNTRIED] = "untried",
                                         [TRIAL_PASSES] = "passes",
                                         [TRIAL_FAILS] = "fails",
                                         [TRIAL_UNSETTLED] = "unsettled" };
    return names[result];
}

void trial_clear(struct trial *t)
{
    free(t->detail);
    free(t->version);
    json_decref(t->symptom);
    *t = (struct trial){ 0 };
}

static int open_pool(const struct sighting *s, const struct driver_config *section,
                     struct pool **ret, struct error *error)
{
    AUTO_STRINGS env = { 0 };
    const json_t *inherited = json_object_get(s->build, "env");
    for (size_t i = 0; i < json_array_size(inherited); i++)
        if (json_is_string(json_array_get(inherited, i)))
            strings_add(&env, json_string_value(json_array_get(inherited, i)));
    strings_add_all(&env, &section->env);
    struct driver_config whole = *section;
    whole.env = env;
    return pool_open_alone(&whole, json_get_text(s->build, "device") ?: "", ret, error);
}

/* A build that fails on every kernel says nothing about this one. */
static int weigh_failure(struct pool *pool, const struct sighting *s, const struct result *result,
                         struct trial *t, struct error *error)
{
    const int r = pool_probe(pool, result->driver, error);
    if (r < 0)
        return r;
    t->symptom = symptom_of(result->evidence);
    t->result = symptoms_agree(t->symptom, s->symptom) ? TRIAL_FAILS : TRIAL_UNSETTLED;
    t->detail = xasprintf("%s%s: %s", t->result == TRIAL_FAILS ? "" : "another failure, ",
                          outcome_name(result->outcome), result->detail);
    return 0;
}

static int judge(struct helpers *helpers, const struct sighting *s, struct trial *t,
                 struct error *error)
{
    const struct driver *d = pool_driver(helpers->pool, 0);
    t->version = xstrdup(d->version);
    t->build = d->build;
    if (d->hardware != is_on_hardware(s))
        return FAIL(error, ENODEV, "its device, %s, is of another kind", d->device);

    /* The sighting was the first failure, so one more is a repeat. */
    const struct judge_options options = { .provenance = CASE_DERIVED,
                                           .min_runs = s->passes,
                                           .provisional = true,
                                           .keeps_launches = true };
    AUTO_JUDGEMENT *j = NULL;
    const int r = judge_case(helpers, s->c, &options, &j, error);
    if (r < 0)
        return r;
    const struct result *result = &j->results[0];
    if (outcome_is_failure(result->outcome) && result->verdict != VERDICT_INVALID_KERNEL)
        return weigh_failure(helpers->pool, s, result, t, error);
    const bool values_matter = str_eq(json_get_text(s->symptom, "outcome"), "wrong");
    if (result->outcome != OUTCOME_PASS || (values_matter && !result->met && !result->met_in_part))
        return FAIL(error, ENODEV, "%s, %s: %s", outcome_name(result->outcome),
                    verdict_name(result->verdict), result->detail);
    t->result = TRIAL_PASSES;
    return 0;
}

int trial_run(struct helpers *helpers, const struct sighting *s,
              const struct driver_config *section, struct trial *ret, struct error *error)
{
    AUTO_TRIAL t = { .result = TRIAL_UNSETTLED };
    struct error why;
    int r = open_pool(s, section, &helpers->pool, &why);
    if (r >= 0)
        r = judge(helpers, s, &t, &why);
    pool_free(MOVE(helpers->pool));
    if (r < 0 && r != -ENODEV)
        return FAIL(error, -r, "%s", why.message);
    if (r < 0)
        t.detail = xstrdup(why.message);
    *ret = t;
    t = (struct trial){ 0 };
    return 0;
}
