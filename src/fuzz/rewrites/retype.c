#include "fuzz/rewrites/retype.h"

#include "fuzz/rewrites/launches.h"
#include "fuzz/rewrites/terms.h"

/* A type's name, in a word such as uint4, convert_uint4_sat or as_uint4. */
struct mention {
    struct value_type type;
    size_t begin, end;
};

/* With a width of 0 it is the scalars that change, and else the widths. */
struct change {
    struct value_type from, to;
};

static bool find_mention(const char *word, struct mention *ret)
{
    ret->begin = str_starts(word, "convert_") ? 8 : str_starts(word, "as_") ? 3 : 0;
    ret->end = ret->begin + (ret->begin ? strcspn(word + ret->begin, "_") : strlen(word));
    AUTO_FREE char *name = xmemdup(word + ret->begin, ret->end - ret->begin);
    return value_type_parse(name, &ret->type) == 0;
}

static bool pick_mentioned(const struct draft *d, uint32_t least_width, struct value_type *ret)
{
    uint32_t seen = 0;
    for (uint32_t i = 0; i < d->s.tokens->count; i++) {
        AUTO_FREE char *word = token_text(d->s.tokens, i);
        struct mention m;
        if (find_mention(word, &m) && m.type.width >= least_width && draft_roll(d, ++seen) == 0)
            *ret = m.type;
    }
    return seen > 0;
}

static struct value_type changed(struct change change, struct value_type type)
{
    if (change.from.width == 0 && type.scalar == change.from.scalar)
        type.scalar = change.to.scalar;
    else if (type.width == change.from.width)
        type.width = change.to.width;
    return type;
}

static bool changes(struct change change, const struct type *t)
{
    return t->kind == TYPE_NUMBER && !types_match(changed(change, t->number), t->number);
}

/* A literal keeps its type, and would make a builtin's overload ambiguous. */
static void cast_literals(const struct draft *d, struct edit *e, struct change change)
{
    FOR_NODES (n, d->s.tree) {
        const struct node *user = n->parent;
        if (!user || user->kind != NODE_CALL || user->declaration || user->in_macro ||
            (n->kind != NODE_LITERAL && n->kind != NODE_UNARY && n->kind != NODE_BINARY &&
             n->kind != NODE_PAREN) ||
            !changes(change, n->converted) || n->type->number.width > 1)
            continue;
        AUTO_FREE char *first = token_text(d->s.tokens, n->first);
        edit_splice(e, n->first, n->first, "(%s)%s", scalar_name(change.to.scalar), first);
    }
}

/* A vector of scalars gets its first ones again, or loses its last. */
static void resize_vectors(const struct draft *d, struct edit *e, struct change change)
{
    FOR_NODES (n, d->s.tree) {
        if (n->kind != NODE_VECTOR || n->in_macro || !changes(change, n->type) ||
            node_count_children(n) != change.from.width)
            continue;
        const struct node *last = node_child(n, MIN(change.from.width, change.to.width) - 1);
        AUTO_BUF more = { 0 };
        for (uint32_t i = change.from.width; i < change.to.width; i++) {
            AUTO_FREE char *part = node_text(d->s.tree, node_child(n, i % change.from.width));
            buf_addf(&more, ", %s", part);
        }
        edit_splice(e, last->last + 1, n->last, "%s)", buf_text(&more));
    }
}

static struct kernel_case *retype(struct draft *d, struct change change)
{
    struct edit *e = draft_edit(d);
    (change.from.width ? resize_vectors : cast_literals)(d, e, change);
    for (uint32_t i = 0; i < d->s.tokens->count; i++) {
        AUTO_FREE char *word = token_text(d->s.tokens, i);
        struct mention m;
        if (!find_mention(word, &m) || types_match(changed(change, m.type), m.type))
            continue;
        AUTO_FREE char *name = term_type(changed(change, m.type));
        edit_splice(e, i, i, "%.*s%s%s", (int)m.begin, word, name, word + m.end);
    }
    struct kernel_case *c = draft_apply(d, e);
    const struct node *kernel = c ? draft_kernel(d) : NULL;
    for (const struct node *p = kernel ? kernel->child : NULL; p && p != kernel->body;
         p = p->next) {
        const struct type *t = p->type->kind == TYPE_POINTER ? p->type->element : p->type;
        struct arg *a = launch_arg(c->launches, node_position(p));
        if (a && changes(change, t) && !launch_has_alias_of(c->launches, a))
            arg_retype(a, t->number, changed(change, t->number));
    }
    return c;
}

struct kernel_case *retype_scalar(struct draft *d)
{
    struct value_type from = { 0 };
    if (!pick_mentioned(d, 1, &from))
        return NULL;
    const bool has_double =
        str_has_word(d->request->driver->capabilities.extensions, "cl_khr_fp64");
    const enum scalar to = from.scalar == SCALAR_FLOAT && has_double ? SCALAR_DOUBLE
                           : scalar_is_float(from.scalar) || draft_roll(d, 10) == 0
                               ? SCALAR_FLOAT
                               : (enum scalar)draft_roll(d, SCALAR_ULONG + 1);
    struct kernel_case *c = retype(d, (struct change){ { from.scalar, 0 }, { to, 0 } });
    if (c && to == SCALAR_DOUBLE) {
        AUTO_FREE char *before = c->device_extensions;
        c->device_extensions = xasprintf("cl_khr_fp64%s%s", before ? " " : "", before ?: "");
        c->clc_version_min = MAX(c->clc_version_min, MIN(12, c->clc_version_max ?: 12));
    }
    return c;
}

struct kernel_case *retype_width(struct draft *d)
{
    static const uint32_t widths[] = { 2, 3, 3, 4, 8, 16 };
    struct value_type from = { 0 };
    const uint32_t to = widths[draft_roll(d, ARRAY_SIZE(widths))];
    return pick_mentioned(d, 2, &from) && to != from.width
               ? retype(d, (struct change){ from, { from.scalar, to } })
               : NULL;
}
