/*
 * The order is that of a driver engineer's questions: what goes wrong, in which kernel, is it
 * really the driver, what makes it go away, and how do I run it.
 */
#include "report/layout.h"

#include "report/page.h"
#include "report/report.h"

enum { MAX_ITEMS = 16, LEAST_BLOCK = 64 };

static const char *code(struct page *p, const json_t *object, const char *key)
{
    return page_code(p, json_get_text(object, key));
}

static const char *prose(struct page *p, const json_t *object, const char *key)
{
    return page_text(p, json_get_text(object, key));
}

static bool has_text(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text && text[strspn(text, " \t\r\n")];
}

static void optional_item(struct page *p, const char *label, const json_t *object, const char *key)
{
    if (has_text(object, key))
        page_item(p, label, "%s", code(p, object, key));
}

static void list_item(struct page *p, const char *label, const json_t *list,
                      const char *(*quote)(struct page *, const char *))
{
    AUTO_BUF line = { 0 };
    for (size_t i = 0; i < MIN(json_array_size(list), MAX_ITEMS); i++)
        buf_join(&line, quote == page_code ? ", " : "; ",
                 quote(p, json_string_value(json_array_get(list, i))));
    if (line.length > 0)
        page_item(p, label, "%s%s", line.data, json_array_size(list) > MAX_ITEMS ? ", ..." : "");
}

static const char *symptom(const json_t *report)
{
    const char *outcome = json_get_text(report, "outcome");
    const bool in_build = str_eq(json_get_text(report, "phase"), "build");
    if (str_eq(outcome, "crash"))
        return in_build ? "crashes while building this kernel" : "crashes on launching this kernel";
    if (str_eq(outcome, "hang"))
        return in_build ? "never finishes building this kernel"
                        : "never finishes running this kernel";
    if (str_eq(outcome, "build-error"))
        return "refuses to build this valid kernel";
    if (str_eq(outcome, "api-error"))
        return "returns an error for this valid kernel";
    return "gives a wrong result for this kernel";
}

static void add_summary(struct page *p, const json_t *report)
{
    const json_t *tested = json_object_get(json_object_get(report, "builds"), "tested");
    const json_t *rate = json_object_get(report, "reproduction");
    page_paragraph(p, "%s %s %s, in %lld of %lld runs.", code(p, report, "driver"),
                   code(p, tested, "version"), symptom(report), json_get_integer(rate, "failures"),
                   json_get_integer(rate, "runs"));
    if (has_text(report, "detail"))
        page_paragraph(p, "%s", code(p, report, "detail"));
}

static void add_numbers(struct buf *line, const char *label, const char *between,
                        const json_t *numbers)
{
    for (size_t i = 0; i < json_array_size(numbers); i++)
        buf_addf(line, "%s%" JSON_INTEGER_FORMAT, i == 0 ? label : between,
                 json_integer_value(json_array_get(numbers, i)));
}

static void add_arguments(struct page *p, const json_t *arguments)
{
    for (size_t i = 0; i < MIN(json_array_size(arguments), MAX_ITEMS); i++) {
        AUTO_FREE char *label = xasprintf("Argument %zu", i);
        page_item(p, label, "%s", page_code(p, json_string_value(json_array_get(arguments, i))));
    }
}

static const struct language *language_of(const json_t *c)
{
    return language_named(json_get_text(c, "language")) ?: &language_opencl_c;
}

static void add_kernel(struct page *p, const json_t *c)
{
    if (has_text(c, "source"))
        page_block(p, language_of(c)->fence, json_get_text(c, "source"));
    optional_item(p, "Build options", c, "options");
    list_item(p, "Needs in the environment", json_object_get(c, "settings"), page_code);
    const json_t *launches = json_object_get(c, "launches");
    for (size_t i = 0; i < MIN(json_array_size(launches), MAX_ITEMS); i++) {
        const json_t *launch = json_array_get(launches, i);
        AUTO_BUF line = { 0 };
        add_numbers(&line, ", global size ", " x ", json_object_get(launch, "global"));
        add_numbers(&line, ", local size ", " x ", json_object_get(launch, "local"));
        add_numbers(&line, ", offset ", " x ", json_object_get(launch, "offset"));
        page_item(p, "Launch", "%s%s", code(p, launch, "kernel"), buf_text(&line));
        add_arguments(p, json_object_get(launch, "arguments"));
    }
    if (json_array_size(launches) == 0)
        page_item(p, "Launch", "none is needed");
}

