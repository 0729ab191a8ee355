/* Launches and their arguments. */
#include "case/case.h"

void arg_clear(struct arg *a)
{
    free(a->in.bytes);
    free(a->out.bytes);
    free(a->padding);
    free(a->side_file);
    *a = (struct arg){ 0 };
}

static uint8_t *copy_bytes(const struct data *d)
{
    return d->bytes ? xmemdup(d->bytes, data_size(d)) : NULL;
}

void arg_copy(struct arg *to, const struct arg *from)
{
    *to = *from;
    to->in.bytes = copy_bytes(&from->in);
    to->out.bytes = copy_bytes(&from->out);
    to->padding = xstrdup(from->padding);
    to->side_file = xstrdup(from->side_file);
}

size_t arg_unit(const struct arg *a)
{
    return MAX(value_type_size(a->in.type),
               a->output != OUTPUT_NONE ? value_type_size(a->out.type) : 1);
}

void arg_resize(struct arg *a, size_t size)
{
    a->size = size;
    a->in.count = size / value_type_size(a->in.type);
    if (a->output != OUTPUT_NONE)
        a->out.count = size / value_type_size(a->out.type);
}

bool launch_has_alias_of(const struct launch *l, const struct arg *a)
{
    for (size_t i = 0; i < l->n_args; i++)
        if (l->args[i].kind == ARG_ALIAS && l->args[i].alias_index == a->index)
            return true;
    return false;
}

bool arg_is_memory(const struct arg *a)
{
    return a->kind == ARG_BUFFER || a->kind == ARG_IMAGE || a->kind == ARG_ALIAS;
}

void arg_compare(struct arg *a)
{
    if (!arg_is_memory(a) || a->output != OUTPUT_NONE)
        return;
    a->output = OUTPUT_COMPARED;
    a->out = (struct data){ .type = a->in.type, .count = a->in.count };
}

void launch_copy(struct launch *to, const struct launch *from)
{
    *to = *from;
    to->name = xstrdup(from->name);
    to->kernel = xstrdup(from->kernel);
    to->expected_stdout = xstrdup(from->expected_stdout);
    to->args = NULL;
    to->n_args = 0;
    for (size_t i = 0; i < from->n_args; i++)
        arg_copy(PUSH(to->args, to->n_args), &from->args[i]);
}

void launch_clear(struct launch *l)
{
    for (size_t i = 0; i < l->n_args; i++)
        arg_clear(&l->args[i]);
    free(l->args);
    free(l->name);
    free(l->kernel);
    free(l->expected_stdout);
    *l = (struct launch){ 0 };
}

uint64_t launch_items(const struct launch *l)
{
    return l->global[0] * l->global[1] * l->global[2];
}

uint64_t launch_group_items(const struct launch *l)
{
    return l->has_local ? MAX(l->local[0], 1) * MAX(l->local[1], 1) * MAX(l->local[2], 1)
                        : launch_items(l);
}

struct arg *launch_arg(const struct launch *l, uint32_t index)
{
    for (size_t i = 0; i < l->n_args; i++)
        if (l->args[i].index == index)
            return &l->args[i];
    return NULL;
}

struct arg *launch_put_arg(struct launch *l, uint32_t index)
{
    struct arg *a = launch_arg(l, index);
    if (a) {
        arg_clear(a);
    } else {
        for (a = PUSH(l->args, l->n_args); a > l->args && a[-1].index > index; a--)
            a[0] = a[-1];
    }
    *a = (struct arg){ .index = index };
    return a;
}

static void detach_alias(struct arg *alias, const struct arg *target)
{
    const struct data *in = &target->in;
    const bool whole_elements = in->count > 0 && alias->size % value_type_size(in->type) == 0;
    alias->kind = ARG_BUFFER;
    alias->in.type = whole_elements ? in->type : (struct value_type){ SCALAR_UCHAR, 1 };
    alias->in.count = alias->size / value_type_size(alias->in.type);
    alias->in.bytes = in->bytes ? xmemdup(in->bytes + alias->alias_offset, alias->size) : NULL;
    alias->alias_index = 0;
    alias->alias_offset = 0;
}

void launch_remove_arg(struct launch *l, uint32_t index)
{
    struct arg *gone = launch_arg(l, index);
    if (gone) {
        for (struct arg *a = l->args; a < l->args + l->n_args; a++)
            if (a->kind == ARG_ALIAS && a->alias_index == index)
                detach_alias(a, gone);
        arg_clear(gone);
        l->n_args--;
        memmove(gone, gone + 1, (size_t)(l->args + l->n_args - gone) * sizeof *gone);
    }
    for (size_t i = 0; i < l->n_args; i++) {
        struct arg *a = &l->args[i];
        a->index -= a->index > index;
        a->alias_index -= a->kind == ARG_ALIAS && a->alias_index > index;
    }
}
