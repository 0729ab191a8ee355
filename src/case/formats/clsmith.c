/*
 * first line = "//" [ "--atomics" N ] [ "---" FEATURE ]... [ "-g" X,Y,Z ] [ "-l" X,Y,Z ]
 *
 * The kernel is named `entry`. It writes a checksum for each work-item to its first argument, and
 * each feature adds buffers after that one.
 */
#include "case/formats/format.h"
#include "case/formats/piglit.h"
#include "case/formats/read_launch.h"
#include "case/limits.h"
#include "case/source.h"

#define EMI_INPUTS 1024

struct features {
    uint64_t atomics;
    bool reductions, emi, divergence, communication;
};

static int read_sizes(const struct reader *r, const char *word, uint64_t sizes[3],
                      uint32_t *ret_count)
{
    AUTO_WORDS w = { 0 };
    words_split(word ? word : "", ",", &w);
    if (w.count < 1 || w.count > 3)
        return REFUSE(r, "-g and -l take one to three sizes, as in 64,2,1");
    for (size_t i = 0; i < w.count; i++)
        if (reader_number(r, w.items[i], "a size", UINT32_MAX, &sizes[i]) < 0)
            return -EINVAL;
    *ret_count = (uint32_t)w.count;
    return 0;
}

static int read_option(const struct reader *r, struct words *w, struct features *f,
                       struct launch *l)
{
    uint32_t local_count;
    if (words_accept(w, "-g") || words_accept(w, "--groups"))
        return read_sizes(r, words_next(w), l->global, &l->dimensions);
    if (words_accept(w, "-l") || words_accept(w, "--locals"))
        return read_sizes(r, words_next(w), l->local, &local_count);
    if (words_accept(w, "--atomics"))
        return reader_number(r, words_next(w), "--atomics", UINT32_MAX, &f->atomics);
    bool *feature = words_accept(w, "---atomic_reductions")   ? &f->reductions
                    : words_accept(w, "---emi")               ? &f->emi
                    : words_accept(w, "---fake_divergence")   ? &f->divergence
                    : words_accept(w, "---inter_thread_comm") ? &f->communication
                                                              : NULL;
    if (!feature)
        return REFUSE(r, "unknown option '%.40s' for CLsmith's launcher", words_peek(w));
    *feature = true;
    return 0;
}

/* The next argument, with `first + i * step` as element i. */
static int add_buffer(struct reader *r, struct launch *l, enum scalar s, uint64_t count,
                      int64_t first, int64_t step)
{
    struct arg *a = launch_put_arg(l, (uint32_t)l->n_args);
    a->kind = ARG_BUFFER;
    a->in = (struct data){ { s, 1 }, count, NULL };
    if (reader_allot(r, &a->in) < 0)
        return -EINVAL;
    a->size = data_size(&a->in);
    for (size_t i = 0; i < count; i++)
        scalar_set_bits(s, (uint64_t)(first + (int64_t)i * step),
                        a->in.bytes + data_offset(&a->in, i));
    return 0;
}

static int add_arguments(struct reader *r, const struct features *f, enum scalar result,
                         struct launch *l)
{
    uint64_t items = 1, groups = 1, longest = 1;
    for (size_t d = 0; d < 3; d++) {
        if (l->global[d] % l->local[d] != 0)
            return REFUSE(r, "the sizes of -l must divide those of -g");
        items *= l->global[d];
        groups *= l->global[d] / l->local[d];
        longest = MAX(longest, l->global[d]);
    }
    const struct {
        bool wanted;
        enum scalar scalar;
        uint64_t count;
        int64_t first, step;
    } buffers[] = {
        { true, result, items, 0, 0 },
        { f->atomics > 0, SCALAR_UINT, f->atomics * groups, 0, 0 },
        { f->atomics > 0, SCALAR_UINT, f->atomics * groups, 0, 0 },
        { f->reductions, SCALAR_INT, groups, 0, 0 },
        { f->emi, SCALAR_INT, EMI_INPUTS, EMI_INPUTS, -1 },
        { f->divergence, SCALAR_INT, longest, 10, 1 },
        { f->communication, SCALAR_LONG, items, 1, 0 },
    };
    for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
        if (buffers[i].wanted && add_buffer(r, l, buffers[i].scalar, buffers[i].count,
                                            buffers[i].first, buffers[i].step) < 0)
            return -EINVAL;
    arg_compare(&l->args[0]);
    return 0;
}

/* What follows the slashes, or NULL if the first line holds no options. The caller frees it. */
static char *options_of(const char *text)
{
    text += strspn(text, BLANKS);
    AUTO_FREE char *line = xmemdup(text, strcspn(text, "\n"));
    const bool has_options =
        str_starts(line, "//") && line[2 + strspn(line + 2, " \t")] == '-' &&
        (strstr(line, "-g ") || strstr(line, "-l ") || strstr(line, "--atomics "));
    return has_options ? xstrdup(line + 2) : NULL;
}

static bool recognises(const char *text)
{
    AUTO_FREE char *options = options_of(text);
    return (options || strstr(text, "#include \"CLSmith.h\"")) && !piglit_has_header(text);
}

/* CLsmith spells them out, so no compiler is needed. The embedded profile has narrow checksums. */
static size_t count_parameters(const char *source, enum scalar *checksum)
{
    AUTO_TOKENS t;
    tokens_lex(source, &t);
    uint32_t i = 0;
    while (i < t.count &&
           !(token_in(&t, i, "void )") && token_is(&t, i + 1, "entry") && token_is(&t, i + 2, "(")))
        i++;
    if (token_is(&t, i + 4, ")"))
        return 0;
    size_t count = 0;
    for (i += 3; i < t.count && !token_is(&t, i, ")"); i++) {
        count += count == 0 || token_is(&t, i, ",");
        if (count == 1 && (token_is(&t, i, "uint") ||
                           (token_is(&t, i, "unsigned") && token_in(&t, i + 1, "int *"))))
            *checksum = SCALAR_UINT;
    }
    return count;
}

/* Adds the launch that CLsmith's launcher would make. */
static int read_kernel(struct reader *r, const char *text, struct kernel_case *c)
{
    case_set_source(c, xstrdup(text));
    enum scalar checksum = SCALAR_ULONG;
    const size_t n_parameters =
        strlen(text) > CASE_SOURCE_MAX ? 0 : count_parameters(text, &checksum);
    c->bare = n_parameters == 0;
    if (c->bare)
        return 0;
    struct launch *l = PUSH(c->launches, c->n_launches);
    *l = (struct launch){ .kernel = xstrdup("entry"),
                          .dimensions = 1,
                          .global = { 1024, 1, 1 },
                          .local = { 32, 1, 1 },
                          .has_local = true };
    struct features features = { 0 };
    AUTO_WORDS w = { 0 };
    AUTO_FREE char *options = options_of(text);
    words_split(options ? options : "", BLANKS, &w);
    r->line = source_line(text, text + strspn(text, BLANKS));
    while (words_peek(&w))
        if (read_option(r, &w, &features, l) < 0)
            return -EINVAL;

    if (launch_settle_geometry(r, l) < 0 || add_arguments(r, &features, checksum, l) < 0)
        return -EINVAL;
    if (l->n_args != n_parameters)
        return REFUSE(r, "these options give %zu arguments, but 'entry' has %zu parameters",
                      l->n_args, n_parameters);
    case_add_options(c, "-w");
    return 0;
}

const struct format format_clsmith = { .recognises = recognises, .read = read_kernel };
