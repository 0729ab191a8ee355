/*
 * file     = SOURCE KERNEL global{3} local{3} argument...
 * argument = "<" attribute... ">" [ VALUE... ]
 *
 * A comment that starts with "ARGS:" holds the flags of oclgrind-kernel, as in its test suite.
 * The kernel's signature says which arguments are buffers, and gives the default types.
 */
#include "case/formats/sim.h"

#include <ctype.h>
#include <math.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "case/formats/format.h"
#include "case/formats/read_launch.h"
#include "case/limits.h"
#include "case/source.h"
#include "lang/parser.h"

struct scanner {
    struct reader *reader;
    const char *rest;
    uint32_t line;
    struct buf word;
};

struct attributes {
    uint64_t size;
    bool sized, typed, null, dump, hex, noinit, ro, wo;
    struct value_type type;
    char *fill, *range;
};

struct parameter {
    enum arg_kind kind;
    bool typed;             /* false for a struct */
    struct value_type type; /* of the value, or of what the pointer points to */
};

static void scanner_clear(struct scanner *s)
{
    buf_free(&s->word);
}

#define AUTO_SCANNER(name, r, text) \
    AUTO(scanner_clear) struct scanner name = { .reader = (r), .rest = (text), .line = 1 }

static void attributes_clear(struct attributes *a)
{
    free(a->fill);
    free(a->range);
}

/* Valid until the next call; NULL at the end. An angle bracket is a word of its own. */
static const char *next_word(struct scanner *s)
{
    while (*s->rest == '#' || isspace((unsigned char)*s->rest)) {
        s->line += *s->rest == '\n';
        s->rest += *s->rest == '#' ? strcspn(s->rest, "\n") : 1;
    }
    if (!*s->rest)
        return NULL;
    const size_t length = MAX(strcspn(s->rest, BLANKS "#<>"), 1);
    s->reader->line = s->line;
    buf_truncate(&s->word, 0);
    buf_add(&s->word, s->rest, length);
    s->rest += length;
    return s->word.data;
}

static int read_attribute(const struct reader *r, const char *word, struct attributes *a)
{
    if (str_starts(word, "size=")) {
        if (str_to_u64(word + strlen("size="), SIZE_MAX, &a->size) < 0)
            return REFUSE(r, "'%.40s' is not a size in bytes", word);
        a->sized = true;
    } else if (str_starts(word, "fill=") || str_starts(word, "range=")) {
        if (a->fill || a->range)
            return REFUSE(r, "an argument takes only one fill or range");
        *(*word == 'f' ? &a->fill : &a->range) = xstrdup(strchr(word, '=') + 1);
    } else if (value_type_parse(word, &a->type) == 0) {
        a->typed = true;
    } else if (!str_has_word("null dump hex noinit ro wo", word)) {
        return REFUSE(r, "unknown attribute '%.40s'", word);
    }
    a->null |= str_eq(word, "null");
    a->dump |= str_eq(word, "dump");
    a->hex |= str_eq(word, "hex");
    a->noinit |= str_eq(word, "noinit");
    a->ro |= str_eq(word, "ro");
    a->wo |= str_eq(word, "wo");
    return 0;
}

static int read_attributes(struct scanner *s, uint32_t index, struct attributes *a)
{
    const char *word = next_word(s);
    if (!str_eq(word, "<"))
        return REFUSE(s->reader, "expected <...> for argument %u, not '%.40s'", index,
                      word ? word : "the end of the file");
    while (!str_eq(word = next_word(s), ">")) {
        if (!word)
            return REFUSE(s->reader, "the '>' of argument %u is missing", index);
        if (read_attribute(s->reader, word, a) < 0)
            return -EINVAL;
    }
    return 0;
}

