/* Picks the reader for a file, then makes the case stand alone and holds it to the limits. */
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/text.h"
#include "case/formats/format.h"
#include "case/host.h"
#include "case/limits.h"
#include "case/load_source.h"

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
    const int r = reader_read_text(path, CASE_FILE_MAX, &text, error);
    if (r < 0)
        return r;
    if (!text[strspn(text, BLANKS)])
        return REFUSE(&reader, "the file is empty");

    /* A file that the user names is source, whatever its suffix. */
    format = format_of(path, text) ?: &format_piglit;
    AUTO_CASE *c = case_new(path_base(path));
    reader.files = &c->files;
    if (format->read(&reader, text, c) < 0 || source_check_size(&reader, c) < 0)
        return -EINVAL;
    /* A header may name a file in any language. */
    if (c->language == &language_opencl_c)
        c->language = language_of_source(c->source);
    case_add_options(c, options);
    if (c->language->load(&reader, text, c) < 0 ||
        (format->finish && format->finish(&reader, text, c) < 0) ||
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
    const int r = (format_assembly.recognises(text) ? &format_assembly : &format_piglit)
                      ->read(&reader, text, c);
    if (r < 0)
        return r;
    *ret = MOVE(c);
    return 0;
}
