#include "check/answer.h"

#define EXCUSES_SHOWN 4

static void problems_free(struct problem *problems, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(problems[i].kind);
        free(problems[i].message);
    }
    free(problems);
}

void check_forget_results(struct check *v)
{
    for (size_t i = 0; v->execution && i < v->execution->n_launches; i++) {
        struct checked_launch *l = &v->launches[i];
        for (size_t k = 0; k < l->n_outputs; k++) {
            free(l->outputs[k].why);
            free(l->outputs[k].lo);
            free(l->outputs[k].hi);
            free(l->outputs[k].writers);
        }
        free(l->outputs);
        free(l->footprints);
        problems_free(l->causes, l->n_causes);
    }
    free(MOVE(v->launches));
    execution_free(MOVE(v->execution));
    problems_free(v->bad_expectation, v->bad_expectation != NULL);
    v->bad_expectation = NULL;
}

void check_free(struct check *v)
{
    if (!v)
        return;
    check_forget_results(v);
    problems_free(v->problems, v->n_problems);
    for (size_t i = 0; i < v->n_trace; i++) {
        free(v->trace[i].bytes);
        free(v->trace[i].last);
    }
    free(v->trace);
    free(v->why);
    tree_free(v->tree);
    free(v->options);
    strings_free(&v->macros);
    free(v->suspects);
    free(v);
}

struct problem *check_add(struct check *v, enum severity severity, const char *kind, uint32_t line,
                          const char *format, ...)
{
    AUTO_BUF message = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&message, format, args);
    va_end(args);
    /* One fault on a line is said once, however many work-items and launches meet it. */
    for (struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++)
        if (p->line == line && p->severity == severity && str_eq(p->kind, kind) &&
            (severity == SEVERITY_UNDEFINED || str_eq(p->message, buf_text(&message))))
            return p;
    if (severity == SEVERITY_UNDEFINED)
        v->answer = CHECK_INVALID;
    struct problem *p = PUSH(v->problems, v->n_problems);
    *p =
        (struct problem){ severity, severity == SEVERITY_DOUBTFUL ? EXCUSES_BUILD | EXCUSES_RUN : 0,
                          xstrdup(kind), line, buf_take(&message) };
    return p;
}

void check_leave_open(struct check *v, enum check_answer answer, char *why)
{
    if (v->answer != CHECK_INVALID)
        v->answer = answer;
    free(v->why);
    v->why = why;
}

bool check_is_settled(const struct check *v)
{
    return v->answer == CHECK_VALID || v->answer == CHECK_INVALID;
}

bool check_is_undefined(const struct check *v)
{
    return v->answer == CHECK_INVALID || v->misguessed;
}

const struct problem *check_find(const struct check *v, enum severity severity)
{
    for (size_t i = 0; i < v->n_problems; i++)
        if (v->problems[i].severity == severity)
            return &v->problems[i];
    return NULL;
}

char *line_describe(uint32_t line, const struct kernel_case *c)
{
    const char *file;
    const uint32_t own = case_locate(c, line, &file);
    return xasprintf("line %u%s%s", own, file ? " of " : "", file ? file : "");
}

char *problem_describe(const struct problem *p, const struct kernel_case *c)
{
    if (p->line == 0)
        return xasprintf("%s: %s", p->kind, p->message);
    AUTO_FREE char *line = line_describe(p->line, c);
    return xasprintf("%s: %s: %s", line, p->kind, p->message);
}

char *check_describe_excuses(const struct check *v, const struct kernel_case *c, uint32_t excuses)
{
    AUTO_STRINGS said = { 0 };
    struct buf out = { 0 };
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++) {
        if (!(p->excuses & excuses) || strings_has(&said, p->message) ||
            said.count == EXCUSES_SHOWN)
            continue;
        AUTO_FREE char *text = problem_describe(p, c);
        buf_join(&out, "; ", text);
        strings_add(&said, p->message);
    }
    return out.data;
}
