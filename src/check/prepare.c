#include "check/prepare.h"

#include "driver/outcome.h"
#include "lang/options.h"

#define PADDED_TYPE_MAX (1 << 20)

static void mark_contents(const struct type *type, uint64_t at, char *mask, uint64_t size)
{
    if (at + type->size > size)
        return;
    if (type->kind == TYPE_RECORD && type->record) {
        FOR_CHILDREN (member, type->record)
            FOR_SUBTREE (field, member)
                if (field->kind == NODE_FIELD && node_enclosing(field, NODE_RECORD) == type->record)
                    mark_contents(field->type, at + field->offset, mask, size);
    } else if (type->kind == TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->length; i++)
            mark_contents(type->element, at + i * type->element->size, mask, size);
    } else {
        const bool three = type->kind == TYPE_NUMBER && type->number.width == 3;
        memset(mask + at, '.', three ? type->size / 4 * 3 : type->size);
    }
}

/* NULL if the type has no padding. */
static char *padding_of(const struct type *type)
{
    if (type->size == 0 || type->size > PADDED_TYPE_MAX)
        return NULL;
    AUTO_FREE char *mask = xcalloc(type->size + 1, 1);
    memset(mask, 'x', type->size);
    mark_contents(type, 0, mask, type->size);
    return strchr(mask, 'x') ? MOVE(mask) : NULL;
}

char *parameter_padding(const struct node *kernel, uint32_t index)
{
    for (const struct node *n = kernel ? kernel->child : NULL; n; n = n->next)
        if (n->kind == NODE_PARAMETER && index-- == 0)
            return n->type->kind == TYPE_POINTER ? padding_of(n->type->element) : NULL;
    return NULL;
}

static void mark_padding(struct launch *l, const struct node *kernel)
{
    for (struct arg *arg = l->args; arg && arg < l->args + l->n_args; arg++)
        if (arg->output != OUTPUT_NONE && !arg->padding && arg->out.type.width != 3)
            arg->padding = parameter_padding(kernel, arg->index);
}

struct kernel_case *prepare_padding(const struct kernel_case *c, const struct tree *tree)
{
    struct kernel_case *copy = case_copy(c);
    for (size_t i = 0; tree && i < copy->n_launches; i++) {
        const struct node *kernel = tree_function(tree, copy->launches[i].kernel);
        if (kernel)
            mark_padding(&copy->launches[i], kernel);
    }
    return copy;
}

bool case_fill_unwritten(struct kernel_case *c)
{
    bool any = false;
    for (size_t i = 0; i < c->n_launches; i++) {
        for (size_t a = 0; a < c->launches[i].n_args; a++) {
            struct arg *arg = &c->launches[i].args[a];
            if (arg->kind != ARG_BUFFER || arg->in.bytes || arg->output == OUTPUT_NONE)
                continue;
            arg->in = (struct data){ arg->out.type, arg->out.count, xcalloc(arg->size, 1) };
            memset(arg->in.bytes, UNWRITTEN_BYTE, arg->size);
            any = true;
        }
    }
    return any;
}

void case_forget_expectations(struct kernel_case *c)
{
    for (struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++) {
        for (size_t a = 0; a < l->n_args; a++) {
            free(MOVE(l->args[a].out.bytes));
            if (l->args[a].output == OUTPUT_EXPECTED)
                l->args[a].output = OUTPUT_COMPARED;
        }
        free(MOVE(l->expected_stdout));
        if (l->printed == OUTPUT_EXPECTED)
            l->printed = OUTPUT_COMPARED;
        l->expect_fail = false;
    }
}

void launch_expect(struct launch *l, struct arg *arg, const uint8_t *contents)
{
    if (arg) {
        free(arg->out.bytes);
        arg->out.bytes = xmemdup(contents, data_size(&arg->out));
        arg->output = OUTPUT_EXPECTED;
    } else {
        free(l->expected_stdout);
        l->expected_stdout = xstrdup((const char *)contents);
        l->printed = OUTPUT_EXPECTED;
    }
}

struct kernel_case *prepare_probe(const struct kernel_case *c, char *source, struct data contents)
{
    struct kernel_case *probe = case_new("probe");
    case_set_source(probe, source);
    AUTO_FREE char *options = options_select(c->options, OPTION_STANDARD | OPTION_VENDOR);
    case_add_options(probe, options);
    probe->settings = xstrdup(c->settings);
    probe->clc_version_min = c->clc_version_min;
    probe->clc_version_max = c->clc_version_max;
    struct launch *l = PUSH(probe->launches, probe->n_launches);
    *l = (struct launch){
        .kernel = xstrdup("probe"), .dimensions = 1, .global = { 1, 1, 1 }, .local = { 1, 1, 1 }
    };
    struct arg *out = launch_put_arg(l, 0);
    out->kind = ARG_BUFFER;
    out->size = data_size(&contents);
    out->in = contents;
    arg_compare(out);
    return probe;
}
