#include "culprit/constructs.h"

#include "lang/expression.h"
#include "lang/kinds.h"

#define PHRASE_MAX 3
#define COMPARISONS "< > <= >= == !="
/* Calls are followed this far, which also ends the walk in a kernel with recursion. */
#define CALL_DEPTH_MAX 3

/* The lane's type, since a bug rarely cares about the width. */
static const char *lane_name(const struct type *t)
{
    if (t->kind == TYPE_POINTER)
        return lane_name(t->element);
    return t->kind == TYPE_NUMBER ? scalar_name(t->number.scalar) : t->spelling;
}

static struct construct *add(struct constructs *c, enum rank rank, const struct node *n,
                             const char *name)
{
    struct construct *item = PUSH(c->items, c->count);
    *item = (struct construct){
        .rank = rank, .name = xstrdup(name), .phrase = xstrdup(name), .node = n
    };
    return item;
}

static void add_typed(struct constructs *c, enum rank rank, const struct node *n, const char *name,
                      const char *spelling, const struct type *t)
{
    struct construct *item = add(c, rank, n, name ? name : spelling);
    free(item->phrase);
    item->phrase =
        xasprintf("%s on %s%s", spelling, lane_name(t), type_is_vector(t) ? " vectors" : "");
    if (!name) {
        free(item->name);
        item->name = xstrdup(item->phrase);
    }
}

static bool is_branch(const struct node *n)
{
    return n->kind == NODE_IF || n->kind == NODE_SWITCH;
}

/* Whether such a statement is around it, or around a call of its function. */
static bool is_inside(const struct tree *tree, const struct node *n,
                      bool (*kind)(const struct node *), uint32_t depth)
{
    for (const struct node *above = n->parent; above; above = above->parent)
        if (kind(above))
            return true;
    const struct node *function = node_enclosing(n, NODE_FUNCTION);
    if (!function || function->is_kernel || depth == CALL_DEPTH_MAX)
        return false;
    FOR_NODES (call, tree)
        if (call->kind == NODE_CALL && call->declaration == function &&
            is_inside(tree, call, kind, depth + 1))
            return true;
    return false;
}

/* The name of a builtin without its type, or of the family that it belongs to. */
static char *builtin_family(const char *name)
{
    static const char *const families[] = { "atomic", "async",      "vload",
                                            "vstore", "read_image", "write_image" };
    if (str_starts(name, "convert_"))
        return xstrdup(strstr(name, "_sat") ? "convert_sat" : "convert");
    if (str_eq(name, "wait_group_events") || str_starts(name, "atom_"))
        return xstrdup(*name == 'w' ? "async" : "atomic");
    for (size_t i = 0; i < ARRAY_SIZE(families); i++)
        if (str_starts(name, families[i]))
            return xasprintf("%s%s", families[i], strstr(name, "_half") ? "_half" : "");
    return xstrdup(name);
}

/* Who widens such a value, the caller or the callee, is a common place for a compiler to slip. */
static bool passes_narrow_value(const struct tree *tree, const struct node *function)
{
    bool stays = false, narrow = false;
    for (uint32_t i = function->first; i < function->at && function->at != NO_TOKEN; i++)
        stays |= token_is(&tree->tokens, i, "noinline");
    FOR_CHILDREN (parameter, function)
        narrow |= parameter->kind == NODE_PARAMETER && type_is_integer(parameter->type) &&
                  parameter->type->size < sizeof(int32_t);
    return stays && narrow;
}

static void find_in_call(const struct tree *tree, const struct node *call, struct constructs *c)
{
    if (call->declaration) {
        add(c, RANK_COMMON, call, "a helper call");
        if (passes_narrow_value(tree, call->declaration))
            add(c, RANK_TABLE, call, "a narrow argument of a call");
    } else if (str_eq(call->name, "printf") && call->child) {
        const struct type *last = node_child(call, node_count_children(call) - 1)->converted;
        add_typed(c, RANK_BUILTIN, call, type_is_vector(last) ? "printf of a vector" : "printf",
                  "printf", last);
    } else if (str_starts(call->name, "as_") && call->child) {
        add_typed(c, RANK_LAYOUT, call, "a reinterpretation", call->name, call->child->converted);
    } else if (call->child && !str_eq(call->name, "barrier") &&
               (!str_starts(call->name, "get_") || str_starts(call->name, "get_image"))) {
        AUTO_FREE char *family = builtin_family(call->name);
        /* An atomic is often just the way out for a value. */
        add_typed(c, str_eq(family, "atomic") ? RANK_LAYOUT : RANK_BUILTIN, call, family,
                  call->name, call->child->converted);
    }
}

