/*
 * Reads, writes and queries of 2D images. OpenCL promises the exact pixel only to a nearest filter
 * on coordinates that are not normalised. Any other read gives the hull of the pixels nearby.
 */
#include <inttypes.h>

#include "base/random.h"
#include "case/image.h"
#include "check/builtins/list.h"
#include "check/builtins/pixels.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/join.h"
#include "check/engine/pointers.h"
#include "check/engine/real.h"
#include "check/engine/sampler.h"

#define KIND_SAMPLING "image-sampling"
/* How far addressing may miss: in pixels, and as a part of the coordinate. */
#define SLACK 0.125
#define RELATIVE_SLACK 0x1p-20
#define HULL_MAX 64

struct picture {
    const struct step *step;
    const struct lane *pointer;
    struct pixel_format format;
    int64_t size[2];
    uint32_t sampler;
};

/* One coordinate, in pixels, before the addressing mode is applied. */
struct axis {
    double own;
    int64_t first, last; /* that may take part */
    uint32_t cause;      /* of there being several */
    bool is_free;
};

static bool give_free(const struct step *s, uint32_t cause)
{
    for (uint32_t i = 0; i < s->call->result.lanes; i++)
        step_result(s)[i] = lane_free(0, cause);
    return true;
}

static uint32_t undefined_cause(const struct step *s)
{
    return BECAUSE(s->op, KIND_SAMPLING, "may be given arguments for which it is undefined");
}

/* NULL if the work-item must stop. */
static const struct image *image_of(const struct step *s)
{
    const struct lane *pointer = step_arg(s, 0);
    if (lane_is_pointer(pointer) && pointer_object(s->item, pointer)->image)
        return pointer_object(s->item, pointer)->image;
    fatal(s->item, s->op, KIND_BAD_ARGUMENT, "%s is given no image", s->call->name);
    return NULL;
}

static bool open_picture(const struct step *s, struct picture *ret)
{
    const struct image *image = image_of(s);
    if (!image)
        return false;
    *ret = (struct picture){ s, step_arg(s, 0), .size = { image->width, image->height } };
    if (!pixel_format_of(image, &ret->format))
        return unsupported(s->item, s->op, "an image format that OpenCL does not define");
    /* In a module it is the channels that say whether an integer has a sign. */
    const bool either_sign =
        item_run(s->item)->program->is_module && s->call->variant == COLOUR_INT;
    if (!pixel_fits(&ret->format, s->call->variant) &&
        !(either_sign && pixel_fits(&ret->format, COLOUR_UINT)))
        return fatal(s->item, s->op, KIND_BAD_ARGUMENT, "%s does not fit channels of type %s",
                     s->call->name, image_word(CHANNEL_TYPE, image->channel_type));
    return true;
}

static void problem_outside(const struct picture *p, uint32_t axis, double coordinate)
{
    problem(p->step->item, p->step->op, KIND_BAD_ARGUMENT,
            "%s's coordinate %" PRIu32 " is %.10g, outside an image of %" PRId64 " by %" PRId64,
            p->step->call->name, axis, coordinate, p->size[0], p->size[1]);
}

/* For a call without a sampler. */
static struct lane pixel_at(const struct picture *p, const struct lane *coordinates)
{
    struct interval within = { 0, 0 };
    int64_t own = 0;
    bool inside = true;
    for (uint32_t axis = 2; axis-- > 0;) {
        const struct interval c = lane_interval(&coordinates[axis], 32, true);
        const int64_t at = sign_extend(coordinates[axis].bits, 32), size = p->size[axis];
        if (at < 0 || at >= size)
            problem_outside(p, axis, (double)at);
        inside &= c.lo >= 0 && c.hi < size;
        own = own * size + MIN(MAX(at, 0), size - 1);
        within = (struct interval){ within.lo * size + c.lo, within.hi * size + c.hi };
    }
    const uint32_t cause = lanes_cause(&coordinates[0], &coordinates[1]);
    const struct lane index =
        inside ? lane_within((uint64_t)own, 64, within, cause)
               : lane_free((uint64_t)own, cause ? cause : undefined_cause(p->step));
    return pointer_add(p->pointer, &index, 64, p->format.size);
}