static const char *text_at(const json_t *object, const char *key, size_t i)
{
    const char *text = json_string_value(json_array_get(json_object_get(object, key), i));
    return text ? text : "";
}

static void add_window(struct page *p, const json_t *window)
{
    const json_t *differs = json_object_get(window, "differs");
    int width = (int)strlen("expected");
    for (size_t i = 0; i < json_array_size(differs); i++)
        width = MAX(width, (int)MAX(strlen(text_at(window, "expected", i)),
                                    strlen(text_at(window, "actual", i))));
    AUTO_BUF table = { 0 };
    buf_addf(&table, "element  %*s  %*s\n", width, "expected", width, "actual");
    for (size_t i = 0; i < json_array_size(differs); i++)
        buf_addf(&table, "%7lld  %*s  %*s%s\n", json_get_integer(window, "start") + (json_int_t)i,
                 width, text_at(window, "expected", i), width, text_at(window, "actual", i),
                 json_is_true(json_array_get(differs, i)) ? "  <- differs" : "");
    if (json_array_size(differs) > 1)
        page_block(p, "text", table.data);
}

static void add_printed(struct page *p, const char *label, const json_t *mismatch, const char *key)
{
    page_paragraph(p, "%s%s", label, has_text(mismatch, key) ? "" : " nothing.");
    if (has_text(mismatch, key))
        page_block(p, "text", json_get_text(mismatch, key));
}

static void add_mismatch(struct page *p, const json_t *mismatch)
{
    const char *kind = json_get_text(mismatch, "kind");
    if (!kind || str_eq(kind, "guard"))
        return;
    page_heading(p, "Expected and actual");
    if (str_eq(kind, "printf")) {
        add_printed(p, "It should print:", mismatch, "expected");
        add_printed(p, "It prints:", mismatch, "actual");
        return;
    }
    page_item(p, "First difference", "argument %lld (%s), element %lld; %lld of %lld differ",
              json_get_integer(mismatch, "argument"), code(p, mismatch, "type"),
              json_get_integer(mismatch, "element"), json_get_integer(mismatch, "differing"),
              json_get_integer(mismatch, "total"));
    if (json_is_integer(json_object_get(mismatch, "determined")))
        page_item(p, "Determined by OpenCL", "%lld of %lld elements, exactly or within a range",
                  json_get_integer(mismatch, "determined"), json_get_integer(mismatch, "total"));
    page_item(p, "Expected", "%s", code(p, mismatch, "expected"));
    if (json_get_text(mismatch, "range"))
        page_item(p, "Allowed range", "%s", code(p, mismatch, "range"));
    page_item(p, "Actual", "%s%s", code(p, mismatch, "actual"),
              str_eq(kind, "unwritten") ? ", the buffer's filling: it was never written" : "");
    add_window(p, json_object_get(mismatch, "window"));
}

static void add_log(struct page *p, const char *heading, const char *text, bool prominent)
{
    if (prominent) {
        page_heading(p, heading);
        page_block(p, "text", text);
    } else {
        page_folded(p, heading, "text", text);
    }
}

static void add_logs(struct page *p, const json_t *report)
{
    AUTO_BUF frames = { 0 };
    for (size_t i = 0; i < json_array_size(json_object_get(report, "backtrace")); i++)
        buf_addf(&frames, "%s\n", text_at(report, "backtrace", i));
    const char *outcome = json_get_text(report, "outcome");
    if (frames.length > 0)
        add_log(p, "Backtrace", frames.data, true);
    if (has_text(report, "build_log"))
        add_log(p, "Build log", json_get_text(report, "build_log"), str_eq(outcome, "build-error"));
    if (has_text(report, "log"))
        add_log(p, "What the driver printed", json_get_text(report, "log"),
                frames.length == 0 && !str_eq(outcome, "wrong"));
}

