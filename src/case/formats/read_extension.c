/*
 * Nobody else defines these lines, so people will spell them from memory: words that only label
 * the numbers, as in "arg 2 size=64 bytes", are skipped.
 */
#include "case/formats/read_extension.h"

#include "case/formats/quote.h"
#include "case/formats/read_arg.h"
#include "case/limits.h"

#define LABELS \
    "arg args argument arguments index buffer size bytes of to is as at and offset abs absolute"

static void split_labelled(const char *value, struct words *ret)
{
    AUTO_FREE char *text = xmemdup(value, strcspn(value, "#"));
    words_split(text, BLANKS ",;:=[]{}", ret);
    size_t kept = 0;
    for (size_t i = 0; i < ret->count; i++)
        if (!str_has_word(LABELS, ret->items[i]))
            ret->items[kept++] = ret->items[i];
    ret->count = kept;
}

/* The buffer or image that the next word names; NULL after a refusal. */
static struct arg *take_memory(const struct reader *r, struct words *w, const struct launch *l)
{
    uint32_t index;
    if (reader_index(r, words_next(w), &index) < 0)
        return NULL;
    struct arg *a = launch_arg(l, index);
    if (a && arg_is_memory(a))
        return a;
    reader_complain(r, "the launch has no buffer or image as argument %u", index);
    return NULL;
}

static struct arg *take_output(const struct reader *r, struct words *w, const struct launch *l)
{
    struct arg *a = take_memory(r, w, l);
    if (!a || a->output != OUTPUT_NONE)
        return a;
    reader_complain(r, "argument %u is not an output: give it an arg_out or '#@ compare: %u'",
                    a->index, a->index);
    return NULL;
}

static struct data plain_bytes(size_t size)
{
    return (struct data){ .type = { SCALAR_UCHAR, 1 }, .count = size };
}

/* local = INDEX [ TYPE ] COUNT */
int extension_local(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    do {
        uint32_t index;
        uint64_t count;
        struct data shape = plain_bytes(0);
        if (reader_index(r, words_next(&w), &index) < 0)
            return -EINVAL;
        w.at += words_peek(&w) && value_type_parse(words_peek(&w), &shape.type) == 0;
        if (reader_number(r, words_next(&w), "the size of local memory", SIZE_MAX, &count) < 0)
            return -EINVAL;
        shape.count = count;
        if (reader_check_size(r, &shape) < 0)
            return -EINVAL;
        *launch_put_arg(l, index) =
            (struct arg){ .index = index, .kind = ARG_LOCAL, .size = data_size(&shape) };
    } while (words_peek(&w));
    return 0;
}

/* Turns any stand-in that was written for piglit into the alias, keeping its expectation. */
static int place_alias(const struct reader *r, struct launch *l, const struct arg *alias)
{
    for (size_t i = 0; i < l->n_args; i++)
        if (l->args[i].kind == ARG_ALIAS && l->args[i].alias_index == alias->index)
            return REFUSE(r, "argument %u has an alias, so it cannot be one", alias->index);
    struct arg *a = launch_arg(l, alias->index);
    if (!a || a->output == OUTPUT_NONE)
        a = launch_put_arg(l, alias->index);
    else if (a->kind != ARG_BUFFER || a->size != alias->size)
        return REFUSE(r, "the arg_out of this alias must be a buffer of %zu bytes", alias->size);
    free(a->in.bytes);
    a->in = alias->in;
    a->kind = ARG_ALIAS;
    a->size = alias->size;
    a->alias_index = alias->alias_index;
    a->alias_offset = alias->alias_offset;
    return 0;
}

/* alias = INDEX BUFFER_INDEX [ OFFSET [ SIZE ] ] */
int extension_alias(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    struct arg alias = { 0 };
    if (reader_index(r, words_next(&w), &alias.index) < 0)
        return -EINVAL;
    const struct arg *target = take_memory(r, &w, l);
    if (!target)
        return -EINVAL;
    if (target->kind != ARG_BUFFER || target->index == alias.index)
        return REFUSE(r, "an alias must name another argument that is a plain buffer");

    uint64_t offset = 0;
    if (words_peek(&w) && reader_number(r, words_next(&w), "the offset", target->size - 1, &offset))
        return -EINVAL;
    uint64_t size = target->size - offset;
    if (words_peek(&w) && reader_number(r, words_next(&w), "the size", size, &size) < 0)
        return -EINVAL;
    alias.alias_index = target->index;
    alias.alias_offset = offset;
    alias.size = size;
    alias.in = plain_bytes(size);
    if (reader_check_size(r, &alias.in) < 0 || words_end(&w, r) < 0)
        return -EINVAL;
    return place_alias(r, l, &alias);
}

