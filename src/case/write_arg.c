/*
 * An argument is first spelled as nearly as piglit's runner allows, going round what that runner
 * misreads. `#@` lines then make up the difference, so that we read back exactly what was written.
 */
#include "case/write_arg.h"

#include <CL/cl.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "case/image.h"

#define LINE_WIDTH 98
#define PERIOD_MAX 64
#define VALUE_SIZE_MAX 128 /* of long16, the largest type that piglit passes by value */

static const struct {
    double smallest_normal, largest;
    int fraction_bits;
} formats[] = {
    [SCALAR_HALF] = { 0x1p-14, 65504, 10 },
    [SCALAR_FLOAT] = { FLT_MIN, FLT_MAX, 23 },
    [SCALAR_DOUBLE] = { DBL_MIN, DBL_MAX, 52 },
};

/* Which kinds of number some floating data holds. */
struct census {
    bool nan, odd_nan; /* odd: `nan` would read back as other bits */
    bool extreme;      /* piglit lets any number match infinity or the largest value */
    bool zero, subnormal;
};

static const uint8_t *component(const struct data *d, size_t i)
{
    return d->bytes + data_offset(d, i);
}

static struct census take_census(const struct data *d)
{
    const enum scalar s = d->type.scalar;
    struct census census = { 0 };
    for (size_t i = 0; i < data_components(d); i++) {
        const double value = scalar_real(s, component(d, i));
        census.zero |= value == 0;
        if (!scalar_is_float(s))
            continue;
        uint8_t plain[8];
        scalar_set_real(s, copysign(NAN, value), plain);
        census.nan |= isnan(value);
        census.odd_nan |= isnan(value) && memcmp(plain, component(d, i), scalar_size(s)) != 0;
        census.extreme |= fabs(value) >= formats[s].largest;
        census.subnormal |= value != 0 && fabs(value) < formats[s].smallest_normal;
    }
    return census;
}

static bool has_period(const struct data *d, size_t period)
{
    const size_t shift = period * scalar_size(d->type.scalar);
    /* Only a 3-vector has gaps. */
    if (d->type.width != 3)
        return memcmp(d->bytes, d->bytes + shift, data_size(d) - shift) == 0;
    for (size_t i = period; i < data_components(d); i++)
        if (memcmp(component(d, i), component(d, i - period), scalar_size(d->type.scalar)) != 0)
            return false;
    return true;
}

/* How many components must be spelled, for `repeat` to give the rest. */
static size_t find_period(const struct data *d)
{
    const size_t count = data_components(d);
    for (size_t period = 1; period <= MIN(count / 2, PERIOD_MAX); period++)
        if (count - period > 1 && has_period(d, period))
            return period;
    return count;
}

static void write_values(const struct data *d, size_t count, bool wraps, struct buf *out)
{
    const char *newline = memrchr(out->data, '\n', out->length);
    size_t line_start = newline ? (size_t)(newline + 1 - out->data) : 0;
    AUTO_BUF word = { 0 };
    for (size_t i = 0; i < count; i++) {
        buf_truncate(&word, 0);
        scalar_write(d->type.scalar, component(d, i), &word);
        if (wraps && out->length - line_start + 1 + word.length > LINE_WIDTH) {
            buf_adds(out, " \\\n");
            line_start = out->length;
            buf_adds(out, "   ");
        }
        buf_addc(out, ' ');
        buf_add(out, word.data, word.length);
    }
}

/* A buffer or image with its contents, up to where a tolerance would follow. */
static void write_memory(const char *key, const struct arg *a, const struct data *d,
                         struct buf *out)
{
    buf_addf(out, "%s: %u %s ", key, a->index, a->kind == ARG_IMAGE ? "image" : "buffer");
    value_type_write(d->type, out);
    if (a->kind != ARG_IMAGE)
        buf_addf(out, "[%zu]", d->count);
    if (d->bytes) {
        const size_t period = find_period(d);
        buf_adds(out, period < data_components(d) ? " repeat" : "");
        write_values(d, period, true, out);
    } else {
        buf_adds(out, " repeat 0x4d");
    }
    if (a->kind == ARG_IMAGE)
        buf_addf(out,
                 " \\\n    image_type 2d image_width %u image_height %u"
                 " \\\n    image_channel_order %s image_channel_data_type %s",
                 a->image.width, a->image.height, image_word(CHANNEL_ORDER, a->image.channel_order),
                 image_word(CHANNEL_TYPE, a->image.channel_type));
}

static bool has_fourth_lanes(const struct data *d)
{
    const enum scalar s = d->type.scalar;
    for (size_t i = 0; d->type.width == 3 && i < d->count; i++)
        if (scalar_bits(s, component(d, 3 * i) + 3 * scalar_size(s)) != 0)
            return true;
    return false;
}

