/* Finds the header and the source, and reads the keys that concern the whole case. */
#include "case/formats/piglit.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>

#include "base/log.h"
#include "base/text.h"
#include "case/formats/format.h"
#include "case/formats/header.h"
#include "case/formats/read_launch.h"
#include "case/limits.h"
#include "case/source.h"

#define UNKNOWN_KEY 1
#define TIME_LIMIT_MAX_MS 86400000.0
#define REGEX_SIZE_MAX 20000

static int read_version(const struct reader *r, const struct entry *e, uint32_t *ret)
{
    uint64_t version;
    if (reader_number(r, e->value, e->key, 99, &version) < 0 || (version > 0 && version < 10))
        return REFUSE(r, "%s is written as 12 for OpenCL C 1.2, not '%.40s'", e->key, e->value);
    *ret = (uint32_t)version;
    return 0;
}

/* regcomp spells out every repetition, so its cost is bounded by their product. */
static double regex_size(const char *text)
{
    double size = (double)strlen(text);
    for (const char *at = text; (at = strpbrk(at, "+*{")); at++) {
        const char *bound = at + 1 + strspn(at + 1, "0123456789");
        const bool has_upper = *at == '{' && *bound == ',' && isdigit((unsigned char)bound[1]);
        size *= 2 + (*at == '{' ? (double)strtoull(has_upper ? bound + 1 : at + 1, NULL, 10) : 0);
    }
    return size;
}

static int read_regex(const struct reader *r, const struct entry *e, char **text)
{
    if (entry_text(r, e, text) < 0)
        return -EINVAL;
    if (regex_size(*text) > REGEX_SIZE_MAX)
        return REFUSE(r, "%s is too complex; use fewer repetitions", e->key);
    regex_t regex;
    if (regcomp(&regex, *text, REG_EXTENDED | REG_NOSUB) != 0)
        return REFUSE(r, "%s is not an extended regular expression", e->key);
    regfree(&regex);
    return 0;
}

/* timeout = NUMBER [ "s" | "ms" | "min" ] */
static int read_timeout(const struct reader *r, const struct entry *e, uint32_t *ret_ms)
{
    char *end;
    double ms = strtod(e->value, &end);
    end += strspn(end, BLANKS);
    AUTO_FREE char *unit = xmemdup(end, strcspn(end, BLANKS "#"));
    if (str_has_word("m min minute minutes", unit))
        ms *= 60000;
    else if (str_has_word("s sec second seconds", unit) || (!*unit && !str_ends(e->key, "_ms")))
        ms *= 1000;
    else if (*unit && !str_eq(unit, "ms"))
        ms = 0;
    if (!(ms >= 1 && ms <= TIME_LIMIT_MAX_MS))
        return REFUSE(r, "a timeout is a number of seconds, up to a day, not '%.40s'", e->value);
    *ret_ms = (uint32_t)lround(ms);
    return 0;
}

static int read_note(const struct reader *r, const struct entry *e, struct kernel_case *c)
{
    /* A note is free text, which may start with a quote by chance. */
    struct reader quiet = *r;
    quiet.error = NULL;
    char *note = NULL;
    strings_take(&c->notes, entry_text(&quiet, e, &note) < 0 ? xstrdup(e->value) : note);
    return 0;
}

/* spec_constant = ID TYPE VALUE */
static int read_constant(const struct reader *r, const struct entry *e, struct kernel_case *c)
{
    AUTO_WORDS w = { 0 };
    words_split(e->value, BLANKS "=", &w);
    uint64_t id;
    struct value_type type;
    struct spec_constant constant = { 0 };
    if (reader_number(r, words_next(&w), "a constant's id", UINT32_MAX, &id) < 0 ||
        reader_type(r, words_next(&w), &type) < 0 ||
        reader_scalar(r, words_next(&w), type.scalar, constant.bytes) < 0 || words_end(&w, r) < 0)
        return -EINVAL;
    if (type.width > 1 || c->constants.count == CASE_CONSTANTS_MAX)
        return REFUSE(r, "a case has at most %d constants, each of one number", CASE_CONSTANTS_MAX);
    constant.id = (uint32_t)id;
    constant.scalar = type.scalar;
    spec_constants_put(&c->constants, constant);
    return 0;
}

