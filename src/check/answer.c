#include "check/answer.h"

#include "base/buf.h"

void check_add(struct check *v, enum severity severity, const char *kind, uint32_t line,
               const char *format, ...)
{
    AUTO_BUF message = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&message, format, args);
    va_end(args);
    /* One fault on a line is said once, however many work-items and launches meet it. */
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++)
        if (p->line == line && p->severity == severity && str_eq(p->kind, kind) &&
            (severity == SEVERITY_UNDEFINED || str_eq(p->message, buf_text(&message))))
            return;
    *PUSH(v->problems, v->n_problems) =
        (struct problem){ severity, xstrdup(kind), line, buf_take(&message) };
    if (severity == SEVERITY_UNDEFINED)
        v->answer = CHECK_INVALID;
}