static void add_grounds(struct page *p, const json_t *report)
{
    page_heading(p, "Why it is the driver");
    const json_t *others = json_object_get(report, "others");
    for (size_t i = 0; i < MIN(json_array_size(others), MAX_ITEMS); i++) {
        const json_t *other = json_array_get(others, i);
        const bool explained =
            has_text(other, "detail") && !str_eq(json_get_text(other, "outcome"), "pass");
        page_item(p, prose(p, other, "driver"), "%s on %s%s%s", prose(p, other, "outcome"),
                  code(p, other, "version"), explained ? ": " : "",
                  explained ? code(p, other, "detail") : "");
    }
    if (json_array_size(others) == 0)
        page_item(p, "Other drivers", "none ran the case");
    if (has_text(json_object_get(report, "case"), "equivalence"))
        page_item(p, "It contradicts itself on the original case", "%s",
                  prose(p, json_object_get(report, "case"), "equivalence"));
    list_item(p, "Votes against it", json_object_get(report, "votes"), page_text);
    list_item(p, "Validity checks", json_object_get(report, "checks"), page_text);
}

static void add_culprit(struct page *p, const json_t *report)
{
    const json_t *culprit = json_object_get(report, "culprit");
    if (!has_text(culprit, "evidence"))
        return;
    page_heading(p, "Culprit");
    page_item(p, "Stage", "%s",
              has_text(culprit, "stage") ? prose(p, culprit, "stage") : "unknown");
    page_item(p, json_is_true(json_object_get(culprit, "exposes")) ? "Exposed by" : "Pass", "%s",
              has_text(culprit, "pass") ? code(p, culprit, "pass") : "unknown");
    page_item(p, "Evidence", "%s", prose(p, culprit, "evidence"));
    optional_item(p, "Narrowest switch", culprit, "avoided_by");
    list_item(p, "Also in", json_object_get(culprit, "shared_with"), page_code);
    optional_item(p, "Instruction set", culprit, "instruction_set");
    list_item(p, "Also fails with", json_object_get(culprit, "fails_on"), page_code);
    list_item(p, "Passes with", json_object_get(culprit, "passes_on"), page_code);
    if (has_text(culprit, "ir_diff"))
        page_block(p, "diff", json_get_text(culprit, "ir_diff"));
    AUTO_BUF commands = { 0 };
    for (size_t i = 0; i < json_array_size(json_object_get(culprit, "dumps")); i++)
        buf_addf(&commands, "%s\n", text_at(culprit, "dumps", i));
    if (commands.length > 0) {
        page_paragraph(p, "To dump the IR, with a.out built from the report's repro.c:");
        page_block(p, "sh", commands.data);
    }
}

static void add_versions(struct page *p, const json_t *report)
{
    static const char *const results[][2] = { { "fails", "Fails on" },
                                              { "passes", "Passes on" },
                                              { "untried", "Not tried" } };
    const json_t *versions = json_object_get(report, "versions");
    const json_t *releases = json_object_get(versions, "releases"), *release;
    size_t i;
    if (json_array_size(releases) == 0)
        return;
    page_heading(p, "Versions");
    optional_item(p, "Last good", versions, "last_good");
    if (has_text(versions, "first_bad"))
        page_item(p, "First bad", "%s%s", code(p, versions, "first_bad"),
                  has_text(versions, "last_good") ? "" : " or earlier");
    optional_item(p, "Last bad", versions, "last_bad");
    optional_item(p, "First fixed", versions, "first_fixed");
    for (size_t k = 0; k < ARRAY_SIZE(results); k++) {
        json_auto_t *names = json_array();
        json_array_foreach (releases, i, release)
            if (str_eq(json_get_text(release, "result"), results[k][0]))
                json_array_append(names, json_object_get(release, "name"));
        list_item(p, results[k][1], names, page_code);
    }
    json_array_foreach (releases, i, release)
        if (str_eq(json_get_text(release, "result"), "unsettled"))
            page_item(p, "Unsettled", "%s: %s", code(p, release, "name"),
                      prose(p, release, "detail"));
}

