/*
 * arg  = ( NAME | INDEX ) "=" ( [ TYPE ] [ "[" COUNT "]" ] [ VALUE... | "@" FILE ] | "null"
 *                             | what follows the index in an arg_in )
 *
 * The parameter's own type is the default, so a struct takes a value for each of its fields.
 */
#include "guess/override.h"

#include <inttypes.h>
#include <unistd.h>

#include "case/formats/read_arg.h"
#include "case/limits.h"
#include "case/source.h"
#include "guess/parameter.h"

#define SEPARATORS BLANKS ",:={}"

int extent_parse(const char *text, struct extent *ret, struct error *error)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, text, BLANKS ",x");
    /* As in a header, unused dimensions may be written as 0. */
    size_t count = words.count;
    while (count > 1 && str_eq(words.items[count - 1], "0"))
        count--;
    struct extent e = { (uint32_t)count, { 1, 1, 1 } };
    bool good = count >= 1 && words.count <= 3;
    uint64_t items = 1;
    for (size_t d = 0; good && d < count; d++)
        good = str_to_u64(words.items[d], UINT32_MAX, &e.sizes[d]) == 0 && e.sizes[d] > 0 &&
               !__builtin_mul_overflow(items, e.sizes[d], &items);
    if (!good)
        return FAIL(error, EINVAL, "'%s' is not one to three sizes above 0, such as 64 or 8,8",
                    text);
    *ret = e;
    return 0;
}

void extent_write(uint32_t dimensions, const uint64_t sizes[3], struct buf *out)
{
    for (uint32_t d = 0; d < dimensions; d++)
        buf_addf(out, "%s%" PRIu64, d ? "," : "", sizes[d]);
}

bool overrides_change_launch(const struct overrides *o)
{
    return o->global.dimensions > 0 || o->local.dimensions > 0 || o->args->count > 0;
}

void overrides_set_geometry(const struct overrides *o, struct launch *l)
{
    const bool global = o->global.dimensions > 0, local = o->local.dimensions > 0;
    l->dimensions = MAX(global ? o->global.dimensions : l->dimensions, o->local.dimensions);
    l->has_local |= local;
    for (size_t d = 0; (global || local) && d < 3; d++) {
        if (local)
            l->local[d] = o->local.sizes[d];
        if (global)
            l->global[d] = o->global.sizes[d];
        else
            l->global[d] = (l->global[d] + l->local[d] - 1) / l->local[d] * l->local[d];
        l->local[d] = local ? l->local[d] : MIN(l->local[d], l->global[d]);
        while (!local && l->global[d] % l->local[d] != 0)
            l->local[d]--;
    }
}

bool override_names(const char *text, const struct node *kernel, uint32_t index)
{
    AUTO_FREE char *key = xmemdup(text, source_word_length(text));
    const struct node *parameter = kernel_parameter(kernel, index);
    uint64_t number;
    if (!parameter || !*key)
        return false;
    return str_to_u64(key, UINT32_MAX, &number) == 0 ? number == index
                                                     : str_eq(key, parameter->name);
}

bool overrides_give_arg(const struct overrides *o, const struct node *kernel, uint32_t index)
{
    for (size_t i = 0; i < o->args->count; i++)
        if (override_names(o->args->items[i], kernel, index))
            return true;
    return false;
}

struct spelling {
    struct reader *reader;
    struct element element;
    uint64_t count; /* of elements; 0 if it is not given */
    const char *rest;
};

static void spelling_clear(struct spelling *s)
{
    element_free(&s->element);
}

static int read_shape(struct spelling *s)
{
    const char *at = s->rest;
    AUTO_FREE char *word = xmemdup(at, source_word_length(at));
    struct value_type type;
    if (value_type_parse(word, &type) == 0 && strchr(SEPARATORS "[@", at[strlen(word)])) {
        element_free(&s->element);
        element_of_type(type, &s->element);
        at += strlen(word);
    }
    if (*at == '[') {
        AUTO_FREE char *number = xmemdup(at + 1, strcspn(at + 1, "]"));
        if (!strchr(at, ']') ||
            str_to_u64(number, CASE_BUFFER_MAX / s->element.size, &s->count) < 0 || s->count == 0)
            return REFUSE(s->reader, "'[%.40s]' is not a number of elements from 1 to %zu", number,
                          CASE_BUFFER_MAX / s->element.size);
        at = strchr(at, ']') + 1;
    }
    s->rest = at + strspn(at, SEPARATORS);
    return 0;
}

static int read_file(const struct spelling *s, const char *path, struct arg *a)
{
    const struct element *e = &s->element;
    const size_t count = a->kind == ARG_VALUE ? 1 : s->count;
    free(a->in.bytes);
    a->in = (struct data){ e->type, count * e->size / value_type_size(e->type), NULL };
    const int r = reader_load_data(s->reader, path, &a->in);
    a->size = data_size(&a->in);
    return r;
}

/* Makes the first `period` bytes repeat over the argument. */
static void repeat_bytes(struct arg *a, size_t period)
{
    for (size_t i = period; i < a->size; i++)
        a->in.bytes[i] = a->in.bytes[i - period];
}

/* A count alone keeps the contents that there are, and repeats them. */
static void resize(const struct spelling *s, struct arg *a)
{
    AUTO_FREE uint8_t *old = MOVE(a->in.bytes);
    const size_t old_size = old ? a->size : 0;
    arg_allot(a, &s->element, s->count);
    if (old_size > 0) {
        memcpy(a->in.bytes, old, MIN(old_size, a->size));
        repeat_bytes(a, old_size);
    }
}

