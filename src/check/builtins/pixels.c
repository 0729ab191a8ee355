/* The bounds are those of OpenCL C's "Conversion Rules". */
#include "check/builtins/pixels.h"

#include <CL/cl.h>

#include "case/image.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/memory.h"
#include "check/engine/real.h"

#define KIND_CONVERSION "image-conversion"
#define ALPHA 3
#define PACKED_CHANNELS 3

static const struct channel_order {
    uint32_t value;
    const char *channels; /* as they lie in memory */
    uint32_t spread;      /* the first goes to this many lanes, if it goes to several */
    bool opaque_border;
} orders[] = {
    { CL_R, "r", 0, true },          { CL_Rx, "rx", 0, false },      { CL_A, "a", 0, false },
    { CL_INTENSITY, "r", 4, false }, { CL_LUMINANCE, "r", 3, true }, { CL_RG, "rg", 0, true },
    { CL_RGx, "rgx", 0, false },     { CL_RA, "ra", 0, false },      { CL_RGB, "rgb", 0, true },
    { CL_RGBx, "rgbx", 0, false },   { CL_RGBA, "rgba", 0, false },  { CL_ARGB, "argb", 0, false },
    { CL_BGRA, "bgra", 0, false },
};

enum encoding { NORMALISED, WHOLE, FLOATING };

static const struct channel_type {
    uint32_t value;
    enum encoding encoding;
    bool is_signed;
    uint8_t width;                   /* of a channel, or of all if they are packed */
    uint8_t fields[PACKED_CHANNELS]; /* then their widths, from the top; blue ends at bit 0 */
} types[] = {
    { CL_SNORM_INT8, NORMALISED, true, 8, { 0 } },
    { CL_SNORM_INT16, NORMALISED, true, 16, { 0 } },
    { CL_UNORM_INT8, NORMALISED, false, 8, { 0 } },
    { CL_UNORM_INT16, NORMALISED, false, 16, { 0 } },
    { CL_UNORM_SHORT_565, NORMALISED, false, 16, { 5, 6, 5 } },
    { CL_UNORM_SHORT_555, NORMALISED, false, 16, { 5, 5, 5 } },
    { CL_UNORM_INT_101010, NORMALISED, false, 32, { 10, 10, 10 } },
    { CL_SIGNED_INT8, WHOLE, true, 8, { 0 } },
    { CL_SIGNED_INT16, WHOLE, true, 16, { 0 } },
    { CL_SIGNED_INT32, WHOLE, true, 32, { 0 } },
    { CL_UNSIGNED_INT8, WHOLE, false, 8, { 0 } },
    { CL_UNSIGNED_INT16, WHOLE, false, 16, { 0 } },
    { CL_UNSIGNED_INT32, WHOLE, false, 32, { 0 } },
    { CL_HALF_FLOAT, FLOATING, true, 16, { 0 } },
    { CL_FLOAT, FLOATING, true, 32, { 0 } },
};

bool pixel_format_of(const struct image *image, struct pixel_format *ret)
{
    struct pixel_format f = { .size = (uint32_t)image_pixel_size(image) };
    for (size_t i = 0; i < ARRAY_SIZE(orders); i++)
        if (orders[i].value == image->channel_order)
            f.order = &orders[i];
    for (size_t i = 0; i < ARRAY_SIZE(types); i++)
        if (types[i].value == image->channel_type)
            f.type = &types[i];
    *ret = f;
    return f.order && f.type &&
           (!f.type->fields[0] || f.order->value == CL_RGB || f.order->value == CL_RGBx);
}

bool pixel_fits(const struct pixel_format *f, enum colour_type type)
{
    if (f->type->encoding == WHOLE)
        return type == (f->type->is_signed ? COLOUR_INT : COLOUR_UINT);
    return type == COLOUR_FLOAT || (type == COLOUR_HALF && f->type->value != CL_FLOAT);
}

static uint32_t channel_count(const struct pixel_format *f)
{
    return f->type->fields[0] ? PACKED_CHANNELS : (uint32_t)strlen(f->order->channels);
}

static uint32_t channel_width(const struct pixel_format *f, uint32_t channel)
{
    return f->type->fields[0] ? f->type->fields[channel] : f->type->width;
}

/* COLOUR_LANES for padding. */
static uint32_t channel_lane(const struct pixel_format *f, uint32_t channel)
{
    static const char lanes[] = "rgbax";
    return (uint32_t)(strchr(lanes, f->order->channels[channel]) - lanes);
}

static int64_t largest(const struct pixel_format *f, uint32_t width)
{
    return (int64_t)(width_mask(width) >> f->type->is_signed);
}

