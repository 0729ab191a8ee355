#include "report/arguments.h"

#include "case/image.h"

#define VALUES_SHOWN 16

static bool is_uniform(const struct data *d)
{
    for (size_t i = 1; i < data_components(d); i++)
        if (memcmp(d->bytes, d->bytes + data_offset(d, i), scalar_size(d->type.scalar)) != 0)
            return false;
    return true;
}

static void add_values(const struct data *d, struct buf *out)
{
    if (!d->bytes) {
        buf_adds(out, ", not initialised");
        return;
    }
    const bool uniform = data_components(d) > 1 && is_uniform(d);
    const size_t count = uniform ? 1 : data_components(d);
    for (size_t i = 0; i < MIN(count, VALUES_SHOWN); i++) {
        buf_adds(out, i > 0 ? ", " : uniform ? " = all " : " = ");
        scalar_write(d->type.scalar, d->bytes + data_offset(d, i), out);
    }
    buf_adds(out, count > VALUES_SHOWN ? ", ..." : "");
}

static void add_data(const struct arg *a, struct buf *out)
{
    const struct data *d = a->in.bytes || a->output == OUTPUT_NONE ? &a->in : &a->out;
    if (a->kind == ARG_IMAGE)
        buf_addf(out, "image of %u x %u ", a->image.width, a->image.height);
    value_type_write(d->type, out);
    if (a->kind == ARG_BUFFER)
        buf_addf(out, "[%zu]", d->count);
    add_values(&a->in, out);
}

static void describe(const struct arg *a, struct buf *out)
{
    switch (a->kind) {
    case ARG_NULL:
        buf_adds(out, "NULL");
        break;
    case ARG_LOCAL:
        buf_addf(out, "%zu bytes of local memory", a->size);
        break;
    case ARG_SAMPLER:
        buf_addf(out, "sampler, %snormalised, %s, %s", a->sampler.normalized ? "" : "not ",
                 image_word(ADDRESSING_MODE, a->sampler.addressing),
                 image_word(FILTER_MODE, a->sampler.filter));
        break;
    case ARG_ALIAS:
        buf_addf(out, "%zu bytes of argument %u, from byte %zu", a->size, a->alias_index,
                 a->alias_offset);
        break;
    default:
        add_data(a, out);
    }
}

json_t *arguments_json(const struct launch *l)
{
    json_t *list = json_array();
    for (size_t i = 0; i < l->n_args; i++) {
        AUTO_BUF text = { 0 };
        describe(&l->args[i], &text);
        json_array_append_new(list, json_text(buf_text(&text)));
    }
    return list;
}
