/*
 * expected FILE|DIR...: holds the checker's results against the expectations that cases have. It
 * prints a line for each case: how the worst of its results came out, its file, and the details.
 */
#include <stdio.h>

#include "base/parallel.h"
#include "check/bounds.h"
#include "check/check.h"
#include "check/prepare.h"

/* From the best to the worst. */
enum match {
    MEETS,   /* within the case's own tolerance */
    ADMITS,  /* the checker's value is not, but its range holds the expected one */
    FREE,    /* it is not, and OpenCL leaves the result open */
    DIFFERS, /* the expected value is one that OpenCL does not allow */
    INVALID,
    UNCHECKED,
};

static const char *const match_names[] = { "meets",   "admits",  "free",
                                           "differs", "invalid", "unchecked" };

struct finding {
    enum match match;
    char *detail;
};

struct suite {
    struct checker checker;
    struct strings files;
    struct finding *findings;
};

/* Takes `detail`. */
static void note(struct finding *f, enum match match, char *detail)
{
    if (match > f->match) {
        free(f->detail);
        *f = (struct finding){ match, detail };
    } else {
        free(detail);
    }
}

static char *describe(const struct check *v, const struct place *p, size_t component)
{
    struct buf text = { 0 };
    const char *name = p->c->launches[p->launch].name;
    buf_addf(&text, "launch %zu (%s)", p->launch + 1, name ? name : "no name");
    if (p->arg) {
        const size_t at = data_offset(&p->arg->out, component);
        buf_addf(&text, ", argument %u, component %zu: expected ", p->arg->index, component);
        scalar_write(p->arg->out.type.scalar, place_expected(p) + at, &text);
        buf_adds(&text, ", computed ");
        scalar_write(p->arg->out.type.scalar, place_actual(p, v->execution) + at, &text);
    }
    const struct problem *cause = bounds_cause(v, p, component);
    if (cause)
        buf_addf(&text, "; line %u %s", cause->line, cause->message);
    return buf_take(&text);
}

static void compare_place(const struct check *v, const struct place *p, struct finding *f)
{
    const uint8_t *want = place_expected(p), *ours = place_actual(p, v->execution);
    if (!ours) {
        note(f, UNCHECKED, xasprintf("launch %zu has no result", p->launch + 1));
        return;
    }
    const bool must_differ = p->c->launches[p->launch].expect_fail;
    if (place_equal(p, want, ours) != must_differ)
        return;
    if (must_differ) {
        note(f, DIFFERS, xasprintf("launch %zu should fail, and passes", p->launch + 1));
        return;
    }
    for (size_t i = 0; i < place_components(p); i++) {
        if (p->arg && component_equal(p->arg, i, want, ours))
            continue;
        const enum allowance a = bounds_allow(v, p, i, want);
        note(f, a == ALLOWED ? ADMITS : a == NOT_JUDGED ? FREE : DIFFERS, describe(v, p, i));
    }
}

static void compare_case(const struct kernel_case *given, const struct check *v, struct finding *f)
{
    if (given->expect_build_fail) {
        if (v->compiles)
            note(f, DIFFERS, xstrdup("it should be refused, and compiles"));
        return;
    }
    if (v->answer != CHECK_VALID) {
        const struct problem *problem = check_find(v, SEVERITY_UNDEFINED);
        note(f, problem ? INVALID : UNCHECKED,
             problem ? problem_describe(problem, given) : xstrdup(v->why));
        return;
    }
    AUTO_CASE *c = prepare_padding(given, v->tree);
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    for (size_t i = 0; i < count; i++)
        if (place_expected(&places[i]))
            compare_place(v, &places[i], f);
}

static void check_file(void *context, size_t i)
{
    struct suite *suite = context;
    const struct check_options options = { .steps = STEPS_USUAL };
    AUTO_CASE *c = NULL;
    AUTO_CHECK *v = NULL;
    struct error error;
    if (case_load(suite->files.items[i], &c, &error) < 0 ||
        check_source(&suite->checker, c, NULL, &v, &error) < 0 ||
        check_launches(&suite->checker, c, &options, v, &error) < 0)
        note(&suite->findings[i], UNCHECKED, xstrdup(error.message));
    else
        compare_case(c, v, &suite->findings[i]);
}

int main(int argc, char **argv)
{
    struct suite suite = { 0 };
    struct error error = { "usage: expected FILE|DIR..." };
    int r = argc > 1 ? 0 : -EINVAL;
    for (int i = 1; r >= 0 && i < argc; i++)
        r = case_find(argv[i], &suite.files, &error);
    if (r < 0) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    checker_init(&suite.checker, parser_new(), NULL, 0);
    suite.findings = xcalloc(suite.files.count + 1, sizeof *suite.findings);
    parallel_for(suite.files.count, parallel_cores(), check_file, &suite);
    for (size_t i = 0; i < suite.files.count; i++) {
        const struct finding *f = &suite.findings[i];
        printf("%s\t%s\t%s\n", match_names[f->match], suite.files.items[i],
               f->detail ? f->detail : "");
        free(f->detail);
    }
    free(suite.findings);
    strings_free(&suite.files);
    checker_clear(&suite.checker);
    parser_free(suite.checker.parser);
    return 0;
}
