#include "check/plugin/diagnostics.h"

#include "base/str.h"
#include "check/plugin/findings.h"

/* We see these accesses too, just after, and can name the object and the cause. */
static const char *const superseded[] = {
    "Invalid read of size", "Invalid write of size", "Invalid memory load",
    "Invalid memory store", "Unaligned address",     "Index (",
};

static int line_length(const char *text)
{
    return (int)strcspn(text, "\n");
}

static void translate_divergence(struct run *run, struct site *site, const char *message)
{
    const char *what = strstr(message, "(barrier)") ? "barrier" : "async copy";
    const char *only = strstr(message, "\tOnly ");
    if (only) {
        const char *counts = only + strlen("\tOnly "), *end = strstr(counts, " executed");
        find(run, PROBLEM_BARRIER_DIVERGENCE, site, "only %.*s of the group reach this %s",
             end ? (int)(end - counts) : line_length(counts), counts, what);
    } else {
        find(run, PROBLEM_BARRIER_DIVERGENCE, site,
             "other work-items of the group are at another %s, or gave it other arguments", what);
    }
}

void diagnostics_translate(struct run *run, struct site *site, const char *message)
{
    for (size_t i = 0; i < ARRAY_SIZE(superseded); i++)
        if (str_starts(message, superseded[i]))
            return;

    if (str_starts(message, "OCLGRIND FATAL ERROR")) {
        const char *cause = message + line_length(message);
        cause += strspn(cause, "\n\t");
        find(run, GAVE_UP, site, "Oclgrind cannot run this: %.*s", line_length(cause), cause);
    } else if (str_starts(message, "Work-group divergence")) {
        translate_divergence(run, site, message);
    } else {
        find(run, PROBLEM_INVALID_ACCESS, site, "%.*s", line_length(message), message);
    }
}
