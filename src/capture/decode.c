/* The layer knows what each argument is, and the signature what it means. */
#include "capture/decode.h"

#include <CL/cl.h>
#include <inttypes.h>

#include "capture/wire.h"
#include "case/formats/read_launch.h"
#include "case/image.h"
#include "case/limits.h"

#define CUT_SHORT "the application ended while it was being sent"

static const struct value_type plain_bytes = { SCALAR_UCHAR, 1 };

static struct value_type type_of(const struct signature_parameter *parameter, size_t size)
{
    struct value_type type = parameter ? parameter->type : plain_bytes;
    if (size % value_type_size(type) != 0)
        type.width = 1;
    return size % value_type_size(type) == 0 ? type : plain_bytes;
}

static enum scalar channel_scalar(uint32_t channel_type)
{
    switch (channel_type) {
    case CL_FLOAT:
        return SCALAR_FLOAT;
    case CL_HALF_FLOAT:
        return SCALAR_HALF;
    case CL_SNORM_INT8:
    case CL_SIGNED_INT8:
        return SCALAR_CHAR;
    case CL_UNORM_INT8:
    case CL_UNSIGNED_INT8:
        return SCALAR_UCHAR;
    case CL_SNORM_INT16:
    case CL_SIGNED_INT16:
        return SCALAR_SHORT;
    case CL_SIGNED_INT32:
        return SCALAR_INT;
    case CL_UNSIGNED_INT32:
    case CL_UNORM_INT_101010:
        return SCALAR_UINT;
    default:
        return SCALAR_USHORT;
    }
}

static int decode_image(const struct capture_arg *w, struct arg *a, struct error *error)
{
    a->image = (struct image){ w->width, w->height, w->channel_order, w->channel_type };
    const size_t pixel = image_pixel_size(&a->image);
    const enum scalar s = channel_scalar(w->channel_type);
    a->in.type = (struct value_type){ s, (uint32_t)(pixel / scalar_size(s)) };
    if (pixel == 0 || pixel != value_type_size(a->in.type) ||
        w->size != (uint64_t)w->width * w->height * pixel)
        return FAIL(error, ENOTSUP, "argument %u is an image of a format that a case cannot name",
                    a->index);
    return 0;
}

static int decode_sampler(const struct capture_arg *w, struct arg *a, struct error *error)
{
    a->sampler = (struct sampler){ w->normalized, w->addressing, w->filter };
    if (!image_word(ADDRESSING_MODE, w->addressing) || !image_word(FILTER_MODE, w->filter))
        return FAIL(error, ENOTSUP, "argument %u is a sampler that a case cannot name", a->index);
    return 0;
}

/* Without a signature, a case's null buffer also serves as eight bytes of local memory. */
static enum arg_kind kind_of(const struct capture_arg *w, const uint8_t *bytes,
                             const struct signature_parameter *parameter)
{
    static const enum arg_kind kinds[] = { ARG_VALUE, ARG_LOCAL, ARG_BUFFER, ARG_IMAGE,
                                           ARG_SAMPLER };
    const bool takes_buffer = parameter && parameter->kind == ARG_BUFFER;
    const bool is_handle = w->size == sizeof(cl_mem);
    if (w->kind == CAPTURE_NO_VALUE && is_handle && (takes_buffer || !parameter))
        return ARG_NULL;
    if (w->kind == CAPTURE_VALUE && is_handle && takes_buffer &&
        scalar_bits(SCALAR_ULONG, bytes) == 0)
        return ARG_NULL;
    return kinds[w->kind];
}

static bool fits(const struct arg *a, const struct signature_parameter *parameter)
{
    return a->kind == ARG_NULL || (a->kind == parameter->kind && !parameter->beyond_cases);
}

/* Memory that was never written often holds old addresses, so the type must suit them too. */
static bool holds_pointers(const struct capture_arg *w, const struct signature_parameter *parameter)
{
    if (!parameter)
        return w->has_addresses;
    return (w->is_pointer && parameter->has_pointers) ||
           (w->has_addresses && (parameter->has_pointers || parameter->has_longs));
}

static int decode_arg(struct frame *message, const struct signature_parameter *parameter,
                      struct capture_arg *w, struct arg *a, struct error *error)
{
    size_t length;
    frame_get(message, w, sizeof *w);
    const uint8_t *bytes = frame_get_bytes(message, &length);
    const bool has_bytes = w->kind != CAPTURE_NO_VALUE && w->kind != CAPTURE_SAMPLER;
    if (message->bad || w->kind >= CAPTURE_KINDS || (has_bytes && (length != w->size || !length)))
        return FAIL(error, EBADMSG, CUT_SHORT);
    if (w->kind != CAPTURE_SAMPLER && (w->size == 0 || w->size > CASE_BUFFER_MAX))
        return FAIL(error, E2BIG, "argument %u has a size that a case cannot hold", a->index);
    a->kind = kind_of(w, bytes, parameter);
    if (parameter && !fits(a, parameter))
        return FAIL(error, ENOTSUP,
                    "argument %u (%s) is a pipe, a queue or a 3D image, or was shared with a "
                    "graphics API or made by an extension",
                    a->index, parameter->name);
    if (holds_pointers(w, parameter))
        return FAIL(
            error, ENOTSUP,
            "argument %u holds pointers into shared virtual memory, which a case cannot hold",
            a->index);
    if (a->kind == ARG_SAMPLER)
        return decode_sampler(w, a, error);
    a->size = a->kind == ARG_NULL ? 0 : w->size;
    if (a->kind == ARG_NULL || a->kind == ARG_LOCAL)
        return 0;

