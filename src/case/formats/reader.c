/* Small readers, each of which words its own refusal. */
#include "case/formats/reader.h"

#include <fcntl.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "case/limits.h"
#include "lang/spirv/tools.h"

void reader_complain(const struct reader *r, const char *format, ...)
{
    AUTO_BUF cause = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&cause, format, args);
    va_end(args);
    error_set(r->error, "%s:%u: %s", r->path, MAX(r->line, 1), buf_text(&cause));
}

int reader_check_size(const struct reader *r, const struct data *d)
{
    if (d->count == 0)
        return REFUSE(r, "an argument cannot have a size of 0");
    if (d->count > CASE_BUFFER_MAX / value_type_size(d->type))
        return REFUSE(r, "the argument is larger than the limit of %zu MiB", CASE_BUFFER_MAX / MIB);
    return 0;
}

int reader_charge(struct reader *r, size_t size)
{
    if (size > CASE_DATA_MAX - r->data_bytes)
        return REFUSE(r, "the arguments together are larger than the limit of %zu MiB",
                      CASE_DATA_MAX / MIB);
    r->data_bytes += size;
    return 0;
}

int reader_allot(struct reader *r, struct data *d)
{
    if (reader_check_size(r, d) < 0 || reader_charge(r, data_size(d)) < 0)
        return -EINVAL;
    free(d->bytes);
    d->bytes = xcalloc(data_size(d), 1);
    return 0;
}

/* The path of a file that the case names. The caller frees it. */
static int resolve(const struct reader *r, const char *name, char **ret)
{
    if (!r->files)
        return REFUSE(r, "this case must stand alone, but it names the file '%s'", name);
    AUTO_FREE char *dir = path_dir(r->path);
    AUTO_FREE char *path = *name == '/' || str_eq(dir, ".") ? xstrdup(name) : path_join(dir, name);
    struct stat st;
    if (stat(path, &st) < 0)
        return REFUSE(r, "cannot open %s: %s", path, strerror(errno));
    if (!S_ISREG(st.st_mode))
        return REFUSE(r, "%s is not a regular file", path);
    strings_add(r->files, path);
    *ret = MOVE(path);
    return 0;
}