/* The same bytes, under a type whose spelling keeps every bit. */
static struct data exact_input(struct data d)
{
    if (has_fourth_lanes(&d))
        d.type.width = 4;
    if (!scalar_is_float(d.type.scalar))
        return d;
    const struct census census = take_census(&d);
    /* piglit converts only ordinary numbers to half rightly. */
    const bool unusual = census.subnormal || census.extreme || census.nan;
    if (census.odd_nan || (d.type.scalar == SCALAR_HALF && unusual))
        d.type.scalar = scalar_unsigned(d.type.scalar);
    return d;
}

/* The type of `size` bytes, a power of two up to VALUE_SIZE_MAX. */
static struct value_type type_of_size(size_t size)
{
    const enum scalar s = size < 4 ? SCALAR_UCHAR : size <= 64 ? SCALAR_UINT : SCALAR_ULONG;
    return (struct value_type){ s, (uint32_t)(size / scalar_size(s)) };
}

static bool is_type_size(size_t size)
{
    return size <= VALUE_SIZE_MAX && (size & (size - 1)) == 0;
}

static bool write_value(const struct arg *a, struct buf *out)
{
    struct data d = exact_input(a->in);
    if (d.count > 1 && is_type_size(a->size))
        d = (struct data){ type_of_size(a->size), 1, d.bytes };
    const bool spelled = d.count == 1;
    buf_addf(out, "%sarg_in: %u ", spelled ? "" : "#@ ", a->index);
    value_type_write(d.type, out);
    if (!spelled)
        buf_addf(out, "[%zu]", d.count);
    write_values(&d, data_components(&d), spelled, out);
    buf_addc(out, '\n');
    return spelled;
}

static bool write_local(const struct arg *a, struct buf *out)
{
    size_t room = MAX(a->size, 1);
    while (room <= VALUE_SIZE_MAX && !is_type_size(room))
        room++;
    if (room <= VALUE_SIZE_MAX) {
        buf_addf(out, "arg_in: %u ", a->index);
        value_type_write(type_of_size(room), out);
        buf_adds(out, " NULL\n");
    }
    if (!is_type_size(a->size))
        buf_addf(out, "#@ local: %u %zu\n", a->index, a->size);
    return room <= VALUE_SIZE_MAX;
}

static bool write_sampler(const struct arg *a, struct buf *out)
{
    const struct sampler *s = &a->sampler;
    const bool spelled =
        s->addressing != CL_ADDRESS_REPEAT && s->addressing != CL_ADDRESS_MIRRORED_REPEAT;
    buf_addf(out, "%sarg_in: %u sampler normalized_coords %d addressing_mode %s filter_mode %s\n",
             spelled ? "" : "#@ ", a->index, s->normalized,
             image_word(ADDRESSING_MODE, s->addressing), image_word(FILTER_MODE, s->filter));
    return spelled;
}

/* Whether piglit judges this expectation better by its bits than as floating numbers. */
static bool expects_bits(const struct arg *a)
{
    if (!scalar_is_float(a->out.type.scalar))
        return false;
    const struct census census = take_census(&a->out);
    const bool misread = census.extreme || (a->out.type.scalar == SCALAR_HALF && census.subnormal);
    /* The bits of a NaN vary, and a tolerance on bits does not reach across zero. */
    return misread && !census.nan && a->tolerance.absolute == 0 &&
           (a->tolerance.ulp == 0 || !census.zero);
}

/* piglit has no absolute tolerance for floating types: this many ulp allow as much. */
static uint64_t ulp_allowance(const struct data *d, struct tolerance t)
{
    const enum scalar s = d->type.scalar;
    double most = 0;
    for (size_t i = 0; t.absolute > 0 && i < data_components(d); i++) {
        const double value = scalar_real(s, component(d, i));
        if (isnormal(value))
            most = fmax(most, ceil(ldexp(t.absolute, formats[s].fraction_bits - ilogb(value))));
    }
    return MAX(t.ulp, (uint64_t)fmin(most, ldexp(1, formats[s].fraction_bits)));
}

/* Returns whether the tolerance that piglit reads is exactly the case's. */
static bool write_expectation(const struct arg *a, const struct data *d, struct buf *out)
{
    const struct tolerance t = a->tolerance;
    write_memory("arg_out", a, d, out);
    bool exact = true;
    if (t.written && scalar_is_float(d->type.scalar)) {
        buf_addf(out, " tolerance %" PRIu64 " ulp", ulp_allowance(d, t));
        exact = t.absolute == 0;
    } else if (t.written) {
        const double whole = fmin(floor(t.absolute), 0x1p62);
        buf_addf(out, " tolerance %" PRIu64, MAX((uint64_t)whole, t.ulp));
        exact = t.ulp == 0 && whole == t.absolute;
    }
    buf_addc(out, '\n');
    return exact;
}