static int read_config_key(const struct reader *r, const struct entry *e, struct kernel_case *c)
{
    const struct {
        const char *key;
        int (*read)(const struct reader *r, const struct entry *e, char **text);
        char **text;
    } texts[] = {
        { "name", entry_text, &c->name },
        { "build_options", entry_text, &c->options },
        { "require_platform_extensions", entry_text, &c->platform_extensions },
        { "require_device_extensions", entry_text, &c->device_extensions },
        { "require_device_features", entry_text, &c->device_features },
        { "platform_regex", read_regex, &c->platform_regex },
        { "device_regex", read_regex, &c->device_regex },
    };
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        if (str_eq(e->key, texts[i].key))
            return texts[i].read(r, e, texts[i].text);
    if (str_eq(e->key, "clc_version_min"))
        return read_version(r, e, &c->clc_version_min);
    if (str_eq(e->key, "clc_version_max"))
        return read_version(r, e, &c->clc_version_max);
    if (str_eq(e->key, "need_image_support"))
        return reader_bool(r, e->value, e->key, &c->needs_images);
    if (str_eq(e->key, "expect_build_fail"))
        return reader_bool(r, e->value, e->key, &c->expect_build_fail);
    if (str_eq(e->key, "program_binary_file"))
        return str_ends(e->value, ".spv") ? 0 : REFUSE(r, NO_BINARIES);
    return str_eq(e->key, "program_source_file") ? 0 : UNKNOWN_KEY;
}

static int read_case_key(const struct reader *r, const struct entry *e, bool in_config,
                         struct kernel_case *c)
{
    if (is_launch_key(e, in_config) || (!in_config && str_eq(e->key, "name")))
        return 0;
    const int status = in_config || e->extension ? read_config_key(r, e, c) : UNKNOWN_KEY;
    if (status != UNKNOWN_KEY)
        return status;
    if (!e->extension)
        return REFUSE(r, "unknown key '%.40s' in [%s]", e->key, in_config ? "config" : "test");
    if (str_has_word("timeout timeout_s timeout_ms time_limit time_limit_ms deadline", e->key))
        return read_timeout(r, e, &c->time_limit_ms);
    if (str_has_word("settings setting", e->key))
        return entry_text(r, e, &c->settings);
    if (str_eq(e->key, "spec_constant"))
        return read_constant(r, e, c);
    if (str_eq(e->key, "captured"))
        return reader_bool(r, e->value, e->key, &c->captured);
    if (str_eq(e->key, "guessed"))
        return reader_bool(r, e->value, e->key, &c->guessed);
    if (str_has_word("note notes comment", e->key) || !*e->key)
        return read_note(r, e, c);
    log_warning("%s:%u: unknown key '#@ %.40s', kept as a note", r->path, r->line, e->key);
    strings_take(&c->notes, xasprintf("%s%s%s", e->key, *e->value ? ": " : "", e->value));
    return 0;
}

static int read_section(struct reader *r, const struct section *s, bool in_config,
                        struct kernel_case *c)
{
    for (size_t i = 0; i < s->n_entries; i++) {
        r->line = s->entries[i].line;
        if (read_case_key(r, &s->entries[i], in_config, c) < 0)
            return -EINVAL;
    }
    return 0;
}

static bool has_local_or_alias(const struct kernel_case *c)
{
    for (size_t i = 0; i < c->n_launches; i++)
        for (size_t j = 0; j < c->launches[i].n_args; j++)
            if (c->launches[i].args[j].kind == ARG_LOCAL ||
                c->launches[i].args[j].kind == ARG_ALIAS)
                return true;
    return false;
}

/* In a case that may need a guard, any plainly made-up extension is meant as one. */
static void drop_skip_guard(struct kernel_case *c)
{
    AUTO_WORDS w = { 0 };
    AUTO_BUF kept = { 0 };
    words_split(c->platform_extensions ? c->platform_extensions : "", BLANKS, &w);
    const bool may_need_guard = has_local_or_alias(c);
    for (const char *name; (name = words_next(&w));) {
        const bool made_up = str_starts(name, "cl_x_") || strstr(name, "clbugd");
        if (!str_has_word(PIGLIT_SKIP_GUARD " cl_x_clbugd cl_x_ours", name) &&
            !(made_up && may_need_guard))
            buf_join(&kept, " ", name);
    }
    free(c->platform_extensions);
    c->platform_extensions = kept.length > 0 ? buf_take(&kept) : NULL;
}

static int read_keys(struct reader *r, const struct header *h, struct kernel_case *c)
{
    if (read_section(r, &h->config, true, c) < 0)
        return -EINVAL;
    for (size_t i = 0; i < h->n_tests; i++)
        if (read_section(r, &h->tests[i], false, c) < 0)
            return -EINVAL;
    c->clc_version_min = MAX(c->clc_version_min, 10);

    r->line = h->config.line;
    if (c->clc_version_max > 0 && c->clc_version_max < c->clc_version_min)
        return REFUSE(r, "clc_version_max is below clc_version_min");
    if (c->expect_build_fail && h->n_tests > 0)
        return REFUSE(r, "a case with expect_build_fail cannot have a [test]");
    if (read_launches(r, h, c) < 0)
        return -EINVAL;
    drop_skip_guard(c);
    return 0;
}

/* Doxygen's comments open the same way as a header, and banners may even close the same way. */
static bool is_header(const char *begin, const char *end)
{
    AUTO_FREE char *body = xmemdup(begin + 3, (size_t)(end - begin) - 3);
    const char *first = body + strspn(body, BLANKS);
    if (str_starts(first, "[config]") || strstr(body, "\n[config]") || strstr(body, "\n[test]"))
        return true;
    return str_ends(body, "!*/") && strpbrk(body, ":[");
}