/* One value fills all; more make a buffer of their own length, unless a count is given. */
static int read_values(const struct spelling *s, struct arg *a)
{
    const struct element *e = &s->element;
    AUTO_WORDS w = { 0 };
    words_split(s->rest, SEPARATORS, &w);
    const size_t each = MAX(e->n_members, 1), whole = MAX(w.count / each, 1);
    const size_t count = s->count                                ? s->count
                         : w.count == 1 && a->kind == ARG_BUFFER ? MAX(a->size / e->size, 1)
                                                                 : whole;
    if (w.count == 0 || (w.count > 1 && w.count % each != 0) || whole > count ||
        (a->kind == ARG_VALUE && count > 1) || count > CASE_BUFFER_MAX / e->size)
        return REFUSE(s->reader, "%zu values do not fit; each element takes %zu", w.count, each);
    arg_allot(a, e, count);
    for (size_t i = 0; i < whole * e->n_members; i++) {
        const struct member *m = &e->members[i % each];
        if (reader_scalar(s->reader, w.items[i % w.count], m->scalar,
                          a->in.bytes + i / each * e->size + m->offset) < 0)
            return -EINVAL;
    }
    repeat_bytes(a, whole * e->size);
    return 0;
}

static int read_local(const struct spelling *s, struct arg *a)
{
    const char *word = s->rest + (str_starts(s->rest, "local") ? strlen("local") : 0);
    uint64_t size = s->count * s->element.size;
    if (size == 0 &&
        (str_to_u64(word + strspn(word, SEPARATORS), CASE_BUFFER_MAX, &size) < 0 || size == 0))
        return REFUSE(s->reader, "local memory takes a number of bytes, or [COUNT] elements");
    *a = (struct arg){ .index = a->index, .kind = ARG_LOCAL, .size = size };
    return 0;
}

static int read_contents(struct spelling *s, struct arg *a)
{
    if (a->kind == ARG_IMAGE || a->kind == ARG_SAMPLER)
        return REFUSE(s->reader, "spell it as in a header, from the word '%s' on",
                      a->kind == ARG_IMAGE ? "image" : "sampler");
    if (read_shape(s) < 0)
        return -EINVAL;
    if (a->kind == ARG_LOCAL)
        return read_local(s, a);
    if (*s->rest == '@')
        return read_file(s, s->rest + 1, a);
    if (strpbrk(s->rest, "./") && access(s->rest, F_OK) == 0)
        return read_file(s, s->rest, a);
    if (a->kind == ARG_BUFFER && str_has_word("null NULL", s->rest)) {
        free(a->in.bytes);
        *a = (struct arg){ .index = a->index, .kind = ARG_NULL };
    } else if (a->kind == ARG_BUFFER && s->count > 0 && !*s->rest) {
        resize(s, a);
    } else {
        return read_values(s, a);
    }
    return 0;
}

static int read_header_spelling(struct reader *r, const char *text, struct arg *a)
{
    AUTO(launch_clear) struct launch holder = { 0 };
    AUTO_FREE char *line = xasprintf("%u %s", a->index, text);
    if (read_arg_in(r, line, &holder) < 0)
        return -EINVAL;
    if (holder.args[0].kind != a->kind && holder.args[0].kind != ARG_NULL)
        return REFUSE(r, "the parameter is of another kind");
    arg_clear(a);
    arg_copy(a, &holder.args[0]);
    return 0;
}

static int read_override(struct reader *r, const char *text, const struct node *parameter,
                         struct arg *a)
{
    if (str_starts(text, "buffer ") || str_starts(text, "image ") || str_starts(text, "sampler "))
        return read_header_spelling(r, text, a);
    AUTO(spelling_clear) struct spelling s = { .reader = r, .rest = text };
    if (element_of_parameter(parameter, &s.element) < 0)
        return REFUSE(r, "the parameter's type is too large");
    const size_t needed = s.element.size;
    if (read_contents(&s, a) < 0)
        return -EINVAL;
    if (a->kind == ARG_VALUE && a->size != needed)
        return REFUSE(r, "that is %zu bytes, but the parameter has %zu", a->size, needed);
    return 0;
}

static int set_arg(const char *text, const struct node *parameter, uint32_t index, struct launch *l,
                   struct error *error)
{
    const struct arg *old = launch_arg(l, index);
    AUTO(arg_clear) struct arg a = { .index = index, .kind = parameter_kind(parameter) };
    if (old && old->kind == ARG_BUFFER) {
        a.size = old->size;
        a.in.bytes = old->in.bytes ? xmemdup(old->in.bytes, old->size) : NULL;
    }
    struct error cause;
    AUTO_STRINGS files = { 0 };
    struct reader r = { .path = "", .files = &files, .error = &cause };
    const char *value = text + source_word_length(text);
    if (read_override(&r, value + strspn(value, BLANKS "=:"), parameter, &a) < 0)
        return FAIL(error, EINVAL, "--arg %.60s:%s", text, strchr(cause.message, ' '));
    for (const struct arg *b = l->args; b && b < l->args + l->n_args; b++)
        if (b->kind == ARG_ALIAS && b->alias_index == index && b->alias_offset + b->size > a.size)
            return FAIL(error, EINVAL, "--arg %.60s: too small for its alias, argument %u", text,
                        b->index);
    if (parameter_is_writable(parameter))
        arg_compare(&a);
    arg_copy(launch_put_arg(l, index), &a);
    return 0;
}

int overrides_set_args(const struct overrides *o, const struct node *kernel, struct launch *l,
                       struct error *error)
{
    const struct node *parameter;
    for (size_t k = 0; k < o->args->count; k++)
        for (uint32_t i = 0; (parameter = kernel_parameter(kernel, i)); i++)
            if (override_names(o->args->items[k], kernel, i) &&
                set_arg(o->args->items[k], parameter, i, l, error) < 0)
                return -EINVAL;
    return 0;
}
