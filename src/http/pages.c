#include "http/pages.h"

#include "base/file.h"
#include "base/paths.h"

#define INDEX "index.html"

enum { FILE_LIMIT = 1 << 20 };

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        { ".html", "text/html; charset=utf-8" },
        { ".css", "text/css; charset=utf-8" },
        { ".js", "text/javascript; charset=utf-8" },
        { ".svg", "image/svg+xml" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(types); i++)
        if (str_ends(name, types[i][0]))
            return types[i][1];
    return NULL;
}

int pages_load(struct pages *ret, struct error *error)
{
    AUTO(pages_clear) struct pages pages = { 0 };
    AUTO_FREE char *dir = NULL;
    AUTO_STRINGS paths = { 0 };
    int r = paths_data("web", &dir, error);
    if (r >= 0)
        r = dir_list(dir, &paths, error);
    for (size_t i = 0; r >= 0 && i < paths.count; i++) {
        if (!type_of(paths.items[i]))
            continue;
        AUTO_BUF text = { 0 };
        r = file_read(paths.items[i], FILE_LIMIT, &text, error);
        strings_add(&pages.names, path_base(paths.items[i]));
        strings_add(&pages.texts, buf_text(&text));
    }
    if (r < 0)
        return r;
    if (!strings_has(&pages.names, INDEX))
        return FAIL(error, ENOENT, INDEX " is missing from %s: install clbugd again", dir);
    *ret = pages;
    pages = (struct pages){ 0 };
    return 0;
}

void pages_clear(struct pages *pages)
{
    strings_free(&pages->names);
    strings_free(&pages->texts);
}

static bool answer_with(const struct pages *pages, const char *name, struct reply *reply)
{
    for (size_t i = 0; i < pages->names.count; i++) {
        if (str_eq(pages->names.items[i], name)) {
            reply_text(reply, type_of(name), xstrdup(pages->texts.items[i]));
            return true;
        }
    }
    return false;
}

/* As in the table of web/main.js. A slash at the end means nothing. */
static bool is_page(const char *path)
{
    static const char *const patterns[] = { "/",        "/bugs",     "/bugs/#", "/cases/#",
                                            "/compare", "/culprits", "/grid" };
    AUTO_FREE char *bare = xmemdup(path, strlen(path) - (path[0] && str_ends(path + 1, "/")));
    int64_t id;
    for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
        if (request_path_matches(bare, patterns[i], &id))
            return true;
    return false;
}

void pages_answer(const struct pages *pages, const char *path, struct reply *reply)
{
    if (path[0] == '/' && answer_with(pages, path + 1, reply))
        return;
    answer_with(pages, INDEX, reply);
    if (!is_page(path))
        reply->status = 404;
}
