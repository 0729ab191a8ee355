/*
 * One image that is read, and one of which each item writes its own column. Coordinates lie in the
 * middle of a pixel wherever the device may round them, so that the pixel is determined.
 */
#include <CL/cl.h>

#include "fuzz/sources/generator/generator.h"

enum { SINK_HEIGHT = 2 };

/* Every device with images has these. The integers come first. */
enum { N_INTEGER_FORMATS = 6 };
static const struct image_format {
    uint32_t order, type;
    enum scalar stored, colour;
    uint32_t steps; /* of a normalised channel */
} formats[] = {
    { CL_RGBA, CL_UNSIGNED_INT8, SCALAR_UCHAR, SCALAR_UINT, 0 },
    { CL_RGBA, CL_UNSIGNED_INT16, SCALAR_USHORT, SCALAR_UINT, 0 },
    { CL_RGBA, CL_UNSIGNED_INT32, SCALAR_UINT, SCALAR_UINT, 0 },
    { CL_RGBA, CL_SIGNED_INT8, SCALAR_CHAR, SCALAR_INT, 0 },
    { CL_RGBA, CL_SIGNED_INT16, SCALAR_SHORT, SCALAR_INT, 0 },
    { CL_RGBA, CL_SIGNED_INT32, SCALAR_INT, SCALAR_INT, 0 },
    { CL_RGBA, CL_FLOAT, SCALAR_FLOAT, SCALAR_FLOAT, 0 },
    { CL_RGBA, CL_HALF_FLOAT, SCALAR_HALF, SCALAR_FLOAT, 0 },
    { CL_RGBA, CL_UNORM_INT8, SCALAR_UCHAR, SCALAR_FLOAT, UINT8_MAX },
    { CL_BGRA, CL_UNORM_INT8, SCALAR_UCHAR, SCALAR_FLOAT, UINT8_MAX },
    { CL_RGBA, CL_UNORM_INT16, SCALAR_USHORT, SCALAR_FLOAT, UINT16_MAX },
};

static const char *suffix_of(const struct picture *p)
{
    return p->format->colour == SCALAR_FLOAT ? "f" : p->format->colour == SCALAR_INT ? "i" : "ui";
}

static struct arg *add_image(struct generator *g, struct picture *p, const char *declared_type)
{
    p->name = new_name(g);
    struct arg *arg = add_argument(g, declared_type, p->name);
    arg->kind = ARG_IMAGE;
    arg->image = (struct image){ p->width, p->height, p->format->order, p->format->type };
    fill_randomly(g, arg, (struct value_type){ p->format->stored, 4 },
                  (size_t)p->width * p->height);
    return arg;
}

static const char *address_name(uint32_t addressing)
{
    return addressing == CL_ADDRESS_NONE            ? "NONE"
           : addressing == CL_ADDRESS_CLAMP         ? "CLAMP"
           : addressing == CL_ADDRESS_CLAMP_TO_EDGE ? "CLAMP_TO_EDGE"
           : addressing == CL_ADDRESS_REPEAT        ? "REPEAT"
                                                    : "MIRRORED_REPEAT";
}

