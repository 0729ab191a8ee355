#include "cli/junit.h"

#include "base/file.h"

/* XML 1.0 has no spelling at all for control characters, U+FFFE and U+FFFF. */
static void add_attribute(struct buf *out, const char *name, const char *value)
{
    AUTO_FREE char *clean = str_printable(value);
    buf_addf(out, " %s=\"", name);
    for (const char *s = clean; *s; s++) {
        if (str_starts(s, "\xef\xbf\xbe") || str_starts(s, "\xef\xbf\xbf"))
            s += 2;
        else if (strchr("&<>\"\n\t", *s))
            buf_addf(out, "&#%d;", *s);
        else
            buf_addc(out, *s);
    }
    buf_addc(out, '"');
}

static bool row_is_skipped(const struct row *row)
{
    return !row_fails(row) && (row->known || row->result->outcome == OUTCOME_SKIP);
}

static void add_test(struct buf *out, const struct row *row)
{
    const struct result *r = row->result;
    buf_adds(out, "    <testcase");
    add_attribute(out, "classname", r->driver->name);
    add_attribute(out, "name", row->path);
    buf_addf(out, " time=\"%u.%03u\"", r->duration_ms / 1000, r->duration_ms % 1000);
    if (!row_fails(row) && !row_is_skipped(row)) {
        buf_adds(out, "/>\n");
        return;
    }
    AUTO_FREE char *message =
        xasprintf("%s%s, %s: %s", row->known ? "in the baseline: " : "", outcome_name(r->outcome),
                  verdict_name(r->verdict), r->detail);
    buf_addf(out, ">\n      <%s", row_fails(row) ? "failure" : "skipped");
    if (row_fails(row))
        add_attribute(out, "type", outcome_name(r->outcome));
    add_attribute(out, "message", message);
    buf_adds(out, "/>\n    </testcase>\n");
}

static void add_suite(struct buf *out, const char *driver, const struct row *rows, size_t count)
{
    AUTO_BUF tests = { 0 };
    size_t total = 0, failures = 0, skipped = 0;
    for (const struct row *row = rows; row < rows + count; row++) {
        if (!str_eq(row->result->driver->name, driver))
            continue;
        add_test(&tests, row);
        total++;
        failures += row_fails(row);
        skipped += row_is_skipped(row);
    }
    buf_adds(out, "  <testsuite");
    add_attribute(out, "name", driver);
    buf_addf(out,
             " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n%s  </testsuite>\n",
             total, failures, skipped, buf_text(&tests));
}

static void add_unreadable(struct buf *out, const struct strings *messages)
{
    buf_addf(out, "  <testsuite name=\"unreadable\" tests=\"%zu\" failures=\"0\" errors=\"%zu\">\n",
             messages->count, messages->count);
    for (size_t i = 0; i < messages->count; i++) {
        buf_adds(out, "    <testcase classname=\"unreadable\"");
        add_attribute(out, "name", messages->items[i]);
        buf_adds(out, "><error");
        add_attribute(out, "message", messages->items[i]);
        buf_adds(out, "/></testcase>\n");
    }
    buf_adds(out, "  </testsuite>\n");
}

int junit_write(const char *path, const struct row *rows, size_t count,
                const struct strings *unreadable, struct error *error)
{
    AUTO_BUF out = { 0 };
    AUTO_STRINGS drivers = { 0 };
    buf_adds(&out, JUNIT_START " encoding=\"UTF-8\"?>\n<testsuites name=\"bugctl run\">\n");
    for (size_t i = 0; i < count; i++) {
        const char *driver = rows[i].result->driver->name;
        if (!strings_has(&drivers, driver)) {
            strings_add(&drivers, driver);
            add_suite(&out, driver, rows, count);
        }
    }
    if (unreadable->count > 0)
        add_unreadable(&out, unreadable);
    buf_adds(&out, "</testsuites>\n");
    return file_write(path, out.data, out.length, error);
}