static void find_in_operator(const struct node *n, struct constructs *c)
{
    static const struct {
        const char *operators, *name;
        enum rank on_scalars, on_vectors;
    } classes[] = {
        { "/ %", "a division", RANK_COMMON, RANK_VECTOR },
        { COMPARISONS, "a comparison", RANK_PLAIN, RANK_VECTOR },
        { "<< >>", "a shift", RANK_COMMON, RANK_LAYOUT },
        { "*", "a product", RANK_COMMON, RANK_LAYOUT },
    };
    AUTO_FREE char *op = xmemdup(n->op, strlen(n->op) - (n->kind == NODE_ASSIGN));
    const bool vector = type_is_vector(n->type);
    for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
        const enum rank rank = vector ? classes[i].on_vectors : classes[i].on_scalars;
        if (!str_has_word(classes[i].operators, op) || rank == RANK_PLAIN)
            continue;
        AUTO_FREE char *name = xasprintf("%s%s", classes[i].name, vector ? " of vectors" : "");
        add_typed(c, rank, n, name, op, n->child->converted);
        return;
    }
    add_typed(c, RANK_PLAIN, n, NULL, op, n->child->converted);
}

static bool is_builtin(const struct node *n)
{
    return n->kind == NODE_CALL && !n->declaration;
}

/* Widening a value that was just cut down, or only to compare it, is rare. Other widening is not.
 */
static void find_sign_extension(const struct node *n, struct constructs *c)
{
    const struct node *user = node_user(n, NULL);
    const bool converted =
        user->kind == NODE_CAST || (is_builtin(user) && str_starts(user->name, "convert_"));
    const struct type *to = converted ? user->type : n->converted;
    if (n->type->kind != TYPE_NUMBER || !scalar_is_signed(n->type->number.scalar) ||
        n->kind == NODE_LITERAL || n->kind == NODE_PAREN || to->kind != TYPE_NUMBER ||
        scalar_size(to->number.scalar) <= scalar_size(n->type->number.scalar))
        return;
    const bool is_scalar = !type_is_vector(n->type) && (!converted || user->kind == NODE_CAST);
    const bool wide = scalar_size(to->number.scalar) > sizeof(int32_t);
    const bool cut = n->kind == NODE_CAST && n->child->type->size > n->type->size &&
                     node_bare(n->child)->kind != NODE_LITERAL;
    const bool rare = is_scalar && (cut || (str_has_word(COMPARISONS, user->op) && wide));
    const struct node *taker = converted ? node_user(user, NULL) : user;
    const bool feeds_builtin = wide && is_builtin(taker) && !scalar_is_float(to->number.scalar);
    if (!rare && !feeds_builtin && (!is_scalar || n->type->size >= sizeof(int32_t)))
        return;
    add_typed(c, rare ? RANK_LAYOUT : RANK_COMMON, n,
              wide ? "a sign extension" : "a narrow sign extension", "sign extension", n->type);
    c->items[c->count - 1].feeds = feeds_builtin ? taker : NULL;
}

static bool has_narrow_member(const struct type *t)
{
    if (t->kind == TYPE_ARRAY)
        return has_narrow_member(t->element);
    for (const struct node *n = t->record; n && n < t->record->end; n++)
        if (n->kind == NODE_FIELD && has_narrow_member(n->type))
            return true;
    return t->kind == TYPE_NUMBER && t->size < sizeof(int32_t);
}

static bool is_stored_to_after(const struct node *name)
{
    const struct node *function = node_enclosing(name, NODE_FUNCTION);
    for (const struct node *n = name->end; function && n < function->end; n++)
        if (n->kind == NODE_NAME && n->declaration == name->declaration && node_is_written(n))
            return true;
    return false;
}