/* The modes are numbered in a row, and the last two need normalised coordinates. */
static void add_sampler(struct generator *g, struct named_sampler *s)
{
    s->is.normalized = one_in(g, 2);
    s->is.addressing = CL_ADDRESS_NONE + pick(g, s->is.normalized ? 5 : 3);
    const bool may_filter =
        g->source.format->colour == SCALAR_FLOAT && s->is.addressing != CL_ADDRESS_NONE;
    s->is.filter = may_filter && one_in(g, 4) ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    const uint32_t where = pick(g, 3);
    s->name = where == 0 ? new_global_name(g, "sampler") : new_name(g);
    if (where == 2) {
        struct arg *arg = add_argument(g, "sampler_t", s->name);
        arg->kind = ARG_SAMPLER;
        arg->sampler = s->is;
        return;
    }
    buf_addf(where == 0 ? &g->ahead : &g->out,
             "%s sampler_t %s = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%s | CLK_FILTER_%s;",
             where == 0 ? "constant" : "const", s->name, s->is.normalized ? "TRUE" : "FALSE",
             address_name(s->is.addressing),
             s->is.filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST");
}

void write_image_setup(struct generator *g)
{
    if (!has(g, FEATURE(IMAGES)))
        return;
    g->source.format = &formats[pick(g, ARRAY_SIZE(formats))];
    g->source.width = 1 + pick(g, 9);
    g->source.height = 1 + pick(g, 5);
    add_image(g, &g->source, "read_only image2d_t");
    for (size_t i = 0; i < ARRAY_SIZE(g->samplers); i++)
        add_sampler(g, &g->samplers[i]);

    const bool is_read = has(g, FEATURE(READ_WRITE_IMAGES));
    g->sink = (struct picture){
        .format = &formats[pick(g, is_read ? N_INTEGER_FORMATS : ARRAY_SIZE(formats))],
        .width = g->items,
        .height = SINK_HEIGHT,
    };
    arg_compare(add_image(g, &g->sink, is_read ? "read_write image2d_t" : "write_only image2d_t"));
}

/* `s` may be NULL. */
static void write_coordinates(struct generator *g, const struct sampler *s)
{
    const bool strays = s && s->addressing != CL_ADDRESS_NONE;
    const bool is_real = s && (s->normalized || s->filter == CL_FILTER_LINEAR || one_in(g, 2));
    const uint32_t sizes[] = { g->source.width, g->source.height };
    buf_adds(&g->out, is_real ? "(convert_float2((int2)(" : "(int2)(");
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
        fill(g, i > 0 ? ", (int)($e % " : "(int)($e % ", UINT_TYPE, 1);
        buf_addf(&g->out, "%uU) - %u", strays ? 5 * sizes[i] : sizes[i], strays ? 2 * sizes[i] : 0);
    }
    buf_adds(&g->out, is_real ? ")) + 0.5f)" : ")");
    if (s && s->normalized)
        buf_addf(&g->out, " / convert_float2(get_image_dim(%s))", g->source.name);
}

void write_image_read(struct generator *g, struct context c)
{
    (void)c;
    const struct picture *p = &g->source;
    const struct named_sampler *s =
        one_in(g, 5) ? NULL : &g->samplers[pick(g, ARRAY_SIZE(g->samplers))];
    const size_t start = g->out.length;
    buf_addf(&g->out, "read_image%s(%s, %s%s", suffix_of(p), p->name, s ? s->name : "",
             s ? ", " : "");
    write_coordinates(g, s ? &s->is : NULL);
    const char *call = keep(g, xasprintf("%s)", take_back(g, start)));

    const struct value_type colour = { p->format->colour, 4 };
    if (s && s->is.filter == CL_FILTER_LINEAR)
        buf_addf(&g->out, "%s[%s] = %s;",
                 add_parameter(g, new_name(g), colour, g->items, OUTPUT_COMPARED), g->item, call);
    else if (colour.scalar == SCALAR_FLOAT)
        declare(g, (struct value_type){ SCALAR_INT, 4 },
                keep(g, xasprintf("convert_int4_rte(%s * %u.0f)", call,
                                  p->format->steps ? p->format->steps : 1024)));
    else
        declare(g, colour, call);
}

void write_image_write(struct generator *g, struct context c)
{
    (void)c;
    const struct picture *p = &g->sink;
    const bool is_real = p->format->colour == SCALAR_FLOAT;
    const char *pixel = keep(g, xasprintf("%s, (int2)((int)%s, (int)($x & 1U))", p->name, g->item));
    say(g, (struct value_type){ is_real ? SCALAR_INT : p->format->colour, 4 },
        "write_image%s(%s, %s);", suffix_of(p), pixel,
        is_real ? "convert_float4(($e & 511) - 64) * 0.00390625f" : "$e >> ${0 16 23}");
    if (!has(g, FEATURE(READ_WRITE_IMAGES)))
        return;
    buf_adds(&g->out, "atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, "
                      "memory_scope_work_item);");
    declare(g, (struct value_type){ p->format->colour, 4 },
            keep(g, xasprintf("read_image%s(%s)", suffix_of(p), pixel)));
}
