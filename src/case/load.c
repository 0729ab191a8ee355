/* Picks the reader for a file, then makes the case stand alone and holds it to the limits. */
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "case/dialect.h"
#include "case/formats/format.h"
#include "case/host.h"
#include "case/include.h"
#include "case/limits.h"
#include "case/paste.h"
#include "case/source.h"

/* A reader for messages about that line of the case's source. */
static struct reader place_in_source(const struct reader *r, const struct kernel_case *c,
                                     uint32_t line)
{
    struct reader place = *r;
    const char *file;
    place.line = case_locate(c, line, &file);
    place.path = file ? file : r->path;
    return place;
}

static int check_size(const struct reader *r, const struct kernel_case *c)
{
    if (strlen(c->source) <= CASE_SOURCE_MAX)
        return 0;
    const struct reader place =
        place_in_source(r, c, source_line(c->source, c->source + CASE_SOURCE_MAX));
    return REFUSE(&place, "the source is larger than the limit of %zu MiB", CASE_SOURCE_MAX / MIB);
}

static int check_nesting(const struct reader *r, const struct kernel_case *c,
                         const struct tokens *t)
{
    uint32_t depth = 0;
    for (const struct token *token = t->items; token->kind != TOKEN_END; token++) {
        const char first = t->text[token->begin];
        depth -= depth > 0 && strchr(")]}", first);
        if (strchr("([{", first) && ++depth > CASE_BRACKET_DEPTH_MAX) {
            const struct reader place = place_in_source(r, c, token->line);
            return REFUSE(&place, "brackets nest deeper than the limit of %d",
                          CASE_BRACKET_DEPTH_MAX);
        }
    }
    return 0;
}

static int check_line_breaks(const struct reader *r, const struct kernel_case *c)
{
    AUTO_TOKENS t;
    tokens_lex(c->source, &t);
    uint32_t line;
    const char *swallower = c->expect_build_fail ? NULL : paste_find_swallower(&t, &line);
    if (!swallower)
        return 0;
    const struct reader place = place_in_source(r, c, line);
    return REFUSE(&place,
                  "%s swallows the code after it on this line; if a paste has lost its line "
                  "breaks, put them back",
                  swallower);
}

static int check_source(const struct reader *r, const struct kernel_case *c)
{
    AUTO_TOKENS t;
    tokens_lex(c->source, &t);
    uint32_t at = 0;
    const char *language = c->expect_build_fail ? NULL : dialect_detect(&t, c->options, &at);
    if (!language)
        return check_nesting(r, c, &t);
    const struct reader place = place_in_source(r, c, t.items[at].line);
    return REFUSE(&place, "this is %s source, not OpenCL C; port the kernel first", language);
}

/* NAME.stdout, beside NAME.cl. */
static int read_stdout_file(const struct reader *r, struct kernel_case *c)
{
    AUTO_FREE char *path =
        xasprintf("%.*s.stdout", (int)(format_suffix(r->path) - r->path), r->path);
    if (c->n_launches == 0 || access(path, F_OK) < 0)
        return 0;
    struct launch *l = &c->launches[0];
    if (c->n_launches > 1)
        log_warning("%s: not used, as the case has several launches; write '#@ expect_stdout:'",
                    path);
    if (c->n_launches > 1 || l->printed == OUTPUT_EXPECTED)
        return 0;
    l->printed = OUTPUT_EXPECTED;
    strings_add(&c->files, path);
    return text_read(path, CASE_SOURCE_MAX, &l->expected_stdout, r->error);
}

int case_load_with(const char *path, const char *options, struct kernel_case **ret,
                   struct error *error)
{
    struct reader reader = { .path = path, .error = error };
    const struct format *format = format_of(path, NULL);
    if (format && format->refusal)
        return REFUSE(&reader, "%s", format->refusal);
    if (host_refuse_binary(&reader) < 0)
        return -EINVAL;
    AUTO_FREE char *text = NULL;
    const int r = text_read(path, CASE_FILE_MAX, &text, error);
    if (r < 0)
        return r;
    if (!text[strspn(text, BLANKS)])
        return REFUSE(&reader, "the file is empty");

    /* A file that the user names is source, whatever its suffix. */
    format = format_of(path, text) ?: &format_piglit;
    AUTO_CASE *c = case_new(path_base(path));
    reader.files = &c->files;
    if (format->read(&reader, text, c) < 0 || check_size(&reader, c) < 0)
        return -EINVAL;
    if (c->bare && host_refuse_source(&reader, text) < 0)
        return -EINVAL;
    case_add_options(c, options);
    if (check_line_breaks(&reader, c) < 0 || case_copy_includes(c, path, error) < 0 ||
        check_size(&reader, c) < 0 || check_source(&reader, c) < 0)
        return -EINVAL;
    if ((format->finish && format->finish(&reader, text, c) < 0) ||
        read_stdout_file(&reader, c) < 0)
        return -EINVAL;
    case_clean_names(c);
    *ret = MOVE(c);
    return 0;
}

int case_load(const char *path, struct kernel_case **ret, struct error *error)
{
    return case_load_with(path, NULL, ret, error);
}

static bool is_below(const char *file, const char *place)
{
    AUTO_FREE char *folder = dir_exists(place) ? xstrdup(place) : path_dir(place);
    AUTO_FREE char *top = realpath(folder, NULL);
    AUTO_FREE char *real = realpath(file, NULL);
    return top && real && str_starts(real, top) && real[strlen(top)] == '/';
}

bool case_is_within(const struct kernel_case *c, const struct strings *places)
{
    bool within = !c->includes_by_macro;
    for (size_t i = 0; within && i < c->files.count; i++) {
        within = false;
        for (size_t k = 0; k < places->count; k++)
            within |= is_below(c->files.items[i], places->items[k]);
    }
    return within;
}

int case_parse(const char *text, const char *name, struct kernel_case **ret, struct error *error)
{
    struct reader reader = { .path = name, .error = error };
    AUTO_CASE *c = case_new(path_base(name));
    const int r = format_piglit.read(&reader, text, c);
    if (r < 0)
        return r;
    *ret = MOVE(c);
    return 0;
}