static void add_clues(struct page *p, const json_t *report)
{
    const json_t *twin = json_object_get(report, "twin");
    const json_t *hiding = json_object_get(report, "hidden_by");
    const json_t *not_hiding = json_object_get(report, "not_hidden_by");
    if (!json_is_object(twin) && json_array_size(hiding) + json_array_size(not_hiding) == 0)
        return;
    page_heading(p, "What makes it go away");
    list_item(p, "Hidden by", hiding, page_code);
    list_item(p, "Not hidden by", not_hiding, page_code);
    if (!json_is_object(twin))
        return;
    page_item(p, "Passing twin", "%s%s", prose(p, twin, "edit"),
              json_is_true(json_object_get(twin, "workaround")) ? " (same results: a workaround)"
                                                                : "");
    if (has_text(twin, "diff"))
        page_block(p, "diff", json_get_text(twin, "diff"));
}

static void add_build(struct page *p, const char *label, const json_t *build)
{
    if (json_is_object(build))
        page_item(p, label, "%s, build %s", code(p, build, "version"), code(p, build, "build"));
    else
        page_item(p, label, "none known");
}

static void add_driver(struct page *p, const json_t *builds)
{
    const json_t *tested = json_object_get(builds, "tested");
    page_item(p, "Platform", "%s, %s", code(p, tested, "platform"),
              code(p, tested, "platform_version"));
    page_item(p, "Device", "%s, %s", code(p, tested, "device"), code(p, tested, "device_version"));
    optional_item(p, "LLVM", tested, "llvm");
    optional_item(p, "Library", tested, "library");
    list_item(p, "Environment", json_object_get(tested, "env"), page_code);
    add_build(p, "Last good", json_object_get(builds, "last_good"));
    add_build(p, "First bad", json_object_get(builds, "first_bad"));
    if (json_is_object(json_object_get(builds, "fixed_in")))
        add_build(p, "Fixed in", json_object_get(builds, "fixed_in"));
}

static void add_machine(struct page *p, const json_t *machine)
{
    const json_t *package = json_object_get(machine, "package");
    if (json_is_object(package))
        page_item(p, "Package", "%s %s", code(p, package, "name"), code(p, package, "version"));
    optional_item(p, "OS", machine, "os");
    if (has_text(machine, "kernel"))
        page_item(p, "Linux", "%s on %s", code(p, machine, "kernel"),
                  code(p, machine, "architecture"));
    optional_item(p, "CPU", machine, "cpu");
    const json_t *pci = json_object_get(machine, "pci");
    for (size_t i = 0; i < MIN(json_array_size(pci), MAX_ITEMS); i++) {
        const json_t *device = json_array_get(pci, i);
        page_item(p, "PCI device", "%s %s", code(p, device, "id"), code(p, device, "module"));
    }
}

/* Half a file is of no use. */
static void add_file(struct page *p, const json_t *report, const char *name, const char *fence,
                     const char *text)
{
    if (text && strlen(text) <= p->block_limit)
        page_folded(p, name, fence, text);
    else
        page_paragraph(p, "%s is too long to show here; `bugctl export %lld DIR` writes it.", name,
                       json_get_integer(report, "id"));
}

static void add_files(struct page *p, const json_t *report)
{
    const json_t *c = json_object_get(report, "case");
    const struct language *language = language_of(c);
    AUTO_FREE char *file = xasprintf(REPORT_CASE_STEM "%s", language->suffix);
    page_heading(p, "To reproduce");
    page_paragraph(p,
                   "`cc repro.c -lOpenCL && ./a.out` exits non-zero while the bug is there. %s is "
                   "the same test for %s.",
                   file, language->runner);
    add_file(p, report, "repro.c", "c", json_get_text(report, "repro_c"));
    add_file(p, report, file, language->fence, json_get_text(c, "text"));
}

