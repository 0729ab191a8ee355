#include "guess/describe.h"

#include <math.h>

#include "guess/parameter.h"

#define VALUES_SHOWN 8

static void describe_value(const struct arg *a, const struct element *e, struct buf *out)
{
    for (size_t i = 0; i < MIN(e->n_members, VALUES_SHOWN); i++) {
        buf_adds(out, i ? "," : "");
        scalar_write(e->members[i].scalar, a->in.bytes + e->members[i].offset, out);
    }
    buf_adds(out, e->n_members > VALUES_SHOWN ? ",..." : "");
}

static void describe_buffer(const struct arg *a, const struct element *e, struct buf *out)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t at = 0; at < a->size; at += e->size) {
        for (const struct member *m = e->members; m && m < e->members + e->n_members; m++) {
            const double value = scalar_real(m->scalar, a->in.bytes + at + m->offset);
            low = fmin(low, value);
            high = fmax(high, value);
        }
    }
    buf_addf(out, "[%zu]", a->size / e->size);
    if (low <= high)
        buf_addf(out, " from %g to %g", floor(low), ceil(high));
}

static void describe_arg(const struct arg *a, const struct node *parameter, struct buf *out)
{
    AUTO_ELEMENT e = { 0 };
    if (element_of_parameter(parameter, &e) < 0)
        return;
    buf_join(out, "; ", parameter->name);
    buf_addc(out, '=');
    if (a->kind == ARG_VALUE) {
        describe_value(a, &e, out);
    } else if (a->kind == ARG_BUFFER) {
        describe_buffer(a, &e, out);
    } else if (a->kind == ARG_LOCAL) {
        buf_addf(out, "[%zu] local", a->size / e.size);
    } else if (a->kind == ARG_IMAGE) {
        buf_addf(out, "%ux%u image of ", a->image.width, a->image.height);
        value_type_write(a->in.type, out);
    } else {
        buf_adds(out, "nearest pixel, clamped to the edge");
    }
}

char *describe_launch(const struct launch *l, const struct node *kernel,
                      const struct overrides *given)
{
    struct buf out = { 0 };
    if (!given->global.dimensions) {
        buf_adds(&out, "global ");
        extent_write(l->dimensions, l->global, &out);
    }
    if (!given->local.dimensions) {
        buf_join(&out, "; ", "local ");
        extent_write(l->dimensions, l->local, &out);
    }
    for (uint32_t i = 0; i < l->n_args; i++)
        if (!overrides_give_arg(given, kernel, i))
            describe_arg(&l->args[i], kernel_parameter(kernel, i), &out);
    return out.data;
}

const char *describe_flags(const char *kind)
{
    if (str_eq(kind, "out-of-bounds"))
        return "--arg 'NAME=[COUNT]' sizes a buffer, --arg NAME=VALUES sets an index or a count, "
               "and --global sets the work-items";
    if (str_has_word("data-race barrier-divergence atomic-order bad-launch", kind))
        return "--global and --local set the real geometry, and --arg NAME=VALUES the inputs";
    return "--arg NAME=VALUES or --arg NAME=@FILE sets the real inputs, and --global and --local "
           "the geometry";
}