/* Its bits in unfenced_pixels. */
static uint64_t pixel_hash(const struct picture *p, const struct lane *pointer)
{
    if (lane_cause(pointer))
        return UINT64_MAX;
    return UINT64_C(1) << random_mix(pointer->bits << OBJECT_BITS |
                                     pointer_object(p->step->item, pointer)->owner) %
                              64;
}

static bool write_image(const struct step *s)
{
    for (uint32_t axis = 0; axis < 2; axis++)
        if (lane_is_unset(step_arg(s, 1) + axis))
            return call_check_set(s);
    struct picture p;
    if (!open_picture(s, &p))
        return false;
    const struct lane pointer = pixel_at(&p, step_arg(s, 1));
    s->item->unfenced_pixels |= pixel_hash(&p, &pointer);
    return pixel_write(s, &p.format, &pointer, step_arg(s, 2));
}

static uint32_t addressing(const struct picture *p)
{
    return p->sampler & SAMPLER_ADDRESSING;
}

/* NULL if nothing is wrong with it. */
static const char *sampler_fault(const struct picture *p)
{
    const bool normalises = p->sampler & SAMPLER_NORMALIZED, filters = p->sampler & SAMPLER_LINEAR;
    if (addressing(p) > SAMPLER_MIRRORED_REPEAT || (filters && p->sampler & SAMPLER_NEAREST))
        return "has two addressing modes or filters";
    if (!p->step->call->args[2].is_real && (normalises || filters))
        return "normalises or filters integer coordinates";
    if (filters && !colour_slot(p->step).is_real)
        return "filters integers";
    if (addressing(p) >= SAMPLER_REPEAT && !normalises)
        return "repeats without normalising";
    return NULL;
}

static struct real coordinate_of(const struct step *s, uint32_t axis)
{
    const struct lane *l = step_arg(s, 2) + axis;
    if (s->call->args[2].is_real)
        return real_read(s->item, s->op, l, s->call->args[2].width);
    const struct interval c = lane_interval(l, 32, true);
    return (struct real){ .value = (double)sign_extend(l->bits, 32),
                          .lo = (double)(int64_t)c.lo,
                          .hi = (double)(int64_t)c.hi,
                          .cause = lane_cause(l) };
}

static struct axis axis_of(const struct picture *p, uint32_t axis)
{
    const struct step *s = p->step;
    const struct real c = coordinate_of(s, axis);
    const double size = (double)p->size[axis], scale = p->sampler & SAMPLER_NORMALIZED ? size : 1;
    const double own = c.value * scale, far = MAX(fabs(c.lo), fabs(c.hi)) * scale;
    if (!isfinite(own) || (!addressing(p) && (own < 0 || own >= size)))
        problem_outside(p, axis, own);
    if (c.class != REAL_NUMBER || far > 0x1p31)
        return (struct axis){ .is_free = true,
                              .cause = c.cause ? c.cause
                                               : BECAUSE(s->op, KIND_SAMPLING,
                                                         "has a coordinate beyond any int") };
    const bool filters = p->sampler & SAMPLER_LINEAR,
               rough = filters || p->sampler & SAMPLER_NORMALIZED;
    const double reach = rough ? (filters ? 0.5 : 0) + SLACK + far * RELATIVE_SLACK : 0;
    struct axis a = { own, (int64_t)floor(c.lo * scale - reach),
                      (int64_t)floor(c.hi * scale + reach), c.cause, false };
    if (!a.cause && a.first != a.last)
        a.cause = filters ? BECAUSE(s->op, KIND_SAMPLING, "filters, with no bound on the error")
                          : BECAUSE(s->op, KIND_SAMPLING,
                                    "may take a neighbouring pixel at normalised coordinates");
    if (addressing(p) == SAMPLER_CLAMP || addressing(p) == SAMPLER_CLAMP_TO_EDGE) {
        a.first = MIN(MAX(a.first, -1), p->size[axis]);
        a.last = MIN(MAX(a.last, -1), p->size[axis]);
    }
    return a;
}

/* The result is outside the image only for the border, or with no addressing mode. */
static int64_t address(const struct picture *p, uint32_t axis, int64_t at)
{
    const int64_t size = p->size[axis];
    if (addressing(p) == SAMPLER_CLAMP_TO_EDGE)
        return MIN(MAX(at, 0), size - 1);
    if (addressing(p) < SAMPLER_REPEAT)
        return at;
    const int64_t folded = (at % (2 * size) + 2 * size) % (2 * size);
    return addressing(p) == SAMPLER_REPEAT ? folded % size : MIN(folded, 2 * size - 1 - folded);
}

