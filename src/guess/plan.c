/*
 * The geometry comes first, and the rest follows from it: integers passed by value are taken for
 * the size of the launch, unless their names say otherwise, and buffers hold several elements for
 * each work-item.
 */
#include "guess/plan.h"

#include <CL/cl.h>

#include "case/limits.h"
#include "guess/parameter.h"

#define LONE_ITEM_COUNT 16
/* Two sub-groups on most devices. */
#define SUB_GROUPS_ITEMS 64
#define APART_ROOM 256
#define ELEMENTS_PER_ITEM 4
#define ROOMY_BYTES_MAX (16 * MIB)
/* Well within what every device has. */
#define CONSTANT_BYTES_MAX 16384
#define LOCAL_BYTES_MAX 4096

struct context {
    const uint32_t *settings;
    const struct survey *survey;
    struct launch *launch;
};

static uint64_t setting_or(const struct context *x, enum setting setting, uint64_t otherwise)
{
    return x->settings[setting] ? x->settings[setting] : otherwise;
}

/* A local array is most often a tile with a cell for each item, and perhaps a border. */
static uint64_t group_side(const struct context *x, uint32_t dimensions)
{
    static const uint64_t usual[] = { 16, 4, 2 }, largest[] = { 256, 32, 4 };
    uint64_t side = usual[dimensions - 1];
    if (!x->survey->tells_items && !x->survey->cooperates)
        return setting_or(x, SETTING_GROUP, 1);
    if (x->survey->has_sub_groups)
        side =
            dimensions == 1 ? MAX(SUB_GROUPS_ITEMS, 2 * x->survey->required_sub_group) : 2 * side;
    if (x->survey->tile >= 4 && x->survey->tile <= 4 * largest[dimensions - 1])
        for (side = largest[dimensions - 1]; side > x->survey->tile;)
            side /= 2;
    return MIN(setting_or(x, SETTING_GROUP, side), largest[dimensions - 1]);
}

static void choose_geometry(const struct context *x, const struct overrides *given)
{
    const struct survey *s = x->survey;
    struct launch *l = x->launch;
    l->dimensions = MAX(s->dimensions, given->local.dimensions);
    l->has_local = true;
    const uint64_t side = group_side(x, l->dimensions);
    const uint64_t groups = !s->tells_groups ? 1 : l->dimensions == 1 && side <= 16 ? 4 : 2;
    for (uint32_t d = 0; d < 3; d++) {
        const bool used = d < l->dimensions;
        l->local[d] = given->local.dimensions ? given->local.sizes[d]
                      : s->required[d]        ? s->required[d]
                      : used                  ? side
                                              : 1;
        l->global[d] = l->local[d] * (used ? setting_or(x, SETTING_GROUPS, groups) : 1);
    }
    struct overrides sizes = *given;
    if (!sizes.global.dimensions && x->settings[SETTING_ITEMS])
        sizes.global = (struct extent){ 1, { x->settings[SETTING_ITEMS], 1, 1 } };
    overrides_set_geometry(&sizes, l);
    /* A prime number of items would leave each alone in its group. */
    if (!given->local.dimensions && side > 1 && l->dimensions == 1 && l->local[0] == 1 &&
        l->global[0] <= 256)
        l->local[0] = l->global[0];
    if (s->required[0] && !given->local.dimensions)
        memcpy(l->local, s->required, sizeof l->local);
}

/* How far the data is taken to reach along a dimension. */
static uint64_t extent(const struct context *x, uint32_t dimension)
{
    const struct launch *l = x->launch;
    if (!x->survey->tells_items && !x->survey->tells_groups)
        return LONE_ITEM_COUNT;
    return l->global[dimension < l->dimensions ? dimension : 0];
}

static bool name_has(const char *name, const char *parts)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, parts, " ");
    for (size_t i = 0; i < list.count; i++)
        if (strcasestr(name, list.items[i]))
            return true;
    return false;
}

static double product(const uint64_t sizes[3])
{
    return (double)sizes[0] * (double)sizes[1] * (double)sizes[2];
}

