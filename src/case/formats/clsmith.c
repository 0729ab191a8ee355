/*
 * first line = "//" [ "--atomics" N ] [ "---" FEATURE ]... [ "-g" X,Y,Z ] [ "-l" X,Y,Z ]
 *
 * The kernel is named `entry`. It writes a checksum for each work-item to its first argument, and
 * each feature adds buffers after that one.
 */
#include "case/formats/clsmith.h"

#include "case/formats/read_launch.h"
#include "case/parameters.h"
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

static bool starts_with_options(const char *line)
{
    return str_starts(line, "//") && line[2 + strspn(line + 2, " \t")] == '-' &&
           (strstr(line, "-g ") || strstr(line, "-l ") || strstr(line, "--atomics "));
}

int clsmith_read_launch(struct reader *r, struct kernel_case *c)
{
    const char *start = c->source + strspn(c->source, BLANKS);
    AUTO_FREE char *line = xmemdup(start, strcspn(start, "\n"));
    const bool has_options = starts_with_options(line);
    AUTO_PARAMETERS parameters = { 0 };
    if ((!has_options && !strstr(c->source, "#include \"CLSmith.h\"")) ||
        parameters_find(c->source, "entry", &parameters) < 0 || parameters.count == 0)
        return 0;

    struct launch *l = PUSH(c->launches, c->n_launches);
    *l = (struct launch){ .kernel = xstrdup("entry"),
                          .dimensions = 1,
                          .global = { 1024, 1, 1 },
                          .local = { 32, 1, 1 },
                          .has_local = true };
    struct features features = { 0 };
    AUTO_WORDS w = { 0 };
    words_split(has_options ? line + 2 : "", BLANKS, &w);
    r->line = source_line(c->source, start);
    while (words_peek(&w))
        if (read_option(r, &w, &features, l) < 0)
            return -EINVAL;

    /* The embedded profile has checksums of 32 bits. */
    const bool narrow = parameters.items[0].typed && parameters.items[0].type.scalar == SCALAR_UINT;
    if (launch_settle_geometry(r, l) < 0 ||
        add_arguments(r, &features, narrow ? SCALAR_UINT : SCALAR_ULONG, l) < 0)
        return -EINVAL;
    if (l->n_args != parameters.count)
        return REFUSE(r, "these options give %zu arguments, but 'entry' has %zu parameters",
                      l->n_args, parameters.count);
    c->bare = false;
    case_add_options(c, "-w");
    return 0;
}