static void write_tolerance(const struct arg *a, struct buf *out)
{
    buf_addf(out, "#@ tolerance: %u", a->index);
    if (a->tolerance.absolute > 0) {
        buf_addc(out, ' ');
        scalar_write(SCALAR_DOUBLE, (const uint8_t *)&a->tolerance.absolute, out);
    }
    if (a->tolerance.ulp > 0 || a->tolerance.absolute == 0)
        buf_addf(out, " %" PRIu64 " ulp", a->tolerance.ulp);
    buf_addc(out, '\n');
}

/* `spelled` is the type that the lines so far give the argument. */
static void write_output(const struct arg *a, struct value_type spelled, struct buf *out)
{
    bool has_tolerance = !a->tolerance.written;
    if (a->output == OUTPUT_EXPECTED) {
        struct data d = a->out;
        if (expects_bits(a))
            d.type.scalar = scalar_unsigned(d.type.scalar);
        has_tolerance = write_expectation(a, &d, out);
        spelled = d.type;
    } else {
        buf_addf(out, "#@ compare: %u\n", a->index);
    }
    if (spelled.scalar != a->out.type.scalar || spelled.width != a->out.type.width) {
        buf_addf(out, "#@ type: %u ", a->index);
        value_type_write(a->out.type, out);
        buf_addc(out, '\n');
    }
    if (!has_tolerance)
        write_tolerance(a, out);
    if (a->padding && strchr(a->padding, 'x'))
        buf_addf(out, "#@ layout: %u %s\n", a->index, a->padding);
}

/* The type and count of an argument with no contents. */
static struct data bare_shape(const struct arg *a)
{
    const struct data *d = a->output != OUTPUT_NONE ? &a->out : &a->in;
    if (d->count > 0 && data_size(d) == a->size)
        return (struct data){ d->type, d->count, NULL };
    const size_t element = a->kind == ARG_IMAGE ? image_pixel_size(&a->image) : 1;
    return (struct data){ type_of_size(element), a->size / element, NULL };
}

/* piglit's fresh buffers tend to hold zeros, which would hide a zero that was never stored. */
static bool needs_filler(const struct arg *a)
{
    return a->output != OUTPUT_EXPECTED || (a->kind == ARG_BUFFER && take_census(&a->out).zero);
}

static bool write_buffer_or_image(const struct arg *a, struct buf *out)
{
    const struct data in = a->in.bytes ? exact_input(a->in) : bare_shape(a);
    if (in.bytes || needs_filler(a)) {
        write_memory("arg_in", a, &in, out);
        buf_addc(out, '\n');
        if (!in.bytes)
            buf_addf(out, "#@ uninitialised: %u\n", a->index);
    }
    if (a->output != OUTPUT_NONE)
        write_output(a, in.type, out);
    /* To piglit, an image is either read or checked. */
    return a->kind == ARG_BUFFER || a->output == (in.bytes ? OUTPUT_NONE : OUTPUT_EXPECTED);
}

static bool is_still_random(const struct arg *a)
{
    if (!a->random || !a->in.bytes)
        return false;
    AUTO_FREE uint8_t *drawn = xcalloc(data_size(&a->in), 1);
    data_randomise(&(struct data){ a->in.type, a->in.count, drawn }, a->seed);
    return memcmp(drawn, a->in.bytes, data_size(&a->in)) == 0;
}

/* The contents come from a side file, or else from a seed. */
static void write_without_contents(const struct arg *a, struct buf *out)
{
    const struct data shape = { a->in.type, a->in.count, NULL };
    write_memory("arg_in", a, &shape, out);
    if (a->side_file)
        buf_addf(out, "\n#@ file: %u %s\n", a->index, a->side_file);
    else
        buf_addf(out, "\n#@ random: %u %" PRIu64 "\n", a->index, a->seed);
    if (a->output != OUTPUT_NONE)
        write_output(a, shape.type, out);
}

static void write_alias(const struct arg *a, struct buf *out)
{
    buf_addf(out, "#@ alias: %u of %u offset %zu size %zu\n", a->index, a->alias_index,
             a->alias_offset, a->size);
    if (a->output != OUTPUT_NONE)
        write_output(a, type_of_size(1), out);
}

static void write_null(const struct arg *a, struct buf *out)
{
    buf_addf(out, "arg_in: %u buffer ", a->index);
    value_type_write(a->in.count > 0 ? a->in.type : type_of_size(1), out);
    buf_addf(out, "[%zu] NULL\n", MAX(a->in.count, 1));
}

bool write_arg(const struct arg *a, size_t random_max, struct buf *out)
{
    switch (a->kind) {
    case ARG_VALUE:
        return write_value(a, out);
    case ARG_LOCAL:
        return write_local(a, out);
    case ARG_SAMPLER:
        return write_sampler(a, out);
    case ARG_NULL:
        write_null(a, out);
        return true;
    case ARG_ALIAS:
        write_alias(a, out);
        return false;
    default:
        if (!a->side_file && (a->size <= random_max || !is_still_random(a)))
            return write_buffer_or_image(a, out);
        write_without_contents(a, out);
        return false;
    }
}