static bool is_module(const char *path)
{
    struct stat st;
    AUTO(fd_close)
    int fd = stat(path, &st) == 0 && S_ISREG(st.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    uint32_t first;
    return fd >= 0 && read(fd, &first, sizeof first) == sizeof first &&
           spirv_is_binary(&first, sizeof first);
}

int reader_read_text(const char *path, size_t limit, char **ret, struct error *error)
{
    if (!is_module(path))
        return text_read(path, limit, ret, error);
    AUTO_BUF binary = { 0 };
    AUTO_BUF text = { 0 };
    struct error cause;
    int r = file_read(path, CASE_SOURCE_MAX, &binary, error);
    if (r < 0)
        return r;
    r = spirv_disassemble(&binary, &text, &cause);
    if (r != 0)
        return FAIL(error, EINVAL, "%s: %s: %s", path,
                    r < 0 ? "cannot read SPIR-V"
                          : "the SPIR-V module is truncated, damaged, or too new for SPIRV-Tools",
                    cause.message);
    *ret = buf_take(&text);
    return 0;
}

int reader_load_source(const struct reader *r, const char *name, struct kernel_case *c)
{
    AUTO_FREE char *path = NULL;
    if (resolve(r, name, &path) < 0)
        return -EINVAL;
    char *source;
    struct error cause;
    if (reader_read_text(path, CASE_SOURCE_MAX, &source, &cause) < 0)
        return REFUSE(r, "%s", cause.message);
    case_set_source(c, source);
    if (!source[strspn(source, BLANKS)])
        return REFUSE(r, "%s is empty", path);
    *PUSH(c->spans, c->n_spans) = (struct source_span){ 1, 1, MOVE(path) };
    return 0;
}

int reader_load_data(struct reader *r, const char *name, struct data *d)
{
    AUTO_FREE char *path = NULL;
    if (resolve(r, name, &path) < 0)
        return -EINVAL;
    AUTO_BUF bytes = { 0 };
    struct error cause;
    if (file_read(path, CASE_BUFFER_MAX, &bytes, &cause) < 0)
        return REFUSE(r, "%s", cause.message);
    if (d->count == 0)
        d->count = bytes.length / value_type_size(d->type);
    if (reader_check_size(r, d) < 0 || reader_charge(r, d->bytes ? 0 : bytes.length) < 0)
        return -EINVAL;
    if (bytes.length != data_size(d))
        return REFUSE(r, "%s has %zu bytes, but the argument has %zu", path, bytes.length,
                      data_size(d));
    free(d->bytes);
    d->bytes = (uint8_t *)buf_take(&bytes);
    return 0;
}

int reader_number(const struct reader *r, const char *word, const char *what, uint64_t max,
                  uint64_t *ret)
{
    if (!word)
        return REFUSE(r, "%s is missing", what);
    uint64_t value = 0;
    const int status = scalar_parse(SCALAR_ULONG, word, (uint8_t *)&value);
    if (status == -EINVAL)
        return REFUSE(r, "%s must be a whole number, not '%.40s'", what, word);
    if (status < 0 || value > max)
        return REFUSE(r, "%s is %.40s, above the limit of %" PRIu64, what, word, max);
    *ret = value;
    return 0;
}

int reader_index(const struct reader *r, const char *word, uint32_t *ret)
{
    uint64_t index;
    if (reader_number(r, word, "the argument's index", CASE_ARGS_MAX - 1, &index) < 0)
        return -EINVAL;
    *ret = (uint32_t)index;
    return 0;
}

int reader_bool(const struct reader *r, const char *word, const char *what, bool *ret)
{
    if (!word || !str_has_word("1 true TRUE True 0 false FALSE False", word))
        return REFUSE(r, "%s must be true or false, not '%.40s'", what, word ? word : "");
    *ret = strchr("1tT", *word) != NULL;
    return 0;
}

int reader_scalar(const struct reader *r, const char *word, enum scalar s, uint8_t *ret_bytes)
{
    if (!word)
        return REFUSE(r, "a value of type %s is missing", scalar_name(s));
    if (scalar_parse(s, word, ret_bytes) < 0)
        return REFUSE(r, "'%.40s' is not a value of type %s%s", word, scalar_name(s),
                      strchr(word, ',') ? ": separate values by blanks, and write 1.5, not 1,5"
                                        : "");
    return 0;
}

int reader_type(const struct reader *r, const char *word, struct value_type *ret)
{
    if (!word)
        return REFUSE(r, "the type is missing");
    if (value_type_parse(word, ret) < 0)
        return REFUSE(r, "'%.40s' is not a type such as int, uchar16 or float4", word);
    return 0;
}

void words_split(const char *text, const char *separators, struct words *ret)
{
    *ret = (struct words){ .text = xstrdup(text) };
    char *rest = NULL;
    for (const char *word = strtok_r(ret->text, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        *PUSH(ret->items, ret->count) = word;
}

void words_free(struct words *w)
{
    free(w->text);
    free(w->items);
    *w = (struct words){ 0 };
}

const char *words_peek(const struct words *w)
{
    return w->at < w->count ? w->items[w->at] : NULL;
}

const char *words_next(struct words *w)
{
    return w->at < w->count ? w->items[w->at++] : NULL;
}

bool words_accept(struct words *w, const char *word)
{
    const bool found = w->at < w->count && strcasecmp(w->items[w->at], word) == 0;
    w->at += found;
    return found;
}

int words_end(const struct words *w, const struct reader *r)
{
    return w->at < w->count ? REFUSE(r, "unexpected '%.40s'", w->items[w->at]) : 0;
}