    a->in.type = type_of(parameter, length);
    if (a->kind == ARG_IMAGE && decode_image(w, a, error) < 0)
        return -ENOTSUP;
    a->in.count = length / value_type_size(a->in.type);
    a->in.bytes = xmemdup(bytes, length);
    if (!w->read_only && (!parameter || parameter->writable))
        arg_compare(a);
    return 0;
}

static bool overlap(const struct capture_arg *a, const struct capture_arg *b)
{
    return a->kind == CAPTURE_BUFFER && b->kind == CAPTURE_BUFFER && a->root == b->root &&
           a->offset < b->offset + b->size && b->offset < a->offset + a->size;
}

/* The largest argument that holds all of argument `i`, and of those the first. */
static uint32_t find_owner(const struct capture_arg *wires, uint32_t count, uint32_t i)
{
    const struct capture_arg *w = &wires[i];
    uint32_t owner = i;
    for (uint32_t k = 0; k < count; k++) {
        const struct capture_arg *o = &wires[k];
        if (overlap(o, w) && o->offset <= w->offset && w->offset + w->size <= o->offset + o->size &&
            (o->size > wires[owner].size || (o->size == wires[owner].size && k < owner)))
            owner = k;
    }
    return owner;
}

static void make_alias(struct arg *a, struct arg *owner, size_t offset)
{
    if (a->output != OUTPUT_NONE)
        arg_compare(owner);
    const struct arg alias = { .index = a->index,
                               .kind = ARG_ALIAS,
                               .size = a->size,
                               .in = { plain_bytes, a->size, NULL },
                               .alias_index = owner->index,
                               .alias_offset = offset };
    arg_clear(a);
    *a = alias;
}

/* Sub-buffers that share no bytes, or only bytes that nobody writes, are buffers of their own. */
static int join_aliases(const struct capture_arg *wires, struct launch *l, struct error *error)
{
    const uint32_t count = (uint32_t)l->n_args;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t owner = find_owner(wires, count, i);
        if (owner != i)
            make_alias(&l->args[i], &l->args[owner], wires[i].offset - wires[owner].offset);
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < count; k++)
            if (i != k && l->args[i].output != OUTPUT_NONE && l->args[k].kind == ARG_BUFFER &&
                overlap(&wires[i], &wires[k]))
                return FAIL(error, ENOTSUP,
                            "it may write to argument %u, a sub-buffer that partly overlaps "
                            "argument %u, which OpenCL leaves undefined",
                            i, k);
    return 0;
}

static int decode_geometry(const struct capture_launch *w, struct launch *l, struct error *error)
{
    l->dimensions = w->dimensions;
    l->has_local = w->has_local;
    l->has_offset = w->has_offset && (w->offset[0] || w->offset[1] || w->offset[2]);
    memcpy(l->global, w->global, sizeof l->global);
    memcpy(l->local, w->local, sizeof l->local);
    memcpy(l->offset, w->offset, sizeof l->offset);
    if (launch_settle_geometry(&(struct reader){ .path = "" }, l) < 0)
        return FAIL(error, EINVAL, "its sizes are ones that OpenCL does not allow");
    return 0;
}

int decode_launch(struct frame *message, const struct signature *signature, struct launch *l,
                  struct strings *notes, struct error *error)
{
    struct capture_launch w;
    frame_get(message, &w, sizeof w);
    if (message->bad || w.dimensions < 1 || w.dimensions > 3 || w.n_args > CASE_ARGS_MAX)
        return FAIL(error, EBADMSG, CUT_SHORT);
    /* The device's own macros may have given its compiler another signature than clang's. */
    const bool typed = signature->n_parameters == w.n_args;

    AUTO_FREE struct capture_arg *wires = xcalloc(w.n_args + 1, sizeof *wires);
    int r = decode_geometry(&w, l, error);
    for (uint32_t i = 0; r == 0 && i < w.n_args; i++)
        r = decode_arg(message, typed ? &signature->parameters[i] : NULL, &wires[i],
                       launch_put_arg(l, i), error);
    if (r == 0)
        r = join_aliases(wires, l, error);
    for (uint32_t i = 0; r == 0 && i < w.n_args; i++)
        if (wires[i].is_pointer && wires[i].offset > 0)
            strings_take(notes, xasprintf("argument %u pointed %" PRIu64
                                          " bytes into shared virtual memory, and starts there",
                                          i, wires[i].offset));
    return r;
}