/* Integers are decimal unless `hex` says otherwise, and unsigned ones may wrap. */
static int read_number(const struct reader *r, const char *word, enum scalar s, bool hex,
                       uint8_t *ret_bytes)
{
    if (!word || scalar_is_float(s))
        return reader_scalar(r, word, s, ret_bytes);
    char *end;
    errno = 0;
    const uint64_t bits = strtoull(word, &end, hex ? 16 : 10);
    if (end == word || *end || errno)
        return REFUSE(r, "expected a value of type %s, not '%.40s'", scalar_name(s), word);
    scalar_set_bits(s, bits, ret_bytes);
    return 0;
}

/* Oclgrind adds the step again and again, in the element's own type. */
static void count_up(struct data *d, const uint8_t *step)
{
    const enum scalar s = d->type.scalar;
    const size_t size = scalar_size(s);
    for (uint8_t *at = d->bytes + size; at < d->bytes + data_size(d); at += size) {
        if (scalar_is_float(s))
            scalar_set_real(s, scalar_real(s, at - size) + scalar_real(s, step), at);
        else
            scalar_set_bits(s, scalar_bits(s, at - size) + scalar_bits(s, step), at);
    }
}

/* range = FIRST ":" STEP ":" LAST */
static int read_range(const struct reader *r, const struct attributes *a, struct data *d)
{
    AUTO_WORDS w = { 0 };
    words_split(a->range, ":", &w);
    if (w.count != 3)
        return REFUSE(r, "a range is written FIRST:STEP:LAST, not '%.40s'", a->range);
    const enum scalar s = d->type.scalar, wide = scalar_is_float(s) ? s : SCALAR_LONG;
    uint8_t bounds[3][8], step[8];
    for (size_t i = 0; i < 3; i++)
        if (read_number(r, w.items[i], wide, a->hex, bounds[i]) < 0)
            return -EINVAL;
    const double span =
        scalar_is_float(s)
            ? scalar_real(s, bounds[2]) - scalar_real(s, bounds[0])
            : (double)(int64_t)(scalar_bits(wide, bounds[2]) - scalar_bits(wide, bounds[0]));
    if (!(fabs(span / scalar_real(wide, bounds[1]) + 1 - (double)d->count) < 0.5))
        return REFUSE(r, "the range %.40s does not have the argument's %zu values", a->range,
                      d->count);
    if (read_number(r, w.items[0], s, a->hex, d->bytes) < 0 ||
        read_number(r, w.items[1], s, a->hex, step) < 0)
        return -EINVAL;
    count_up(d, step);
    return 0;
}

static int read_contents(struct scanner *s, const struct attributes *a, struct data *d)
{
    struct reader *r = s->reader;
    if (reader_allot(r, d) < 0)
        return -EINVAL;
    if (a->range)
        return read_range(r, a, d);
    const size_t size = scalar_size(d->type.scalar);
    for (size_t i = 0; i < d->count; i++) {
        uint8_t *to = d->bytes + i * size;
        if (a->fill && i > 0)
            memcpy(to, d->bytes, size);
        else if (read_number(r, a->fill ? a->fill : next_word(s), d->type.scalar, a->hex, to) < 0)
            return -EINVAL;
    }
    return 0;
}

static int check_attributes(const struct reader *r, const struct attributes *a,
                            const struct parameter *p)
{
    if (p->kind == ARG_IMAGE || p->kind == ARG_SAMPLER)
        return REFUSE(r, "a .sim file cannot describe an image or a sampler");
    if (p->kind != ARG_BUFFER && (a->null || a->dump || a->noinit || a->ro || a->wo))
        return REFUSE(r, "null, dump, noinit, ro and wo are for buffers only");
    if (a->ro && a->wo)
        return REFUSE(r, "a buffer cannot be both ro and wo");
    if (a->null || (a->sized && a->size == 0 && p->kind != ARG_VALUE))
        return 0;
    if (a->size == 0)
        return REFUSE(r, "the argument needs size=BYTES");
    if (!a->typed && !p->typed && p->kind != ARG_LOCAL && !a->noinit)
        return REFUSE(r, "the kernel does not show the type of the values; add one, such as int");
    if (p->kind == ARG_VALUE && p->typed && a->size != value_type_size(p->type))
        return REFUSE(r, "the parameter has %zu bytes, not %zu", value_type_size(p->type),
                      (size_t)a->size);
    return 0;
}

