#include "report/files.h"

#include "base/file.h"
#include "report/layout.h"
#include "report/report.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

static int write_markdown(const struct bug *bug, char **ret, struct error *error)
{
    json_auto_t *report = NULL;
    const int r = report_make(bug, &report, error);
    if (r < 0)
        return r;
    *ret = layout_markdown(report);
    return 0;
}

static int write_json(const struct bug *bug, char **ret, struct error *error)
{
    json_auto_t *report = NULL;
    AUTO_BUF text = { 0 };
    const int r = report_make(bug, &report, error);
    if (r < 0)
        return r;
    if (!json_write(&text, report, JSON_INDENT(2)))
        return FAIL(error, EIO, "cannot write the report as JSON");
    buf_addc(&text, '\n');
    *ret = buf_take(&text);
    return 0;
}

const struct report_file report_files[N_REPORT_FILES] = {
    { REPORT_CASE_STEM, PLAIN_TEXT, report_case },
    { "repro.c", PLAIN_TEXT, report_reproducer },
    { "report.md", PLAIN_TEXT, write_markdown },
    { "report.json", "application/json", write_json },
};

char *report_case_path(const char *folder, const struct language *language)
{
    AUTO_FREE char *name = xasprintf(REPORT_CASE_STEM "%s", language->suffix);
    return path_join(folder, name);
}

int report_files_write(const char *folder, const struct bug *bug, struct strings *paths,
                       struct error *error)
{
    const struct language *language = NULL;
    int r = report_language(bug, &language, error);
    for (size_t i = 0; r >= 0 && i < N_REPORT_FILES; i++) {
        AUTO_FREE char *text = NULL;
        AUTO_FREE char *path =
            i == 0 ? report_case_path(folder, language) : path_join(folder, report_files[i].name);
        r = report_files[i].write(bug, &text, error);
        if (r >= 0)
            r = file_write(path, text, strlen(text), error);
        strings_take(paths, MOVE(path));
    }
    return r;
}

const struct report_file *report_file_named(const char *name)
{
    for (size_t i = 0; i < N_REPORT_FILES; i++)
        if (str_eq(report_files[i].name, name))
            return &report_files[i];
    return str_starts(name, REPORT_CASE_STEM ".") ? report_files : NULL;
}
