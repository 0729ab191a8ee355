#include "reduce/unshare.h"

/* Small, so that sums stay exact and indices in bounds; and unlike their neighbours. */
#define FILLINGS 7

/* An edit's value is a list of these. */
struct buffer {
    uint64_t index, scalar, size;
};

static void add_buffer(struct edit *e, uint64_t index, const struct type *type, uint64_t size)
{
    while (type->element)
        type = type->element;
    const struct buffer b = { index, type->kind == TYPE_NUMBER ? type->number.scalar : SCALAR_UCHAR,
                              size };
    e->value.bytes = xrealloc(e->value.bytes, e->value.count + sizeof b);
    memcpy(e->value.bytes + e->value.count, &b, sizeof b);
    e->value.count += sizeof b;
}

void unshare_launch(struct launch *l, const struct edit *e)
{
    for (size_t at = 0; at < e->value.count; at += sizeof(struct buffer)) {
        struct buffer b;
        memcpy(&b, e->value.bytes + at, sizeof b);
        const enum scalar s = (enum scalar)b.scalar;
        struct arg *arg = launch_put_arg(l, (uint32_t)b.index);
        arg->kind = ARG_BUFFER;
        arg->in = (struct data){ { s, 1 }, b.size / scalar_size(s), xcalloc(b.size, 1) };
        arg->size = data_size(&arg->in);
        for (size_t i = 0; i < arg->in.count; i++) {
            uint8_t *element = arg->in.bytes + i * scalar_size(s);
            const uint64_t filling = 1 + i % FILLINGS;
            if (scalar_is_float(s))
                scalar_set_real(s, (double)filling, element);
            else
                scalar_set_bits(s, filling, element);
        }
    }
}

static bool is_local(const struct type *type)
{
    return type->space == SPACE_LOCAL || (type->kind == TYPE_ARRAY && is_local(type->element));
}

/* local T a[M][N];   becomes the parameter   global T (*a)[N] */
static void make_parameter(const struct analysis *s, struct edit *e, const struct node *v,
                           struct buf *parameters)
{
    const struct tokens *t = s->tokens;
    const uint32_t rest = t->items[v->at + 1].partner + 1;
    buf_adds(parameters, ", global");
    for (uint32_t i = v->parent->first; i < declarator_start(t, v->parent->child); i++) {
        AUTO_FREE char *word = token_text(t, i);
        buf_addf(parameters, " %s", token_in(t, i, "local __local") ? "" : word);
    }
    AUTO_FREE char *lengths = tokens_text(t, rest, v->last);
    buf_addf(parameters, token_is(t, rest, "[") ? " (*%s)%s" : " *%s", v->name, lengths);
    edit_delete_statement(e, t, v->parent);
}

static bool fills(const struct node *statement)
{
    const struct node *store = statement->child;
    if (store->kind != NODE_ASSIGN || !str_eq(store->op, "=") || !is_local(store->child->type))
        return false;
    FOR_SUBTREE (n, store->child->next)
        if (is_local(n->type))
            return false;
    return true;
}

bool edit_unshare(const struct analysis *s, struct edit *e, bool unfilled)
{
    const struct tokens *t = s->tokens;
    const struct node *kernel = edit_open_kernel(s);
    if (!kernel)
        return false;
    AUTO_BUF parameters = { 0 };
    AUTO_FREE bool *is_scalar = xcalloc(t->count, sizeof *is_scalar);
    uint32_t count = node_position(kernel->body);
    FOR_SUBTREE (n, kernel) {
        const struct arg *arg =
            n->kind == NODE_PARAMETER ? launch_arg(s->c->launches, node_position(n)) : NULL;
        if (arg && arg->kind == ARG_LOCAL)
            add_buffer(e, arg->index, n->type, arg->size);
        if (n->kind != NODE_VARIABLE || !is_local(n->type) || n->in_macro)
            continue;
        if (n->type->kind != TYPE_ARRAY) {
            memset(is_scalar + n->first, true, node_size(n));
        } else if (token_is(t, n->at + 1, "[")) {
            make_parameter(s, e, n, &parameters);
            add_buffer(e, count++, n->type, n->type->size);
        }
    }
    if (e->value.count == 0 || kernel->child == kernel->body)
        return false;
    const uint32_t close = t->items[kernel->at + 1].partner;
    edit_splice(e, close, close, "%s)", buf_text(&parameters));
    for (uint32_t i = 0; i < t->count; i++)
        if (token_in(t, i, "local __local"))
            edit_splice(e, i, i, "%s", is_scalar[i] ? "" : "global");
    FOR_NODES (n, s->tree)
        if (n->kind == NODE_STATEMENT && !n->in_macro &&
            (str_has_word("barrier work_group_barrier", n->child->name) || (unfilled && fills(n))))
            edit_delete_statement(e, t, n);
    e->touches |= TOUCHES_ARGUMENTS;
    return true;
}
