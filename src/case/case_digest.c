/*
 * The digest covers what a case means, not how it is spelled: the store keeps it as a key, so it
 * must outlive changes to the writer.
 */
#include <inttypes.h>
#include <math.h>

#include "case/case.h"
#include "case/source.h"

static void add_text(struct buf *out, const char *text)
{
    buf_add(out, text ? text : "", (text ? strlen(text) : 0) + 1);
}

static void add_number(struct buf *out, uint64_t number)
{
    buf_addf(out, "%" PRIu64 " ", number);
}

/* Lanes that are not compared do not count, and one NaN is as good as another. */
static void add_expectation(struct buf *out, const struct data *d)
{
    const enum scalar s = d->type.scalar;
    for (size_t i = 0; i < data_components(d); i++) {
        const uint8_t *bytes = d->bytes + data_offset(d, i);
        if (scalar_is_float(s) && isnan(scalar_real(s, bytes)))
            buf_add(out, "\xff\xff\xff\xff\xff\xff\xff\xff", scalar_size(s));
        else
            buf_add(out, bytes, scalar_size(s));
    }
}

static void add_output(struct buf *out, const struct arg *a)
{
    value_type_write(a->out.type, out);
    buf_addf(out, " %d %" PRIu64 " %a ", a->tolerance.written, a->tolerance.ulp,
             a->tolerance.absolute);
    add_text(out, a->padding && strchr(a->padding, 'x') ? a->padding : NULL);
    if (a->output == OUTPUT_EXPECTED)
        add_expectation(out, &a->out);
}

static void add_arg(struct buf *out, const struct arg *a)
{
    buf_addf(out, "%u %d %d ", a->index, a->kind, a->output);
    if (a->kind == ARG_SAMPLER)
        buf_addf(out, "%d %u %u ", a->sampler.normalized, a->sampler.addressing, a->sampler.filter);
    else if (a->kind != ARG_NULL)
        add_number(out, a->size);
    if (a->kind == ARG_IMAGE)
        buf_addf(out, "%u %u %u %u ", a->image.width, a->image.height, a->image.channel_order,
                 a->image.channel_type);
    if (a->access != BUFFER_READ_WRITE)
        buf_addf(out, "access %d ", a->access);
    if (a->kind == ARG_ALIAS)
        buf_addf(out, "%u %zu ", a->alias_index, a->alias_offset);
    add_text(out, a->in.bytes ? digest_of(a->in.bytes, data_size(&a->in)).hex : NULL);
    if (a->output != OUTPUT_NONE)
        add_output(out, a);
}

static void add_launch(struct buf *out, const struct launch *l)
{
    add_text(out, l->kernel);
    buf_addf(out, "%u %d %d %zu ", l->dimensions, l->expect_fail, l->printed, l->n_args);
    for (uint32_t d = 0; d < l->dimensions; d++) {
        add_number(out, l->global[d]);
        add_number(out, l->has_local ? l->local[d] : 0);
        add_number(out, l->has_offset ? l->offset[d] : 0);
    }
    add_text(out, l->printed == OUTPUT_EXPECTED ? l->expected_stdout : NULL);
    for (size_t i = 0; i < l->n_args; i++)
        add_arg(out, &l->args[i]);
}

struct digest case_digest(const struct kernel_case *c)
{
    AUTO_BUF out = { 0 };
    AUTO_FREE char *source = source_for_writing(c->source);
    const char *const texts[] = {
        source,
        c->options,
        c->platform_regex,
        c->device_regex,
        c->device_features,
        c->device_extensions,
        c->platform_extensions,
    };
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        add_text(&out, texts[i]);
    buf_addf(&out, "%u %u %d %d %u ", MAX(c->clc_version_min, 10), c->clc_version_max,
             c->needs_images, c->expect_build_fail, c->time_limit_ms);
    for (size_t i = 0; i < c->constants.count; i++) {
        const struct spec_constant *k = &c->constants.items[i];
        buf_addf(&out, "constant %u %zu %" PRIu64 " ", k->id, scalar_size(k->scalar),
                 scalar_bits(k->scalar, k->bytes));
    }
    for (size_t i = 0; i < c->n_launches; i++)
        add_launch(&out, &c->launches[i]);
    if (c->settings && *c->settings)
        add_text(&out, c->settings);
    return digest_of(out.data, out.length);
}