/* Moving the bytes is one way to get a copy wrong, and reading the source in its place another. */
static void find_copy(const struct node *name, struct constructs *c)
{
    add(c, RANK_COPY, name, "a struct copy");
    if (is_stored_to_after(name))
        add(c, RANK_COPY, name, "stores to its source");
    else if (has_narrow_member(name->type))
        add(c, RANK_COPY, name, "narrow members");
}

static bool is_constant(const struct node *list)
{
    FOR_SUBTREE (n, list)
        if (n->kind == NODE_NAME || n->kind == NODE_CALL)
            return false;
    return true;
}

static void find_in_expression(const struct tree *tree, const struct node *n, struct constructs *c)
{
    find_sign_extension(n, c);
    if (n->kind == NODE_CALL)
        find_in_call(tree, n, c);
    else if (n->kind == NODE_NAME && n->type->kind == TYPE_RECORD &&
             n->parent->kind != NODE_MEMBER && !node_is_written(n))
        find_copy(n, c);
    else if (n->kind == NODE_LIST && n->parent->kind == NODE_VARIABLE &&
             n->parent->type->space == SPACE_PRIVATE && is_constant(n))
        add(c, RANK_LAYOUT, n, "a constant initialiser");
    else if (n->kind == NODE_SWIZZLE && type_is_vector(n->type))
        add(c, RANK_COMMON, n, "a swizzle");
    else if (n->kind == NODE_CONDITIONAL && type_is_vector(n->type))
        add(c, RANK_COMMON, n, "?: on vectors");
    else if (n->kind == NODE_CAST)
        add_typed(c, RANK_PLAIN, n, NULL, "a cast", n->child->type);
    else if ((n->kind == NODE_BINARY && *n->op) || (n->kind == NODE_ASSIGN && strlen(n->op) > 1))
        find_in_operator(n, c);
    else if (n->kind == NODE_UNARY && str_has_word("- ~ !", n->op))
        add_typed(c, RANK_PLAIN, n, NULL, n->op, n->child->converted);
}

static const char *table_name(const struct type *t)
{
    if (t->kind == TYPE_ARRAY)
        return table_name(t->element);
    if (t->kind == TYPE_RECORD)
        return "a constant table of structs";
    return !type_is_vector(t)     ? "a constant table"
           : t->number.width == 3 ? "a constant table of 3-vectors"
                                  : "a constant table of vectors";
}

/* Its last round's values leave it, which SIMD code must keep while other lanes go round again. */
static bool hands_out_value(const struct node *loop)
{
    const struct node *function = node_enclosing(loop, NODE_FUNCTION);
    FOR_SUBTREE (store, loop->body) {
        const struct node *target = node_store_target(store);
        const struct node *variable = target ? lvalue_variable(target) : NULL;
        for (const struct node *n = loop->end; variable && function && n < function->end; n++)
            if (n->kind == NODE_NAME && n->declaration == variable)
                return true;
    }
    return false;
}

static void find_in_statement(const struct tree *tree, const struct node *n, struct constructs *c)
{
    if (node_is_loop(n))
        add(c, RANK_COMMON, n, "a loop");
    if (n->kind == NODE_DO && !is_inside(tree, n, node_is_loop, 0) && hands_out_value(n))
        add(c, RANK_LAYOUT, n, "a value that leaves a do loop");
    if (node_is_loop(n) && is_inside(tree, n, node_is_loop, 0))
        add(c, RANK_LAYOUT, n, "nested loops");
    else if (n->kind == NODE_SWITCH)
        add(c, RANK_COMMON, n, "a switch");
    else if (n->kind == NODE_GOTO)
        add(c, RANK_COMMON, n, "a goto");
    else if (n->kind == NODE_RECORD && token_is(&tree->tokens, n->at, "union"))
        add(c, RANK_LAYOUT, n, "a union");
    else if (n->kind == NODE_VARIABLE && n->type->space == SPACE_CONSTANT)
        add(c, RANK_TABLE, n, table_name(n->type));
    else if (n->kind == NODE_VARIABLE && n->type->space == SPACE_LOCAL)
        add(c, RANK_COMMON, n, "local memory");
    else if (n->kind == NODE_IF || n->kind == NODE_CONDITIONAL)
        add(c, RANK_PLAIN, n, "a branch");
}