static struct transfer transfer_of(const struct pixel_format *f)
{
    return (struct transfer){ .width = f->type->width,
                              .lanes = (uint8_t)(8 * f->size / f->type->width),
                              .alignment = 1 };
}

double pixel_filter_error(const struct pixel_format *f, double size)
{
    if (f->type->encoding == NORMALISED)
        return 1 / (double)largest(f, channel_width(f, 0));
    return size * (f->type->width == 16 ? 0x1p-10 : 0x1p-16) + format_min(f->type->width);
}

static void fill(const struct step *s, bool opaque, struct lane *colour)
{
    const struct slot_type type = colour_slot(s);
    colour[0] = colour[1] = colour[2] = lane_exact(0);
    colour[ALPHA] = lane_exact(type.is_real ? format_encode(type.width, opaque) : opaque);
}

void pixel_border(const struct step *s, const struct pixel_format *f,
                  struct lane ret[static COLOUR_LANES])
{
    fill(s, f->order->opaque_border, ret);
}

/* The specification has no rules for the formats with 5 and 6 bits, so they get a whole step. */
static bool has_rules(uint32_t width)
{
    return width >= 8;
}

static struct lane from_normalised(const struct step *s, const struct pixel_format *f,
                                   const struct lane *l, uint32_t width)
{
    const uint32_t to = colour_slot(s).width;
    const double most = (double)largest(f, width);
    const struct interval c = lane_interval(l, width, f->type->is_signed);
    const int64_t own = f->type->is_signed ? sign_extend(l->bits, width) : (int64_t)l->bits;
    const double value = MAX((double)own / most, -1);
    if (c.lo == c.hi && value == rint(value))
        return lane_exact(format_encode(to, value));
    const struct real_result r = {
        .value = value,
        .lo = MAX((double)(int64_t)c.lo / most, -1),
        .hi = MAX((double)(int64_t)c.hi / most, -1),
        .ulps = item_freedom(s->item, to) & FLOAT_EMBEDDED || to == 16 ? 2 : 1.5,
        .absolute = has_rules(width) ? 0 : 1 / most,
        .cause = lane_cause(l) ? lane_cause(l)
                               : BECAUSE(s->op, KIND_CONVERSION,
                                         "need not round a normalised channel correctly")
    };
    return real_write(s->item, s->op, to, &r);
}

static struct lane to_normalised(const struct step *s, const struct pixel_format *f,
                                 const struct lane *l, uint32_t width)
{
    const struct real x = real_read(s->item, s->op, l, colour_slot(s).width);
    const double most = (double)largest(f, width), least = f->type->is_signed ? -most - 1 : 0;
    const double own = isnan(x.value) ? 0 : rintf((float)(x.value * most));
    const uint64_t bits = (uint64_t)(int64_t)fmin(fmax(own, least), most) & width_mask(width);
    if (x.class == REAL_ANY)
        return lane_free(bits, x.cause);
    if (x.class == REAL_NAN)
        return lane_exact(0);
    /* The product is rounded too. Either of the two least values stands for -1. */
    const double error = has_rules(width) ? 0.6 + most * FLT_EPSILON : 0.999;
    const double lo = fmin(fmax(ceil(x.lo * most - error), least), most);
    const double hi = fmin(fmax(floor(x.hi * most + error), least ? -most : 0), most);
    return lane_within(
        bits, width, (struct interval){ (int64_t)lo, (int64_t)hi },
        x.cause ? x.cause
                : BECAUSE(s->op, KIND_CONVERSION, "may miss a normalised channel by 0.6"));
}

/* Either way. A half is rounded to nearest or toward zero. */
static struct lane between_floats(const struct step *s, const struct lane *l, uint32_t from,
                                  uint32_t to)
{
    const double value = format_decode(from, l->bits);
    const uint64_t bits = format_encode(to, value);
    if (lane_is_exact(l) && isfinite(value) && format_decode(to, bits) == value &&
        (value == 0 || fabs(value) >= format_min(to)) &&
        !(item_freedom(s->item, to) & FLOAT_NO_SIGN && value == 0))
        return lane_exact(bits);
    const struct real x = real_read(s->item, s->op, l, from);
    if (x.class == REAL_ANY)
        return lane_free(bits, x.cause);
    if (x.class == REAL_NAN)
        return real_write(s->item, s->op, to, &(struct real_result){ .value = NAN });
    double lo = format_round(to, x.lo, x.lo > 0 ? ROUND_ZERO : ROUND_NEAREST);
    double hi = format_round(to, x.hi, x.hi < 0 ? ROUND_ZERO : ROUND_NEAREST);
    lo = lo > 0 && lo < format_min(to) ? 0 : lo;
    hi = hi < 0 && hi > -format_min(to) ? 0 : hi;
    if (lo == hi && lo != 0)
        return lane_exact(bits);
    const uint32_t cause =
        x.cause ? x.cause
                : BECAUSE(s->op, KIND_CONVERSION, "may flush a denormal, or round toward zero");
    return (struct lane){ .bits = bits, .tag = tag_make(REAL, cause), .real = { lo, hi } };
}