/* Formatters and forums move or drop the marks, so the first section tells it too. */
static bool is_mangled_header(const char *begin)
{
    return str_starts(begin + 2 + strspn(begin + 2, BLANKS "*!"), "[config]");
}

/* What follows the mark that opens a header, even if blanks have come before it; or NULL. */
static const char *after_mark(const char *comment)
{
    const char *mark = comment + 2 + strspn(comment + 2, BLANKS "*");
    return *mark == '!' ? mark + 1 : NULL;
}

/* The first header comment from `text` on that opens as piglit wants it, or NULL. */
static const char *find_exact_header(const char *text, const char **ret_end)
{
    if (!strstr(text, "/*!"))
        return NULL;
    for (const char *at = text; (at = source_find_comment(at, ret_end)); at = *ret_end)
        if (str_starts(at, "/*!") && is_header(at, *ret_end))
            return at;
    return NULL;
}

static const char *find_header(const char *text, const char **ret_end)
{
    const char *exact = find_exact_header(text, ret_end);
    if (exact || !strstr(text, "[config]"))
        return exact;
    for (const char *at = text; (at = source_find_comment(at, ret_end)); at = *ret_end)
        if (is_mangled_header(at) ||
            (after_mark(at) && memmem(at, (size_t)(*ret_end - at), "[config]", strlen("[config]"))))
            return at;
    return NULL;
}

/* What stands between a header's marks; NULL if it is not closed. The caller frees it. */
static char *header_lines(const char *begin, const char *end)
{
    const char *first = after_mark(begin) ?: begin + 2 + strspn(begin + 2, "*"), *last = end - 2;
    if (last <= first || !str_starts(last, "*/"))
        return NULL;
    while (last > first && strchr(BLANKS, last[-1]))
        last--;
    if (last > first && last[-1] == '!')
        return xmemdup(first, (size_t)(last - 1 - first));
    return after_mark(begin) ? NULL : xmemdup(first, (size_t)(last - first));
}

bool piglit_has_header(const char *text)
{
    const char *end;
    return find_header(text, &end) != NULL;
}

static char *source_without(const char *text, const char *begin, const char *end)
{
    struct buf source = { 0 };
    buf_add(&source, text, (size_t)(begin - text));
    for (uint32_t n = text_count_newlines(begin, (size_t)(end - begin)); n > 0; n--)
        buf_addc(&source, '\n');
    buf_adds(&source, end);
    return buf_take(&source);
}

/* Source with the header in a comment, or with none. */
static int read_source(struct reader *r, const char *text, struct kernel_case *c)
{
    const char *end = NULL, *begin = find_header(text, &end);
    c->bare = !begin;
    case_set_source(c, begin ? source_without(text, begin, end) : xstrdup(text));
    if (!begin)
        return 0;

    r->line = source_line(text, after_mark(begin) ?: begin);
    AUTO_FREE char *lines = header_lines(begin, end);
    if (!lines)
        return REFUSE(r, "the header that starts here must end with '!*/', and hold no other '*/'");
    AUTO(header_free) struct header h = { 0 };
    if (header_split(r, lines, &h) < 0)
        return -EINVAL;
    if (h.source)
        return REFUSE(r, "[program source] belongs in a .program_test file");
    const char *second = find_exact_header(end, &end);
    if (second && str_starts(end - 3, "!*/") &&
        str_starts(second + 3 + strspn(second + 3, BLANKS), "[")) {
        r->line = source_line(text, second);
        return REFUSE(r, "a second header; put all sections in the first");
    }
    return read_keys(r, &h, c);
}

static const struct entry *program_file(const struct header *h)
{
    return section_entry(&h->config, "program_source_file")
               ?: section_entry(&h->config, "program_binary_file");
}

/* All header, and the source in a section or another file. */
static int read_program_test(struct reader *r, const char *text, struct kernel_case *c)
{
    AUTO(header_free) struct header h = { 0 };
    r->line = 1;
    if (header_split(r, text, &h) < 0 || read_keys(r, &h, c) < 0)
        return -EINVAL;
    const struct entry *file = program_file(&h);
    r->line = file ? file->line : h.config.line;
    if (!file == !h.source)
        return REFUSE(r, "give either program_source_file or a [program source] section");
    if (file)
        return reader_load_source(r, file->value, c);
    case_set_source(c, MOVE(h.source));
    return 0;
}

static char *source_file(const char *text)
{
    AUTO(header_free) struct header h = { 0 };
    header_split(&(struct reader){ .path = "" }, text, &h);
    const struct entry *file = program_file(&h);
    return file ? xstrdup(file->value) : NULL;
}

const struct format format_piglit = { .suffixes = ".cl", .read = read_source };
const struct format format_program_test = { .suffixes = ".program_test",
                                            .read = read_program_test,
                                            .source_file = source_file };
