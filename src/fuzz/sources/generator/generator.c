/* Choices, names and the kernel's parameters. */
#include "fuzz/sources/generator/generator.h"

bool has(const struct generator *g, uint64_t features)
{
    return (g->features & features) == features;
}

bool has_any(const struct generator *g, uint64_t features)
{
    return g->features & features;
}

bool has_exact_reals(const struct generator *g)
{
    return !has(g, FEATURE(OPTIONS));
}

uint32_t pick(struct generator *g, uint32_t count)
{
    return random_below(&g->random, count);
}

bool one_in(struct generator *g, uint32_t count)
{
    return pick(g, count) == 0;
}

const char *keep(struct generator *g, char *text)
{
    strings_take(&g->texts, text);
    return text;
}

const char *take_back(struct generator *g, size_t length)
{
    const char *text = keep(g, xstrdup(buf_text(&g->out) + length));
    buf_truncate(&g->out, length);
    return text;
}

const char *pick_word(struct generator *g, const char *words)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, words, " ");
    return keep(g, xstrdup(list.items[pick(g, (uint32_t)list.count)]));
}

const char *new_name(struct generator *g)
{
    /* None is a builtin's name, and their count is a prime, so any stride meets them all. */
    static const char *const words[] = {
        "a",    "acc",  "b",    "bias", "bits", "c",    "carry", "cell", "code", "d",    "delta",
        "edge", "gain", "head", "key",  "lane", "left", "level", "m",    "mark", "mask", "n",
        "node", "p",    "part", "q",    "r",    "rest", "right", "row",  "s",    "seen", "span",
        "t",    "tag",  "tail", "u",    "v",    "w",    "x",     "y",    "z",    "word",
    };
    const uint32_t count = ARRAY_SIZE(words), n = g->n_names++;
    const uint32_t stride = 1 + g->first_name / count % (count - 1);
    const char *word = words[(g->first_name + n % count * stride) % count];
    return n < count ? word : keep(g, xasprintf("%s%u", word, n / count));
}

const char *new_global_name(struct generator *g, const char *stem)
{
    return keep(g, xasprintf("%s_%s_%llu", stem, new_name(g), (unsigned long long)g->seed));
}

const char *type_name(struct generator *g, struct value_type type)
{
    struct buf name = { 0 };
    value_type_write(type, &name);
    return keep(g, buf_take(&name));
}

const char *memory_name(enum memory memory)
{
    static const char *const names[] = { "", "local", "global", "constant", "" };
    return names[memory];
}

struct arg *add_argument(struct generator *g, const char *declared_type, const char *name)
{
    buf_join(&g->parameters, ", ", keep(g, xasprintf("%s %s", declared_type, name)));
    buf_join(&g->arguments, ", ", name);
    return launch_put_arg(g->launch, (uint32_t)g->launch->n_args);
}

static void fill_with_zeroes(struct arg *arg, struct value_type type, size_t count)
{
    arg->in = (struct data){ .type = type, .count = count };
    arg->size = data_size(&arg->in);
    arg->in.bytes = xcalloc(arg->size, 1);
}

void fill_randomly(struct generator *g, struct arg *arg, struct value_type type, size_t count)
{
    fill_with_zeroes(arg, type, count);
    const uint64_t seed = random_next(&g->random) >> 32;
    data_randomise(&arg->in, seed);
    arg->random = arg->kind == ARG_BUFFER;
    arg->seed = arg->random ? seed : 0;
}

const char *add_buffer(struct generator *g, const char *declared_type, struct value_type type,
                       size_t count, enum output_kind output)
{
    const char *name = new_name(g);
    struct arg *arg = add_argument(g, declared_type, name);
    arg->kind = ARG_BUFFER;
    fill_randomly(g, arg, type, count);
    if (output == OUTPUT_COMPARED)
        arg_compare(arg);
    return name;
}

const char *add_parameter(struct generator *g, const char *name, struct value_type type,
                          size_t count, enum output_kind output)
{
    const char *declared = type_name(g, type);
    if (count > 0)
        declared =
            keep(g, xasprintf("global %s%s *%s", output == OUTPUT_NONE ? "const " : "", declared,
                              has(g, FEATURE(STRIDES)) && one_in(g, 2) ? "restrict" : ""));
    struct arg *arg = add_argument(g, declared, name);
    arg->kind = count > 0 ? ARG_BUFFER : ARG_VALUE;
    if (output == OUTPUT_NONE) {
        fill_randomly(g, arg, type, MAX(count, 1));
    } else {
        fill_with_zeroes(arg, type, count);
        arg_compare(arg);
    }
    return name;
}
