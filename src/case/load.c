/* Picks the reader for a file, then makes the case stand alone and holds it to the limits. */
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "case/dialect.h"
#include "case/format.h"
#include "case/formats/clsmith.h"
#include "case/formats/piglit.h"
#include "case/formats/sim.h"
#include "case/include.h"
#include "case/limits.h"
#include "case/source.h"

/* A reader for messages about that place in `text`, which has the lines of the case's source. */
static struct reader place_in_source(const struct reader *r, const struct kernel_case *c,
                                     const char *text, const char *at)
{
    struct reader place = *r;
    const char *file;
    place.line = case_locate(c, source_line(text, at), &file);
    place.path = file ? file : r->path;
    return place;
}

static int check_size(const struct reader *r, const struct kernel_case *c)
{
    if (strlen(c->source) <= CASE_SOURCE_MAX)
        return 0;
    const struct reader place = place_in_source(r, c, c->source, c->source + CASE_SOURCE_MAX);
    return REFUSE(&place, "the source is larger than the limit of %zu MiB", CASE_SOURCE_MAX / MIB);
}

static int check_nesting(const struct reader *r, const struct kernel_case *c, const char *mask)
{
    uint32_t depth = 0;
    for (const char *at = mask; (at = strpbrk(at, "([{}])")); at++) {
        if (!strchr("([{", *at)) {
            depth -= depth > 0;
        } else if (++depth > CASE_BRACKET_DEPTH_MAX) {
            const struct reader place = place_in_source(r, c, mask, at);
            return REFUSE(&place, "brackets nest deeper than the limit of %d",
                          CASE_BRACKET_DEPTH_MAX);
        }
    }
    return 0;
}

static int check_source(const struct reader *r, const struct kernel_case *c)
{
    AUTO_FREE char *mask = source_mask(c->source);
    const char *at = NULL;
    const char *language = c->expect_build_fail ? NULL : dialect_detect(mask, c->options, &at);
    if (!language)
        return check_nesting(r, c, mask);
    const struct reader place = place_in_source(r, c, mask, at);
    return REFUSE(&place, "this is %s source, not OpenCL C; port the kernel first", language);
}

/* NAME.stdout, beside NAME.cl. */
static int read_stdout_file(const struct reader *r, struct kernel_case *c)
{
    AUTO_FREE char *path =
        xasprintf("%.*s.stdout", (int)(case_suffix_of(r->path) - r->path), r->path);
    if (c->n_launches == 0 || access(path, F_OK) < 0)
        return 0;
    struct launch *l = &c->launches[0];
    if (c->n_launches > 1)
        log_warning("%s: not used, as the case has several launches; write '#@ expect_stdout:'",
                    path);
    if (c->n_launches > 1 || l->printed == OUTPUT_EXPECTED)
        return 0;
    l->printed = OUTPUT_EXPECTED;
    return text_read(path, CASE_SOURCE_MAX, &l->expected_stdout, r->error);
}

static int read_file(struct reader *r, const char *text, struct kernel_case *c)
{
    if (!text[strspn(text, BLANKS)])
        return REFUSE(r, "the file is empty");
    const enum case_format format = case_format_of(r->path);
    if (format == FORMAT_PROGRAM_TEST)
        return piglit_read_program_test(r, text, c);
    if (format == FORMAT_SIM)
        return sim_read_source(r, text, c);
    if (piglit_read_source(r, text, c) < 0)
        return -EINVAL;
    return c->bare ? clsmith_read_launch(r, c) : 0;
}

int case_load_with(const char *path, const char *options, struct kernel_case **ret,
                   struct error *error)
{
    struct reader reader = { .path = path, .opens_files = true, .error = error };
    if (case_format_of(path) == FORMAT_BINARY)
        return REFUSE(&reader, NO_BINARIES);
    AUTO_FREE char *text = NULL;
    const int r = text_read(path, CASE_FILE_MAX, &text, error);
    if (r < 0)
        return r;

    AUTO_CASE *c = case_new(path_base(path));
    if (read_file(&reader, text, c) < 0 || check_size(&reader, c) < 0)
        return -EINVAL;
    case_add_options(c, options);
    if (case_copy_includes(c, path, error) < 0 || check_size(&reader, c) < 0 ||
        check_source(&reader, c) < 0)
        return -EINVAL;
    if (case_format_of(path) == FORMAT_SIM && sim_read_launch(&reader, text, c) < 0)
        return -EINVAL;
    if (read_stdout_file(&reader, c) < 0)
        return -EINVAL;
    *ret = MOVE(c);
    return 0;
}

int case_load(const char *path, struct kernel_case **ret, struct error *error)
{
    return case_load_with(path, NULL, ret, error);
}

int case_parse(const char *text, const char *name, struct kernel_case **ret, struct error *error)
{
    struct reader reader = { .path = name, .error = error };
    AUTO_CASE *c = case_new(path_base(name));
    const int r = piglit_read_source(&reader, text, c);
    if (r < 0)
        return r;
    *ret = MOVE(c);
    return 0;
}