/* side file = INDEX PATH. An index with no argument yet becomes a buffer of the file's size. */
static int read_side_file(struct reader *r, const char *value, struct launch *l, bool is_output)
{
    const size_t length = strcspn(value, BLANKS);
    AUTO_FREE char *word = xmemdup(value, length);
    AUTO_BUF name = { 0 };
    uint32_t index;
    if (reader_index(r, word, &index) < 0 ||
        quote_read(r, value + length + strspn(value + length, BLANKS), &name) < 0)
        return -EINVAL;
    if (name.length == 0)
        return REFUSE(r, "the file's name is missing");

    struct arg *a = launch_arg(l, index);
    if (!a) {
        a = launch_put_arg(l, index);
        *a = (struct arg){ .index = index, .kind = ARG_BUFFER, .in = plain_bytes(0) };
    }
    if (a->kind != ARG_BUFFER && a->kind != ARG_IMAGE && (is_output || a->kind != ARG_VALUE))
        return REFUSE(r, "argument %u cannot take the contents of a file", index);
    if (is_output && a->output == OUTPUT_NONE)
        a->out = (struct data){ .type = a->in.type, .count = a->in.count };
    if (is_output)
        a->output = OUTPUT_EXPECTED;
    struct data *d = is_output ? &a->out : &a->in;
    if (reader_load_data(r, name.data, d) < 0)
        return -EINVAL;
    a->size = data_size(d);
    a->in.count = a->size / value_type_size(a->in.type);
    return 0;
}

int extension_file(struct reader *r, const char *value, struct launch *l)
{
    return read_side_file(r, value, l, false);
}

int extension_expect_file(struct reader *r, const char *value, struct launch *l)
{
    return read_side_file(r, value, l, true);
}

/* random = INDEX SEED. Unlike `#@ seed`, this gives the same whatever the argument's index. */
int extension_random(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    struct arg *a = take_memory(r, &w, l);
    if (!a || reader_number(r, words_next(&w), "the seed", UINT64_MAX, &a->seed) < 0)
        return -EINVAL;
    if (!a->in.bytes)
        return REFUSE(r, "argument %u needs an arg_in, for its type", a->index);
    a->random = true;
    data_randomise(&a->in, a->seed);
    return words_end(&w, r);
}

/* expect_stdout = QUOTED... | the text of one line. Several such lines add up. */
int extension_expect_stdout(struct reader *r, const char *value, struct launch *l)
{
    AUTO_BUF text = { 0 };
    const bool quoted = *value == '"';
    if ((quoted ? quote_read(r, value, &text) : quote_unescape(r, value, strlen(value), &text)) < 0)
        return -EINVAL;
    if (!quoted && text.length > 0 && !str_ends(text.data, "\n"))
        buf_addc(&text, '\n');
    AUTO_FREE char *before = l->expected_stdout;
    l->expected_stdout = xasprintf("%s%s", before ? before : "", buf_text(&text));
    l->printed = OUTPUT_EXPECTED;
    return 0;
}

/* compare = ( INDEX | "stdout" | "all" )... */
int extension_compare(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(*value ? value : "all", &w);
    do {
        const bool all = words_accept(&w, "all");
        for (size_t i = 0; all && i < l->n_args; i++)
            arg_compare(&l->args[i]);
        if (all || words_accept(&w, "stdout") || words_accept(&w, "printf")) {
            l->printed = l->printed == OUTPUT_NONE ? OUTPUT_COMPARED : l->printed;
            continue;
        }
        struct arg *a = take_memory(r, &w, l);
        if (!a)
            return -EINVAL;
        arg_compare(a);
    } while (words_peek(&w));
    return 0;
}

/* uninitialised = INDEX... */
int extension_uninitialised(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    do {
        struct arg *a = take_memory(r, &w, l);
        if (!a)
            return -EINVAL;
        free(MOVE(a->in.bytes));
    } while (words_peek(&w));
    return 0;
}