/* Either way, with saturation. */
static struct lane between_integers(const struct pixel_format *f, const struct lane *l,
                                    uint32_t from, uint32_t to)
{
    const bool is_signed = f->type->is_signed;
    const int64_t most = largest(f, to), least = is_signed ? -most - 1 : 0;
    const int64_t own = is_signed ? sign_extend(l->bits, from) : (int64_t)l->bits;
    const struct interval x = lane_interval(l, from, is_signed);
    const struct interval within = { MIN(MAX(x.lo, least), most), MIN(MAX(x.hi, least), most) };
    return lane_within((uint64_t)MIN(MAX(own, least), most) & width_mask(to), to, within,
                       lane_cause(l));
}

static struct lane from_channel(const struct step *s, const struct pixel_format *f,
                                const struct lane *l, uint32_t width)
{
    if (lane_is_unset(l))
        return (struct lane){ .tag = tag_make(UNSET, lane_cause(l)) };
    return f->type->encoding == NORMALISED ? from_normalised(s, f, l, width)
           : f->type->encoding == WHOLE    ? between_integers(f, l, width, 32)
                                           : between_floats(s, l, width, colour_slot(s).width);
}

static struct lane to_channel(const struct step *s, const struct pixel_format *f,
                              const struct lane *l, uint32_t width)
{
    return f->type->encoding == NORMALISED ? to_normalised(s, f, l, width)
           : f->type->encoding == WHOLE    ? between_integers(f, l, 32, width)
                                           : between_floats(s, l, colour_slot(s).width, width);
}

static void unpack(const struct channel_type *type, struct lane *channels)
{
    const struct lane all = channels[0];
    const uint64_t known = lane_known(&all, type->width);
    for (uint32_t i = PACKED_CHANNELS, shift = 0; i-- > 0; shift += type->fields[i])
        channels[i] = lane_is_unset(&all)
                          ? all
                          : lane_partly(all.bits >> shift & width_mask(type->fields[i]),
                                        type->fields[i], known >> shift, lane_cause(&all));
}

static struct lane pack(const struct channel_type *type, const struct lane *channels,
                        uint32_t padding)
{
    uint64_t bits = 0, known = 0;
    uint32_t cause = padding;
    for (uint32_t i = 0; i < PACKED_CHANNELS; i++) {
        bits = bits << type->fields[i] | channels[i].bits;
        known = known << type->fields[i] | lane_known(&channels[i], type->fields[i]);
        cause = lane_cause(&channels[i]) ? lane_cause(&channels[i]) : cause;
    }
    return lane_partly(bits, type->width, known, cause);
}

bool pixel_read(const struct step *s, const struct pixel_format *f, const struct lane *pointer,
                struct lane ret[static COLOUR_LANES])
{
    struct lane channels[COLOUR_LANES];
    if (!memory_load(s->item, s->op, pointer, transfer_of(f), channels))
        return false;
    if (f->type->fields[0])
        unpack(f->type, channels);
    fill(s, true, ret);
    for (uint32_t i = 0, count = channel_count(f); i < count; i++)
        if (channel_lane(f, i) < COLOUR_LANES)
            ret[channel_lane(f, i)] = from_channel(s, f, &channels[i], channel_width(f, i));
    for (uint32_t i = 1; i < f->order->spread; i++)
        ret[i] = ret[0];
    return true;
}

static uint32_t padding_cause(const struct step *s)
{
    return BECAUSE(s->op, KIND_CONVERSION, "may leave anything in a pixel's padding");
}

bool pixel_write(const struct step *s, const struct pixel_format *f, const struct lane *pointer,
                 const struct lane colour[static COLOUR_LANES])
{
    struct lane channels[COLOUR_LANES] = { 0 };
    for (uint32_t i = 0, count = channel_count(f); i < count; i++) {
        const uint32_t lane = channel_lane(f, i);
        if (lane == COLOUR_LANES)
            channels[i] = lane_free(0, padding_cause(s));
        else if (!lane_is_unset(&colour[lane]))
            channels[i] = to_channel(s, f, &colour[lane], channel_width(f, i));
        else if (item_explores(s->item))
            channels[i] = lane_free(0, s->item->unsure);
        else
            problem_unset(item_run(s->item), s->item, s->op, &colour[lane],
                          "is written to an image");
    }
    if (f->type->fields[0])
        channels[0] = pack(f->type, channels, padding_cause(s));
    return memory_store(s->item, s->op, pointer, transfer_of(f), channels);
}
