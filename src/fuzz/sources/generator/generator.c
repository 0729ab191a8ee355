/* Choices, names and the kernel's parameters. */
#include "fuzz/sources/generator/generator.h"

bool has(const struct generator *g, uint64_t features)
{
    return (g->features & features) == features;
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

const char *add_parameter(struct generator *g, const char *name, struct value_type type,
                          size_t count, enum output_kind output)
{
    struct arg *arg = launch_put_arg(g->launch, (uint32_t)g->launch->n_args);
    arg->kind = count > 0 ? ARG_BUFFER : ARG_VALUE;
    arg->in = (struct data){ .type = type, .count = MAX(count, 1) };
    arg->size = data_size(&arg->in);
    arg->output = output;
    if (output == OUTPUT_COMPARED)
        arg->out = arg->in;
    arg->in.bytes = xcalloc(arg->size, 1);
    if (output == OUTPUT_NONE)
        data_randomise(&arg->in, random_next(&g->random));
    const char *space = count == 0 ? "" : output == OUTPUT_NONE ? "global const" : "global";
    buf_addf(&g->parameters, "%s%s %s %s%s", g->parameters.length > 0 ? ", " : "", space,
             type_name(g, type), count > 0 ? "*" : "", name);
    return name;
}