static void add_origin(struct page *p, const json_t *report)
{
    const json_t *c = json_object_get(report, "case");
    const json_t *reduction = json_object_get(report, "reduction");
    page_heading(p, "Origin");
    page_item(p, "Found", "%s, by %s; %lld %s it", prose(p, report, "first_seen"),
              prose(p, report, "generator"), json_get_integer(report, "hits"),
              json_get_integer(report, "hits") == 1 ? "case hits" : "cases hit");
    if (json_is_true(json_object_get(c, "reduced")))
        page_item(p, "Case", "%s, reduced from %lld to %lld tokens%s", code(p, c, "name"),
                  json_get_integer(reduction, "tokens_before"),
                  json_get_integer(reduction, "tokens"),
                  json_is_true(json_object_get(reduction, "complete")) ? "" : " (cut short)");
    else
        page_item(p, "Case", "%s, not reduced", code(p, c, "name"));
    AUTO_BUF bugs = { 0 };
    add_numbers(&bugs, "bug ", ", bug ", json_object_get(report, "possible_duplicates"));
    if (bugs.length > 0)
        page_item(p, "May duplicate", "%s: the same construct, but perhaps another fault",
                  bugs.data);
    list_item(p, "Notes", json_object_get(reduction, "notes"), page_text);
    if (has_text(report, "note"))
        page_item(p, "Latest", "%s", prose(p, report, "note"));
}

static void add_title(struct page *p, const json_t *report)
{
    page_title(p, json_get_text(report, "title"));
    AUTO_BUF line = { 0 };
    buf_addf(&line, "Bug %lld, status %s", json_get_integer(report, "id"),
             prose(p, report, "status"));
    if (json_get_integer(report, "duplicate_of"))
        buf_addf(&line, " of bug %lld", json_get_integer(report, "duplicate_of"));
    page_paragraph(p, "%s, last seen %s.", line.data, prose(p, report, "last_seen"));
}

static char *lay_out(struct page *p, const json_t *report)
{
    add_summary(p, report);
    add_kernel(p, json_object_get(report, "case"));
    add_mismatch(p, json_object_get(report, "mismatch"));
    add_logs(p, report);
    add_culprit(p, report);
    add_versions(p, report);
    add_grounds(p, report);
    add_clues(p, report);
    if (p->markdown)
        add_files(p, report);
    page_heading(p, "Driver and machine");
    add_driver(p, json_object_get(report, "builds"));
    add_machine(p, json_object_get(report, "machine"));
    add_origin(p, report);
    return buf_take(&p->out);
}

char *layout_markdown(const json_t *report)
{
    AUTO_PAGE p = { .markdown = true, .block_limit = SIZE_MAX };
    add_title(&p, report);
    return lay_out(&p, report);
}

char *layout_terminal(const json_t *report)
{
    AUTO_PAGE p = { .block_limit = SIZE_MAX };
    add_title(&p, report);
    return lay_out(&p, report);
}

char *layout_blame(const json_t *blame)
{
    AUTO_PAGE p = { .block_limit = SIZE_MAX };
    add_culprit(&p, blame);
    add_versions(&p, blame);
    return buf_take(&p.out);
}

char *layout_issue(const json_t *report, size_t limit)
{
    for (size_t block = limit; block >= LEAST_BLOCK; block = block * 2 / 3) {
        AUTO_PAGE p = { .markdown = true, .block_limit = block };
        AUTO_FREE char *text = lay_out(&p, report);
        if (strlen(text) <= limit)
            return MOVE(text);
    }
    AUTO_PAGE p = { .markdown = true };
    add_summary(&p, report);
    add_files(&p, report);
    return buf_take(&p.out);
}