static int read_argument(struct scanner *s, const struct parameter *p, struct arg *arg)
{
    AUTO(attributes_clear) struct attributes a = { 0 };
    if (read_attributes(s, arg->index, &a) < 0 || check_attributes(s->reader, &a, p) < 0)
        return -EINVAL;
    /* OpenCL has no empty memory: a null pointer comes nearest, and one byte of local memory. */
    arg->kind = a.null || (a.size == 0 && p->kind == ARG_BUFFER) ? ARG_NULL : p->kind;
    if (a.null || a.size == 0) {
        arg->size = arg->kind == ARG_LOCAL;
        return 0;
    }
    arg->access = a.ro ? BUFFER_READ_ONLY : a.wo ? BUFFER_WRITE_ONLY : BUFFER_READ_WRITE;

    const enum scalar scalar = a.typed ? a.type.scalar : p->typed ? p->type.scalar : SCALAR_UCHAR;
    arg->size = a.size;
    arg->in = (struct data){ { scalar, 1 }, arg->size / scalar_size(scalar), NULL };
    if (arg->size % scalar_size(scalar) != 0)
        return REFUSE(s->reader, "the size is no multiple of that of %s", scalar_name(scalar));
    if (reader_check_size(s->reader, &arg->in) < 0 ||
        (arg->kind != ARG_LOCAL && !a.noinit && read_contents(s, &a, &arg->in) < 0))
        return -EINVAL;
    /* As vectors, so that the fourth lane of a 3-vector is not compared. */
    if (p->typed && p->type.scalar == scalar && arg->size % value_type_size(p->type) == 0)
        arg->in = (struct data){ p->type, arg->size / value_type_size(p->type), arg->in.bytes };
    if (a.dump)
        arg_compare(arg);
    return 0;
}

static int read_geometry(struct scanner *s, struct launch *l)
{
    l->dimensions = 3;
    l->has_local = true;
    for (size_t i = 0; i < 6; i++)
        if (reader_number(s->reader, next_word(s), i < 3 ? "the global size" : "the local size",
                          INT64_MAX, i < 3 ? &l->global[i] : &l->local[i - 3]) < 0)
            return -EINVAL;
    return launch_settle_geometry(s->reader, l);
}

int sim_read_launch(struct reader *r, const char *text, const struct node *kernel, struct launch *l)
{
    AUTO_SCANNER(s, r, text);
    next_word(&s);
    l->kernel = xstrdup(next_word(&s));
    if (read_geometry(&s, l) < 0)
        return -EINVAL;
    for (const struct node *n = kernel->child; n && n->kind == NODE_PARAMETER; n = n->next) {
        const struct type *type = n->type;
        while (type->element)
            type = type->element;
        const struct parameter p = { parameter_kind(n), type->kind == TYPE_NUMBER, type->number };
        if (l->n_args == CASE_ARGS_MAX)
            return REFUSE(r, "the kernel has more parameters than the limit of %d", CASE_ARGS_MAX);
        if (read_argument(&s, &p, launch_put_arg(l, (uint32_t)l->n_args)) < 0)
            return -EINVAL;
    }
    return next_word(&s) ? REFUSE(r, "unexpected '%.40s' after the last argument", s.word.data) : 0;
}

static int refuse_kernel(const struct reader *r, const struct tree *tree, const char *name)
{
    for (size_t i = 0; i < tree->n_diagnostics; i++)
        if (tree->diagnostics[i].error)
            return REFUSE(r, "no kernel '%.80s', as the source does not compile: %s", name,
                          tree->diagnostics[i].message);
    return REFUSE(r, "the source has no kernel '%.80s'", name);
}

