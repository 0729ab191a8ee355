#include "cli/baseline.h"

#include "base/file.h"
#include "base/text.h"

#define BASELINE_MAX (256 << 20)

void baseline_free(struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->count; i++) {
        free(baseline->entries[i].path);
        free(baseline->entries[i].driver);
    }
    free(baseline->entries);
    *baseline = (struct baseline){ 0 };
}

static const char *next_field(char **rest)
{
    const char *field = strsep(rest, " \t");
    if (*rest)
        *rest += strspn(*rest, " \t");
    return field;
}

/* The case comes last, since its path may hold blanks. */
static bool parse_entry(char *line, struct baseline *baseline)
{
    const char *outcome = next_field(&line), *verdict = next_field(&line);
    const char *driver = next_field(&line);
    struct baseline_entry entry = { .invalid =
                                        str_eq(verdict, verdict_name(VERDICT_INVALID_KERNEL)) };
    if (!line || outcome_parse(outcome, &entry.outcome) < 0)
        return false;
    entry.driver = xstrdup(driver);
    entry.path = xstrdup(line);
    *PUSH(baseline->entries, baseline->count) = entry;
    return true;
}

int baseline_read(const char *path, struct baseline *baseline, struct error *error)
{
    AUTO_FREE char *text = NULL;
    const int r = text_read(path, BASELINE_MAX, &text, error);
    if (r < 0)
        return r;
    char *rest = text;
    for (uint32_t number = 1; rest; number++) {
        char *line = str_trim(strsep(&rest, "\n"));
        if (*line && *line != '#' && !parse_entry(line, baseline))
            return FAIL(error, EINVAL,
                        "%s:%u: not \"OUTCOME VERDICT DRIVER CASE\"; --write-baseline makes a "
                        "baseline",
                        path, number);
    }
    return 0;
}

static const char *without_dot(const char *path)
{
    return str_starts(path, "./") ? path + 2 : path;
}

void baseline_compare(const struct baseline *baseline, struct row *row)
{
    const struct result *r = row->result;
    const struct baseline_entry *was = NULL;
    for (size_t i = 0; !was && i < baseline->count; i++)
        if (str_eq(baseline->entries[i].driver, r->driver->name) &&
            str_eq(without_dot(baseline->entries[i].path), without_dot(row->path)))
            was = &baseline->entries[i];

    /* An invalid kernel may do something else each time. */
    const bool invalid = r->verdict == VERDICT_INVALID_KERNEL;
    const bool same = was && was->invalid == invalid && (invalid || was->outcome == r->outcome);
    if (result_is_bad(r)) {
        row->known = same;
        row->change = same ? CHANGE_NONE : CHANGE_REGRESSED;
    } else if (was && !same && r->outcome == OUTCOME_SKIP) {
        row->change = was->outcome == OUTCOME_PASS ? CHANGE_REGRESSED : CHANGE_NONE;
    } else if (was && !same && was->outcome != OUTCOME_SKIP) {
        row->change = CHANGE_FIXED;
    }
}

int baseline_write(const char *path, const struct row *rows, size_t count, struct error *error)
{
    AUTO_BUF text = { 0 };
    buf_adds(&text, BASELINE_HEADING "\n");
    for (size_t i = 0; i < count; i++) {
        const struct result *r = rows[i].result;
        if (strchr(rows[i].path, '\n'))
            return FAIL(error, EINVAL,
                        "%s: a baseline cannot name a file with a line break in "
                        "its name; rename it",
                        rows[i].path);
        buf_addf(&text, "%s\t%s\t%s\t%s\n", outcome_name(r->outcome), verdict_name(r->verdict),
                 r->driver->name, rows[i].path);
    }
    return file_write(path, text.data, text.length, error);
}
