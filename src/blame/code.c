#include "blame/code.h"

#include "check/bounds.h"
#include "culprit/signature.h"

struct job code_job(const struct subject *s)
{
    return (struct job){ .code = s->compiler->code, .env = s->compiler->code_setting };
}

char *code_text(const struct subject *s, const struct execution *e)
{
    if (!e || !e->code || s->compiler->after_code)
        return NULL;
    AUTO_FREE char *text = str_utf8((const char *)e->code, strlen((const char *)e->code));
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, text, "\n");
    struct buf out = { 0 };
    for (size_t i = 0; i < lines.count; i++)
        if (!str_starts(lines.items[i], "\t.cfi_") && !str_starts(lines.items[i], "\t.file"))
            buf_addf(&out, "%s\n", lines.items[i]);
    return buf_take(&out);
}

static struct execution *build(const struct subject *s, const char *setting)
{
    struct job job = code_job(s);
    const bool is_option = !setting || setting[0] == '-';
    AUTO_FREE char *env = is_option ? NULL : xasprintf("%s\n%s", setting, job.env ? job.env : "");
    job.build_only = true;
    job.options = is_option ? setting : NULL;
    job.env = is_option ? job.env : env;
    return subject_run(s, job);
}

int code_compare(const struct subject *s, const char *setting, struct culprit *c)
{
    if (!s->compiler->code || s->compiler->after_code || s->failure.phase == PHASE_BUILD)
        return -1;
    AUTO_EXECUTION *cured = build(s, setting);
    AUTO_EXECUTION *failing = build(s, NULL);
    c->before = code_text(s, cured);
    c->after = code_text(s, failing);
    return c->before && c->after ? !str_eq(c->before, c->after) : -1;
}

static enum code_answer run_module(const struct subject *s, const struct execution *built,
                                   struct culprit *c)
{
    const struct check *source = retrial_check(s->retrial);
    const struct check_options options = { .steps = check_usual_steps(s->c),
                                           .threads = s->jobs,
                                           .target = &source->target,
                                           .module = built->code,
                                           .module_size = built->code_size };
    AUTO_CHECK *v = NULL;
    struct checker *checker = &s->helpers->checker;
    if (check_whole(checker, s->c, &options, &v, NULL) < 0)
        return CODE_UNKNOWN;
    if (!v->execution) {
        const struct problem *p = check_find(v, SEVERITY_UNDEFINED);
        culprit_note(c, "The checker cannot run the code from its front end: %s.",
                     v->why ? v->why
                     : p    ? p->message
                            : "it gives no results");
        return CODE_UNKNOWN;
    }
    if (retrial_outcome(s->retrial, v->execution) == OUTCOME_PASS) {
        culprit_note(c, "The code from its front end gives the right results on the checker.");
        return CODE_IS_RIGHT;
    }
    if (!bounds_admit(v, s->c, s->plain))
        return CODE_UNKNOWN;
    culprit_note(c, "The code from its front end gives the same wrong results on the checker.");
    return CODE_IS_WRONG;
}

/* A GPU's compiler may do much more in that call. */
static bool fails_to_compile(const struct subject *s)
{
    const bool is_front_end = s->compiler->code == CODE_COMPILED ||
                              (s->failure.outcome == OUTCOME_BUILD_ERROR && !s->driver->hardware);
    const struct job job = { .code = CODE_COMPILED, .build_only = true };
    AUTO_EXECUTION *e =
        is_front_end && s->failure.phase == PHASE_BUILD ? subject_run(s, job) : NULL;
    AUTO_FAILURE failure = e ? failure_of(e, NULL) : (struct failure){ 0 };
    AUTO_FREE char *ours = signature_summary(s->plain);
    AUTO_FREE char *its = e ? signature_summary(e) : NULL;
    return failure_likeness(&failure, &s->failure) == LIKENESS_SAME ||
           (failure.outcome == s->failure.outcome && str_eq(ours, its));
}

enum code_answer code_check(const struct subject *s, struct culprit *c)
{
    if (fails_to_compile(s)) {
        culprit_note(c, "clCompileProgram, which runs only its front end, fails in the same way.");
        return CODE_IS_WRONG;
    }
    AUTO_EXECUTION *built = s->compiler->after_code ? build(s, NULL) : NULL;
    if (!built || built->outcome != OUTCOME_PASS)
        return CODE_UNKNOWN;
    const enum code_answer answer =
        built->code && s->c->n_launches > 0 ? run_module(s, built, c) : CODE_UNKNOWN;
    if (answer != CODE_UNKNOWN || (s->failure.phase != PHASE_BUILD && !s->failure.signature))
        return answer;
    culprit_note(c,
                 "Its front end alone gets through the source, and the driver fails after that.");
    return CODE_IS_RIGHT;
}