static bool fetch(const struct picture *p, int64_t i, int64_t j, struct lane *ret)
{
    const int64_t x = address(p, 0, i), y = address(p, 1, j);
    if (x >= 0 && x < p->size[0] && y >= 0 && y < p->size[1]) {
        const struct lane pointer = pointer_move(p->pointer, (y * p->size[0] + x) * p->format.size);
        return pixel_read(p->step, &p->format, &pointer, ret);
    }
    pixel_border(p->step, &p->format, ret);
    for (uint32_t k = 0; k < COLOUR_LANES && !addressing(p); k++)
        ret[k] = lane_free(ret[k].bits, BECAUSE(p->step->op, KIND_SAMPLING,
                                                "may reach outside the image, with no "
                                                "addressing mode"));
    return true;
}

/* Makes the colour hold every pixel that may take part. */
static bool take_hull(const struct picture *p, const struct axis a[static 2], uint32_t cause,
                      struct lane *colour)
{
    const int64_t columns = a[0].last - a[0].first + 1, rows = a[1].last - a[1].first + 1;
    if (MAX(columns, rows) > HULL_MAX || columns * rows > HULL_MAX) {
        for (uint32_t k = 0; k < COLOUR_LANES; k++)
            colour[k] = lane_loosen(&colour[k], cause);
        return true;
    }
    for (int64_t n = 0; columns * rows > 1 && n < columns * rows; n++) {
        struct lane other[COLOUR_LANES];
        if (!fetch(p, a[0].first + n % columns, a[1].first + n / columns, other))
            return false;
        for (uint32_t k = 0; k < COLOUR_LANES; k++)
            colour[k] = lane_join(&colour[k], &other[k], colour_slot(p->step), cause);
    }
    return true;
}

static bool interpolate(const struct picture *p, const struct axis a[static 2], double *sums)
{
    const double u = a[0].own - 0.5, v = a[1].own - 0.5;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const double x = floor(u) + (corner & 1), y = floor(v) + (corner >> 1);
        struct lane pixel[COLOUR_LANES];
        if (!fetch(p, (int64_t)x, (int64_t)y, pixel))
            return false;
        for (uint32_t k = 0; k < COLOUR_LANES; k++)
            sums[k] += (1 - fabs(u - x)) * (1 - fabs(v - y)) *
                       format_decode(colour_slot(p->step).width, pixel[k].bits);
    }
    return true;
}

static struct lane filtered(const struct picture *p, const struct lane *hull, double value,
                            uint32_t cause)
{
    const struct step *s = p->step;
    const uint32_t width = colour_slot(s).width;
    if (lane_is_unset(hull))
        return *hull;
    const struct real x = real_read(s->item, s->op, hull, width);
    const uint32_t type = pointer_object(s->item, p->pointer)->image->channel_type;
    if (x.class != REAL_NUMBER || !isfinite(x.hi - x.lo) ||
        (item_freedom(s->item, 32) & FLOAT_EMBEDDED && (type == CL_FLOAT || type == CL_HALF_FLOAT)))
        return real_any(s->op, width, value, cause);
    const struct real_result r = { .value = fmin(fmax(value, x.lo), x.hi),
                                   .lo = x.lo,
                                   .hi = x.hi,
                                   .ulps = 4,
                                   .absolute =
                                       pixel_filter_error(&p->format, MAX(fabs(x.lo), fabs(x.hi))),
                                   .cause = cause };
    return real_write(s->item, s->op, width, &r);
}

static bool sample(const struct picture *p)
{
    const struct axis a[2] = { axis_of(p, 0), axis_of(p, 1) };
    if (a[0].is_free || a[1].is_free)
        return give_free(p->step, a[a[1].is_free].cause);
    const uint32_t cause = a[0].cause ? a[0].cause : a[1].cause;
    struct lane *colour = step_result(p->step);
    if (!fetch(p, (int64_t)floor(a[0].own), (int64_t)floor(a[1].own), colour) ||
        !take_hull(p, a, cause, colour))
        return false;
    if (!(p->sampler & SAMPLER_LINEAR))
        return true;
    double sums[COLOUR_LANES] = { 0 };
    if (!interpolate(p, a, sums))
        return false;
    for (uint32_t k = 0; k < COLOUR_LANES; k++)
        colour[k] = filtered(p, &colour[k], sums[k], cause);
    return true;
}