static int finish(struct reader *r, const char *text, struct kernel_case *c)
{
    AUTO_SCANNER(s, r, text);
    next_word(&s);
    const char *name = next_word(&s);
    if (!name)
        return REFUSE(r, "the kernel's name is missing");
    AUTO(parser_freep) struct parser *parser = parser_new();
    const struct dialect dialect = { .options = c->options, .lenient = true };
    AUTO_TREE *tree = NULL;
    struct error cause;
    if (parser_parse(parser, c->source, &dialect, &tree, &cause) < 0)
        return REFUSE(r, "%s", cause.message);
    const struct node *kernel = tree_function(tree, name);
    if (!kernel)
        return refuse_kernel(r, tree, name);
    struct launch *l = PUSH(c->launches, c->n_launches);
    for (uint32_t i = 0; i < tree->tokens.count; i++)
        if (token_is(&tree->tokens, i, "printf"))
            l->printed = OUTPUT_COMPARED;
    return sim_read_launch(r, text, kernel, l);
}

static char *source_file(const char *text)
{
    struct reader unused = { 0 };
    AUTO_SCANNER(s, &unused, text);
    return xstrdup(next_word(&s));
}

/* With or without quotes, the value of --build-options goes on to the next long flag. */
static int read_flags(const struct reader *r, const char *line, struct kernel_case *c)
{
    static const char build[] = "--build-options";
    AUTO_STRINGS flags = { 0 };
    for (const char *at = line + strspn(line, BLANKS), *next; *at; at = next + (*next != '\0')) {
        next = strstr(at, " --") ?: at + strlen(at);
        strings_take(&flags, xmemdup(at, (size_t)(next - at)));
    }
    for (size_t i = 0; i < flags.count; i++) {
        char *flag = str_trim(flags.items[i]);
        if (!str_starts(flag, build)) {
            /* The checker always looks for these. */
            if (*flag && !str_has_word("--data-races --uninitialized", flag))
                log_warning("%s:%u: '%.80s' is for Oclgrind alone, and is not used", r->path,
                            r->line, flag);
            continue;
        }
        char *value = flag + strlen(build) + strspn(flag + strlen(build), BLANKS "=");
        const size_t length = strlen(value);
        if (length == 0)
            return REFUSE(r, "%s has no value", build);
        if (strchr("'\"", *value) && strchr(value + 1, *value) == value + length - 1) {
            value[length - 1] = '\0';
            value++;
        }
        case_add_options(c, value);
    }
    return 0;
}

static int read_flag_lines(struct reader *r, const char *text, struct kernel_case *c)
{
    for (r->line = 1; *text; r->line++) {
        const size_t length = strcspn(text, "\n");
        AUTO_FREE char *line = xmemdup(text, length);
        text += length + (text[length] == '\n');
        const char *comment = strchrnul(line, '#');
        comment += strspn(comment, BLANKS "#");
        if (strncasecmp(comment, "ARGS:", strlen("ARGS:")) == 0 &&
            read_flags(r, comment + strlen("ARGS:"), c) < 0)
            return -EINVAL;
    }
    return 0;
}

static int read_source(struct reader *r, const char *text, struct kernel_case *c)
{
    if (read_flag_lines(r, text, c) < 0)
        return -EINVAL;
    AUTO_SCANNER(s, r, text);
    const char *name = next_word(&s);
    if (!name)
        return REFUSE(r, "the name of the source file is missing");
    /* Oclgrind itself looks only in the working directory. */
    AUTO_FREE char *dir = path_dir(r->path);
    AUTO_FREE char *beside = path_join(dir, name);
    AUTO_FREE char *elsewhere = access(beside, F_OK) < 0 ? realpath(name, NULL) : NULL;
    return reader_load_source(r, elsewhere ? elsewhere : name, c);
}

const struct format format_sim = {
    .suffixes = ".sim", .read = read_source, .finish = finish, .source_file = source_file
};