static uint64_t choose_integer(const struct context *x, const struct arg *a, const struct member *m)
{
    const uint64_t largest = UINT64_MAX >> (65 - 8 * scalar_size(m->scalar));
    if (x->settings[SETTING_APART] && !strings_has(&x->survey->bounds, m->name))
        return (uint64_t)MIN(product(x->launch->global) * (a->index + 1), (double)largest / 2);
    if (name_has(m->name, "offset start begin first base index idx"))
        return strings_has(&x->survey->divisors, m->name);
    if (name_has(m->name, "radius incx incy") ||
        (x->launch->dimensions == 1 && name_has(m->name, "stride")))
        return 1;
    const uint32_t dimension = name_has(m->name, "depth") ? 2 : name_has(m->name, "height rows");
    return MIN(setting_or(x, SETTING_COUNT, extent(x, dimension)), largest);
}

/* Reals are positive, for roots and conversions, and exact in every floating type. */
static void set_member(const struct context *x, const struct arg *a, const struct member *m,
                       size_t index, uint32_t random, uint8_t *bytes)
{
    const enum filling filling = x->settings[SETTING_FILLING];
    if (scalar_is_float(m->scalar) && filling == FILLING_DISTINCT && a->kind != ARG_VALUE)
        scalar_set_real(m->scalar, (double)(m->scalar == SCALAR_HALF ? index % 2048 : index),
                        bytes);
    else if (scalar_is_float(m->scalar))
        scalar_set_real(m->scalar, (1 + random % 1023) / (filling == FILLING_TINY ? 1024.0 : 256.0),
                        bytes);
    else if (a->kind == ARG_VALUE)
        scalar_set_bits(m->scalar, choose_integer(x, a, m), bytes);
    else if (filling == FILLING_DISTINCT)
        scalar_set_bits(m->scalar, index, bytes);
    else
        scalar_set_bits(m->scalar, filling == FILLING_TINY ? random % 2 : 1 + random % 15, bytes);
}

static void fill(const struct context *x, struct arg *a, const struct element *e, size_t count)
{
    arg_allot(a, e, count);
    AUTO_FREE uint32_t *random = xcalloc(e->n_members + 1, sizeof *random);
    struct data draws = { { SCALAR_UINT, 1 }, e->n_members, (uint8_t *)random };
    for (size_t i = 0; i < count; i++) {
        data_randomise(&draws, (uint64_t)a->index << 32 | i);
        for (size_t k = 0; k < e->n_members; k++)
            set_member(x, a, &e->members[k], i, random[k],
                       a->in.bytes + i * e->size + e->members[k].offset);
    }
}

/* At least one element for each of `items`, where the limit on a case allows. */
static size_t choose_length(const struct context *x, const struct element *e, double items,
                            size_t most_bytes)
{
    const double usual = MAX(items, LONE_ITEM_COUNT) * ELEMENTS_PER_ITEM;
    const size_t fitting = most_bytes / e->size, limit = CASE_BUFFER_MAX / e->size;
    const uint64_t room = setting_or(x, SETTING_ROOM, x->settings[SETTING_APART] ? APART_ROOM : 1);
    const double roomy = MIN(usual * (double)room, (double)fitting);
    return (size_t)(items > (double)limit ? roomy : MAX(roomy, items));
}

static void choose_buffer(const struct context *x, const struct node *parameter,
                          const struct element *e, struct arg *a)
{
    const double items = product(x->launch->global);
    const size_t most = MAX(CONSTANT_BYTES_MAX / e->size, 1);
    const size_t length = choose_length(x, e, items, ROOMY_BYTES_MAX);
    fill(x, a, e, parameter->type->element->space == SPACE_CONSTANT ? MIN(length, most) : length);
    /* Counters, flags and locks start from 0. */
    if (str_starts(parameter->type->element->spelling, "_Atomic") ||
        strings_has(&x->survey->counters, parameter->name))
        memset(a->in.bytes, 0, a->size);
}

/* The builtin that it is passed to says what its pixels are; failing that, any such builtin does.
 */
static enum scalar pixel_scalar(const struct survey *s, const struct node *parameter)
{
    AUTO_FREE char *ending = xasprintf(" %s", parameter->name);
    const char *call = s->image_calls.count > 0 ? s->image_calls.items[0] : "";
    for (size_t i = 0; i < s->image_calls.count; i++)
        if (str_ends(s->image_calls.items[i], ending))
            call = s->image_calls.items[i];
    return strstr(call, "_imageui ")  ? SCALAR_UINT
           : strstr(call, "_imagei ") ? SCALAR_INT
                                      : SCALAR_FLOAT;
}