static bool has_name(const struct constructs *c, const char *name)
{
    for (size_t i = 0; i < c->count; i++)
        if (str_eq(c->items[i].name, name))
            return true;
    return false;
}

/* The shapes of a kernel with barriers. A reduced kernel is named by its first alone. */
static void find_barriers(const struct tree *tree, struct constructs *c)
{
    const struct node *barrier = NULL;
    bool conditional = false, repeated = false;
    FOR_NODES (n, tree) {
        if (n->kind != NODE_CALL || n->declaration || !str_eq(n->name, "barrier"))
            continue;
        barrier = n;
        conditional |= is_inside(tree, n, is_branch, 0);
        repeated |= is_inside(tree, n, node_is_loop, 0);
    }
    const struct {
        bool holds;
        const char *name;
    } shapes[] = {
        { conditional, "a conditional barrier" },
        { repeated, "a barrier in a loop" },
        { has_name(c, "nested loops"), "a barrier and nested loops" },
        { has_name(c, "a loop"), "a barrier and a loop" },
    };
    enum rank rank = RANK_BARRIER;
    for (size_t i = 0; barrier && i < ARRAY_SIZE(shapes); i++) {
        if (shapes[i].holds)
            add(c, rank, barrier, shapes[i].name);
        rank = shapes[i].holds ? RANK_PLAIN : rank;
    }
    if (barrier)
        add(c, RANK_COMMON, barrier, "a barrier");
}

static int by_rank(const void *a, const void *b)
{
    const struct construct *x = a, *y = b;
    if (x->rank != y->rank)
        return x->rank > y->rank ? -1 : 1;
    const int order = strcmp(x->name, y->name);
    return order != 0 ? order : (x->node > y->node) - (x->node < y->node);
}

void constructs_find(const struct tree *tree, struct constructs *ret)
{
    *ret = (struct constructs){ 0 };
    FOR_NODES (n, tree) {
        if (node_is_expression(n))
            find_in_expression(tree, n, ret);
        find_in_statement(tree, n, ret);
    }
    find_barriers(tree, ret);
    if (ret->count > 0)
        qsort(ret->items, ret->count, sizeof *ret->items, by_rank);
}

void constructs_remove(struct constructs *c, size_t at)
{
    free(c->items[at].name);
    free(c->items[at].phrase);
    memmove(c->items + at, c->items + at + 1, (--c->count - at) * sizeof *c->items);
}

void constructs_clear(struct constructs *c)
{
    while (c->count > 0)
        constructs_remove(c, c->count - 1);
    free(MOVE(c->items));
}

void constructs_keep_one(struct constructs *c, size_t at)
{
    for (size_t i = c->count; i-- > 0;)
        if (i != at)
            constructs_remove(c, i);
    c->items[0].rank = MAX(c->items[0].rank, RANK_LAYOUT);
}

void constructs_keep_telling(struct constructs *c)
{
    while (c->count > 0 && c->items[c->count - 1].rank < c->items[0].rank)
        constructs_remove(c, c->count - 1);
}

void constructs_names(const struct constructs *c, struct strings *out)
{
    for (size_t i = 0; i < c->count; i++)
        if (!strings_has(out, c->items[i].name))
            strings_add(out, c->items[i].name);
}

void constructs_phrases(const struct constructs *c, struct strings *out)
{
    for (size_t i = 0; i < c->count; i++)
        if (!strings_has(out, c->items[i].phrase))
            strings_add(out, c->items[i].phrase);
}

char *constructs_phrase(const struct constructs *c)
{
    AUTO_STRINGS parts = { 0 };
    constructs_phrases(c, &parts);
    const size_t count = MIN(parts.count, PHRASE_MAX);
    struct buf out = { 0 };
    for (size_t i = 0; i < count; i++)
        buf_join(&out, i + 1 == count ? " and " : ", ", parts.items[i]);
    return out.data;
}

char *constructs_key(const struct constructs *c)
{
    AUTO_STRINGS names = { 0 };
    constructs_names(c, &names);
    return names.count > 0 ? strings_join(&names, "; ") : NULL;
}