/* read_only, write_only = INDEX... */
static int read_access(const struct reader *r, const char *value, struct launch *l,
                       enum buffer_access access)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    do {
        struct arg *a = take_memory(r, &w, l);
        if (!a)
            return -EINVAL;
        if (a->kind != ARG_BUFFER)
            return REFUSE(r, "argument %u is no plain buffer", a->index);
        a->access = access;
    } while (words_peek(&w));
    return 0;
}

int extension_read_only(struct reader *r, const char *value, struct launch *l)
{
    return read_access(r, value, l, BUFFER_READ_ONLY);
}

int extension_write_only(struct reader *r, const char *value, struct launch *l)
{
    return read_access(r, value, l, BUFFER_WRITE_ONLY);
}

/* type = INDEX TYPE */
int extension_type(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    struct arg *a = take_output(r, &w, l);
    struct value_type type;
    if (!a || reader_type(r, words_next(&w), &type) < 0)
        return -EINVAL;
    const size_t size = value_type_size(type);
    if (a->size % size != 0 || (a->kind == ARG_IMAGE && size != value_type_size(a->out.type)))
        return REFUSE(r, "elements of %zu bytes do not fit argument %u", size, a->index);
    a->out.type = type;
    a->out.count = a->size / size;
    return words_end(&w, r);
}

/* tolerance = [ INDEX ] tolerance. With no index, it is for every floating output. */
int extension_tolerance(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    if (w.count > 1 && !str_starts(w.items[1], "ulp")) {
        struct arg *a = take_output(r, &w, l);
        return a ? read_tolerance(r, &w, &a->tolerance) : -EINVAL;
    }
    struct tolerance tolerance;
    if (read_tolerance(r, &w, &tolerance) < 0)
        return -EINVAL;
    for (struct arg *a = l->args; a && a < l->args + l->n_args; a++)
        if (a->output != OUTPUT_NONE && scalar_is_float(a->out.type.scalar))
            a->tolerance = tolerance;
    return 0;
}

static void add_marks(struct buf *marks, char mark, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buf_addc(marks, mark);
}

static void pad_to(struct buf *marks, size_t alignment)
{
    add_marks(marks, 'x', (alignment - marks->length % alignment) % alignment);
}

/* member = ( TYPE | "pad" ) [ NAME ] [ COUNT ]. A struct has at most `limit` bytes. */
static int read_member(const struct reader *r, struct words *w, size_t limit, struct buf *marks,
                       size_t *alignment)
{
    struct value_type type = { SCALAR_UCHAR, 1 }, next;
    const bool is_padding = words_accept(w, "pad") || words_accept(w, "padding");
    if (!is_padding && reader_type(r, words_next(w), &type) < 0)
        return -EINVAL;
    const char *name = words_peek(w);
    if (name && !is_padding && *name > '9' && value_type_parse(name, &next) < 0 &&
        !str_has_word("pad padding", name))
        w->at++;
    uint64_t count = 1;
    if (words_peek(w) && *words_peek(w) <= '9' &&
        reader_number(r, words_next(w), "the member's length", limit, &count) < 0)
        return -EINVAL;

    const size_t size = value_type_size(type), used = type.width * scalar_size(type.scalar);
    if (marks->length + count * size > limit)
        return REFUSE(r, "the struct is larger than its buffer of %zu bytes", limit);
    pad_to(marks, size);
    for (uint64_t i = 0; i < count; i++) {
        add_marks(marks, is_padding ? 'x' : '.', used);
        add_marks(marks, 'x', size - used);
    }
    *alignment = MAX(*alignment, size);
    return 0;
}

/* layout = INDEX ( a '.' or an 'x' for each byte | [ "struct" ] member... ) */
int extension_layout(struct reader *r, const char *value, struct launch *l)
{
    AUTO_WORDS w = { 0 };
    split_labelled(value, &w);
    struct arg *a = take_memory(r, &w, l);
    if (!a)
        return -EINVAL;
    AUTO_BUF marks = { 0 };
    size_t alignment = 1;
    while (words_peek(&w) && !words_peek(&w)[strspn(words_peek(&w), ".x")])
        buf_adds(&marks, words_next(&w));
    words_accept(&w, "struct");
    while (words_peek(&w))
        if (read_member(r, &w, a->size, &marks, &alignment) < 0)
            return -EINVAL;
    if (marks.length == 0)
        return REFUSE(r, "the layout is missing: list the members' types, as in 'char int'");
    pad_to(&marks, alignment);
    free(a->padding);
    a->padding = strchr(marks.data, 'x') ? buf_take(&marks) : NULL;
    return 0;
}