static void choose_image(const struct context *x, const struct node *parameter, struct arg *a)
{
    const enum scalar s = pixel_scalar(x->survey, parameter);
    const uint64_t room = x->settings[SETTING_ROOM] ? 4 : 1, side_max = 2048;
    a->image = (struct image){ (uint32_t)MIN(extent(x, 0) * room, side_max),
                               (uint32_t)MIN(extent(x, 1) * room, side_max), CL_RGBA,
                               s == SCALAR_FLOAT ? CL_FLOAT
                               : s == SCALAR_INT ? CL_SIGNED_INT32
                                                 : CL_UNSIGNED_INT32 };
    AUTO_ELEMENT pixel = { 0 };
    element_of_type((struct value_type){ s, 4 }, &pixel);
    fill(x, a, &pixel, (size_t)a->image.width * a->image.height);
    if (strstr(parameter->type->spelling, "write_only"))
        free(MOVE(a->in.bytes));
}

static int choose_arg(const struct context *x, const struct node *parameter, struct arg *a)
{
    AUTO_ELEMENT e = { 0 };
    a->kind = parameter_kind(parameter);
    const char *spelling = parameter->type->spelling;
    if (element_of_parameter(parameter, &e) < 0 || strstr(spelling, "pipe ") ||
        str_has_word("queue_t clk_event_t", spelling) ||
        (a->kind == ARG_IMAGE && !str_ends(spelling, "image2d_t")))
        return -ENOTSUP;

    if (a->kind == ARG_BUFFER)
        choose_buffer(x, parameter, &e, a);
    else if (a->kind == ARG_LOCAL)
        a->size = e.size * choose_length(x, &e, product(x->launch->local), LOCAL_BYTES_MAX);
    else if (a->kind == ARG_IMAGE)
        choose_image(x, parameter, a);
    else if (a->kind == ARG_SAMPLER)
        a->sampler = (struct sampler){ false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST };
    else
        fill(x, a, &e, 1);
    if (parameter_is_writable(parameter))
        arg_compare(a);
    return 0;
}

/* Before anything is filled, which would take minutes. */
static int check_room(const struct context *x, const struct overrides *given, struct error *error)
{
    const struct node *kernel = x->survey->kernel, *parameter;
    double total = 0;
    for (uint32_t i = 0; (parameter = kernel_parameter(kernel, i)); i++) {
        const struct type *element = parameter->type->element;
        if (!element || element->space != SPACE_GLOBAL || overrides_give_arg(given, kernel, i))
            continue;
        const double size = product(x->launch->global) * (double)element->size;
        total += size;
        if (size > CASE_BUFFER_MAX || total > CASE_DATA_MAX)
            return FAIL(error, E2BIG,
                        "with an element of `%s` for each work-item, the buffers are above the "
                        "limits of %zu MiB each and %zu together; give a smaller --global, or "
                        "--arg '%s=[COUNT]'",
                        parameter->name, CASE_BUFFER_MAX / MIB, CASE_DATA_MAX / MIB,
                        parameter->name);
    }
    return 0;
}

int plan_launch(const struct plan *plan, const struct survey *survey, const struct overrides *given,
                struct launch *l, struct error *error)
{
    const struct context x = { plan->settings, survey, l };
    l->kernel = xstrdup(survey->kernel->name);
    l->printed = survey->prints ? OUTPUT_COMPARED : OUTPUT_NONE;
    choose_geometry(&x, given);
    if (given->global.dimensions && check_room(&x, given, error) < 0)
        return -E2BIG;
    const struct node *parameter;
    for (uint32_t i = 0; (parameter = kernel_parameter(survey->kernel, i)); i++)
        if (i == CASE_ARGS_MAX || choose_arg(&x, parameter, launch_put_arg(l, i)) < 0)
            return FAIL(error, ENOTSUP, "a case cannot hold the argument `%s %s`",
                        parameter->type->spelling, parameter->name);
    return 0;
}