static void loosen(const struct step *s, uint32_t cause)
{
    for (uint32_t k = 0; k < COLOUR_LANES; k++)
        step_result(s)[k] = lane_loosen(&step_result(s)[k], cause);
}

static bool read_pixels(struct picture *p)
{
    const struct step *s = p->step;
    if (s->call->n_args == 2) {
        const struct lane pointer = pixel_at(p, step_arg(s, 1));
        if (!pixel_read(s, &p->format, &pointer, step_result(s)))
            return false;
        if (pointer_object(s->item, p->pointer)->plan->is_written &&
            s->item->unfenced_pixels & pixel_hash(p, &pointer))
            loosen(s, BECAUSE(s->op, "image-fence",
                              "need not see a write with no CLK_IMAGE_MEM_FENCE after it"));
        return true;
    }
    p->sampler = (uint32_t)step_arg(s, 1)->bits;
    if (!sampler_fault(p))
        return sample(p);
    problem(s->item, s->op, KIND_BAD_ARGUMENT, "%s is given a sampler that %s", s->call->name,
            sampler_fault(p));
    return give_free(s, undefined_cause(s));
}

static bool read_image(const struct step *s)
{
    struct picture p;
    if (!open_picture(s, &p) || !read_pixels(&p))
        return false;
    /* Another execution may have another image or sampler. */
    const uint32_t sampler = s->call->n_args == 3 ? lane_cause(step_arg(s, 1)) : 0;
    const uint32_t open = sampler ? sampler : lane_cause(p.pointer);
    if (open)
        loosen(s, open);
    return true;
}

enum { QUERY_WIDTH, QUERY_HEIGHT, QUERY_ORDER, QUERY_TYPE };

static bool query(const struct step *s)
{
    const struct image *image = image_of(s);
    if (!image)
        return false;
    const uint64_t answers[] = { image->width, image->height, image->channel_order,
                                 image->channel_type };
    const uint32_t open = lane_cause(step_arg(s, 0));
    for (uint32_t i = 0; i < s->call->result.lanes; i++) {
        const uint64_t answer = answers[s->call->variant + i];
        step_result(s)[i] = open ? lane_free(answer, open) : lane_exact(answer);
    }
    return true;
}

/* The other overloads are for other kinds of image, or for levels of detail. */
static bool is_plain_read(struct call *call)
{
    return (call->n_args == 2 || call->n_args == 3) && call->args[call->n_args - 1].lanes == 2 &&
           call->result.lanes == COLOUR_LANES;
}

static bool is_plain_write(struct call *call)
{
    return call->n_args == 3 && call->args[1].lanes == 2 && call->args[2].lanes == COLOUR_LANES;
}

static bool is_plain_query(struct call *call)
{
    return call->n_args == 1 && call->result.lanes <= 2;
}

#define READ(name, type)                                                          \
    {                                                                             \
        name, .whole = read_image, .flags = BUILTIN_NEEDS_SET, .variant = (type), \
              .accept = is_plain_read                                             \
    }
#define WRITE(name, type)                                                       \
    {                                                                           \
        name, .whole = write_image, .variant = (type), .accept = is_plain_write \
    }
#define QUERY(name, what)                                                 \
    {                                                                     \
        name, .whole = query, .variant = (what), .accept = is_plain_query \
    }

static const struct builtin rows[] = {
    READ("read_imagef", COLOUR_FLOAT),
    READ("read_imageh", COLOUR_HALF),
    READ("read_imagei", COLOUR_INT),
    READ("read_imageui", COLOUR_UINT),
    WRITE("write_imagef", COLOUR_FLOAT),
    WRITE("write_imageh", COLOUR_HALF),
    WRITE("write_imagei", COLOUR_INT),
    WRITE("write_imageui", COLOUR_UINT),
    QUERY("get_image_width", QUERY_WIDTH),
    QUERY("get_image_height", QUERY_HEIGHT),
    QUERY("get_image_dim", QUERY_WIDTH),
    QUERY("get_image_channel_order", QUERY_ORDER),
    QUERY("get_image_channel_data_type", QUERY_TYPE),
};

BUILTIN_FAMILY(builtins_images, rows);
