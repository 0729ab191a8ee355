/*
 * The order of statements is ignored: a variable has the origins of all that is ever assigned to
 * it, and of the conditions of those assignments. Sets only grow, so the rounds soon end.
 */
#include "guess/flow.h"

#include "guess/parameter.h"
#include "lang/expression.h"

#define ROUNDS_MAX 32

/* The variable that a place is in, or that points to it; NULL if there is none. */
static const struct node *root_of(const struct node *n)
{
    while (n && n->kind != NODE_NAME) {
        const struct node *second = node_child(n, 1);
        n = second && second->type->element && !n->child->type->element ? second : n->child;
    }
    return n ? n->declaration : NULL;
}

static bool goes_through_pointer(const struct node *n)
{
    return n->child && (n->kind == NODE_INDEX || (n->kind == NODE_UNARY && str_eq(n->op, "*")) ||
                        (n->kind == NODE_MEMBER && n->child->type->element));
}

static bool is_builtin_call(const struct node *n)
{
    return n->kind == NODE_CALL && !(n->declaration && n->declaration->body);
}

static uint8_t origin_of_builtin(const char *name)
{
    if (!str_starts(name, "get_"))
        return 0;
    return str_ends(name, "_id")           ? FROM_IDS
           : str_starts(name, "get_image") ? FROM_VALUES
                                           : FROM_SIZES;
}

static void evaluate(struct flow *f, const struct node *n)
{
    uint8_t value = 0, target = 0;
    FOR_CHILDREN (c, n) {
        value |= FLOW(f, values, c);
        target |= FLOW(f, targets, c);
    }
    if (n->declaration && n->kind != NODE_MEMBER) {
        value |= FLOW(f, values, n->declaration);
        target |= FLOW(f, targets, n->declaration);
    }
    const bool is_address =
        n->type->element || (n->parent->kind == NODE_UNARY && str_eq(n->parent->op, "&"));
    if (is_builtin_call(n) && str_starts(n->name, "atom"))
        /* Work-items get different results, whatever it held at first. */
        value |= FROM_IDS;
    else if (is_builtin_call(n))
        value |= origin_of_builtin(n->name) | target;
    else if (goes_through_pointer(n) && !is_address)
        value |= target;
    FLOW(f, values, n) = value;
    FLOW(f, targets, n) = target;
}

/* Returns whether that added something. */
static bool grow(uint8_t *set, uint32_t more)
{
    const uint8_t before = *set;
    *set |= (uint8_t)more;
    return *set != before;
}

static bool give(struct flow *f, const struct node *to, const struct node *from, uint32_t control)
{
    const bool grew = grow(&FLOW(f, values, to), FLOW(f, values, from) | control);
    return grow(&FLOW(f, targets, to), FLOW(f, targets, from)) || grew;
}

static bool store(struct flow *f, const struct node *n, const struct node *place)
{
    const struct node *root = root_of(place);
    if (!root)
        return false;
    const uint32_t control = FLOW(f, control, n);
    const bool is_element = root->type->element && place->kind != NODE_NAME;
    bool grew = is_element ? grow(&FLOW(f, targets, root), FLOW(f, values, n) | control)
                           : give(f, root, n, control);
    if (str_eq(n->op, "=") || is_builtin_call(n)) {
        const struct node *index = place->kind == NODE_INDEX ? node_child(place, 1) : NULL;
        grew |= grow(&FLOW(f, stores, root), control | (index ? FLOW(f, values, index) : 0));
    }
    return grew;
}

static bool call(struct flow *f, const struct node *n)
{
    bool grew = grow(&FLOW(f, control, n->declaration), FLOW(f, control, n));
    const struct node *parameter = n->declaration->child;
    for (const struct node *a = n->child; a && parameter && parameter->kind == NODE_PARAMETER;
         a = a->next, parameter = parameter->next) {
        grew |= give(f, parameter, a, 0);
        const struct node *root = a->type->element ? root_of(a) : NULL;
        if (root)
            grew |= grow(root->type->element ? &FLOW(f, targets, root) : &FLOW(f, values, root),
                         FLOW(f, targets, parameter));
    }
    return grew;
}

static bool pass_on(struct flow *f, const struct node *n)
{
    const struct node *place = node_store_target(n);
    if (place)
        return store(f, n, place);
    if (n->kind == NODE_VARIABLE && n->child) {
        FOR_CHILDREN (c, n)
            if (node_is_expression(c))
                return n->type->kind == TYPE_ARRAY ? grow(&FLOW(f, targets, n), FLOW(f, values, c))
                                                   : give(f, n, c, 0);
    }
    const struct node *function = n->kind == NODE_RETURN ? node_enclosing(n, NODE_FUNCTION) : NULL;
    if (function && n->child)
        return give(f, function, n->child, FLOW(f, control, n));
    return n->kind == NODE_CALL && !is_builtin_call(n) && call(f, n);
}

static bool take_round(struct flow *f)
{
    const struct node *nodes = f->tree->nodes;
    for (const struct node *n = nodes->end - 1; n > nodes; n--)
        if (node_is_expression(n))
            evaluate(f, n);
    bool grew = false;
    for (const struct node *n = nodes + 1; n < nodes->end; n++) {
        const struct node *condition = n->parent->condition;
        const bool is_guarded = condition && n != condition && n != n->parent->init;
        grew |= grow(&FLOW(f, control, n),
                     FLOW(f, control, n->parent) | (is_guarded ? FLOW(f, values, condition) : 0));
        grew |= pass_on(f, n);
    }
    return grew;
}

void flow_trace(const struct tree *tree, const struct node *kernel, const struct overrides *given,
                struct flow *ret)
{
    const size_t count = tree->n_nodes;
    *ret = (struct flow){ tree, xcalloc(count, 1), xcalloc(count, 1), xcalloc(count, 1),
                          xcalloc(count, 1) };
    const struct node *p;
    for (uint32_t i = 0; (p = kernel_parameter(kernel, i)); i++) {
        const enum arg_kind kind = parameter_kind(p);
        if (overrides_give_arg(given, kernel, i) || kind == ARG_LOCAL)
            continue;
        if (kind == ARG_BUFFER || kind == ARG_IMAGE)
            FLOW(ret, targets, p) = FROM_CONTENTS;
        else
            FLOW(ret, values, p) = FROM_VALUES;
    }
    for (int round = 0; round < ROUNDS_MAX && take_round(ret);)
        round++;
}

void flow_free(struct flow *f)
{
    free(f->values);
    free(f->targets);
    free(f->control);
    free(f->stores);
    *f = (struct flow){ 0 };
}

bool flow_is_on_line(const struct flow *f, const struct node *n, uint32_t line)
{
    const struct token *tokens = f->tree->tokens.items;
    return node_is_expression(n) && tokens[n->first].line <= line && line <= tokens[n->last].line;
}

uint32_t flow_of_values(const struct flow *f, uint32_t line)
{
    uint32_t origins = 0;
    FOR_NODES (n, f->tree) {
        /* What a place held before does not matter to a plain assignment. */
        const bool is_left = n->parent && str_eq(n->parent->op, "=") && n == n->parent->child;
        if (flow_is_on_line(f, n, line) && !is_left && !str_eq(n->op, "="))
            origins |= FLOW(f, values, n);
    }
    return origins;
}

uint32_t flow_of_addresses(const struct flow *f, uint32_t line, const char *object)
{
    uint32_t named = 0, all = 0;
    bool is_named = false;
    FOR_NODES (n, f->tree) {
        if (!flow_is_on_line(f, n, line) || (!goes_through_pointer(n) && !is_builtin_call(n)))
            continue;
        uint32_t origins = 0;
        bool has_memory = false, has_object = false;
        FOR_CHILDREN (c, n) {
            const bool is_memory = c->type->element || c->type->kind == TYPE_IMAGE;
            const struct node *root = is_memory ? root_of(c) : NULL;
            has_memory |= is_memory;
            has_object |= root && str_eq(root->name, object);
            origins |= FLOW(f, values, c);
        }
        all |= has_memory ? origins : 0;
        named |= has_object ? origins : 0;
        is_named |= has_object;
    }
    return is_named ? named : all;
}
