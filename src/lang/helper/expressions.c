/*
 * Expressions. Implicit casts, swizzles and as_TYPE all reach us as "unexposed", with one child:
 * where they start and end beside that child tells them apart. Operators are read from the tokens.
 */
#include "lang/helper/builder.h"

static bool is_vector(CXType type)
{
    return clang_getCanonicalType(type).kind == CXType_ExtVector;
}

/* In a macro's body, a swizzle has the range of its vector, as a cast would. */
static bool picks_lanes(CXCursor outer, CXCursor inner)
{
    const CXType from = clang_getCanonicalType(clang_getCursorType(inner));
    const CXType to = clang_getCanonicalType(clang_getCursorType(outer));
    return is_vector(from) && to.kind != CXType_Dependent &&
           (has_address_space(to) || clang_getNumElements(to) != clang_getNumElements(from));
}

static bool is_implicit_cast(CXCursor c, const struct cursors *operands)
{
    return c.kind == CXCursor_UnexposedExpr && operands->count == 1 &&
           clang_equalRanges(clang_getCursorExtent(c), clang_getCursorExtent(operands->items[0])) &&
           !picks_lanes(c, operands->items[0]);
}

/* What is below the implicit casts, and its operands. */
static CXCursor strip_casts(CXCursor c, struct cursors *operands)
{
    for (;;) {
        *operands = children_of(c, clang_isExpression);
        if (!is_implicit_cast(c, operands))
            return c;
        c = operands->items[0];
        cursors_free(operands);
    }
}

static void build_all(struct builder *b, const struct cursors *operands, size_t from)
{
    for (size_t i = from; i < operands->count; i++)
        build_expression(b, operands->items[i]);
}

/* Builds the operands, and finds the token between the first two. */
static void build_infix(struct builder *b, const struct cursors *operands)
{
    uint32_t left_last = NO_TOKEN;
    for (size_t i = 0; i < operands->count; i++) {
        build_expression(b, operands->items[i]);
        const struct wire_node *operand = last_child(b);
        if (i == 0 && operand)
            left_last = operand->last;
        if (i != 1 || left_last == NO_TOKEN)
            continue;
        const uint32_t between = tokens_next(&b->tokens, left_last);
        if (between < operand->first)
            set_at(b, between);
        else
            set_at(b, is_hidden(b, left_last) ? left_last : operand->first);
    }
}

static void read_operator(struct builder *b)
{
    if (current(b)->in_macro)
        return;
    AUTO_FREE char *op = token_text(&b->tokens, current(b)->at);
    current(b)->op = add_string(b, op);
}

/* Only an assignment leaves its left operand an lvalue. */
static bool assigns(const struct cursors *operands)
{
    return operands->count > 0 && has_address_space(clang_getCursorType(operands->items[0])) &&
           operands->items[0].kind != CXCursor_StringLiteral;
}

static void build_binary(struct builder *b, CXCursor c, const struct cursors *operands)
{
    build_infix(b, operands);
    read_operator(b);
    struct wire_node *n = current(b);
    const bool is_assignment = c.kind == CXCursor_CompoundAssignOperator ||
                               (n->in_macro ? assigns(operands) : token_is(&b->tokens, n->at, "="));
    n->kind = is_assignment ? NODE_ASSIGN : NODE_BINARY;
    n->type = decay_type(b, n->type);
}

static void build_unary(struct builder *b, CXCursor c, const struct cursors *operands)
{
    build_all(b, operands, 0);
    const bool postfix = operands->count == 1 && start_together(c, operands->items[0]);
    set_at(b, postfix ? current(b)->last : current(b)->first);
    read_operator(b);
    if (token_in(&b->tokens, current(b)->at, "++ --"))
        current(b)->type = decay_type(b, current(b)->type);
}

/* The variable whose initialiser has that token, or WIRE_NONE. */
static uint32_t variable_around(const struct builder *b, uint32_t token)
{
    for (uint32_t i = 0; i < b->n_nodes; i++)
        if (b->nodes[i].kind == NODE_VARIABLE && b->nodes[i].first <= token &&
            token <= b->nodes[i].last && b->types[b->nodes[i].type].kind == TYPE_SAMPLER)
            return i;
    return WIRE_NONE;
}

/* Clang puts the initialiser of a program's sampler in place of its name. This puts it back. */
static bool build_sampler_name(struct builder *b, CXCursor argument)
{
    struct span span;
    if (clang_getCanonicalType(clang_getCursorType(argument)).kind != CXType_OCLSampler ||
        !span_of(b, argument, &span) || span.last >= current(b)->first)
        return false;
    const uint32_t variable = variable_around(b, span.first);
    uint32_t name = last_child(b) ? last_child(b)->last : current(b)->at;
    while (name < current(b)->last && token_in(&b->tokens, name + 1, "( ,"))
        name++;
    name = MIN(name + 1, current(b)->last);
    if (variable == WIRE_NONE || !open_node(b, NODE_NAME, (struct span){ name, name }))
        return false;
    set_at(b, name);
    current(b)->declaration = variable;
    current(b)->name = b->nodes[variable].name;
    current(b)->type = current(b)->converted = b->nodes[variable].type;
    close_node(b);
    return true;
}

static void build_call(struct builder *b, const struct cursors *operands)
{
    if (operands->count == 0)
        return;
    CXCursor callee = operands->items[0];
    while (callee.kind != CXCursor_DeclRefExpr) {
        AUTO_CURSORS inner = children_of(callee, clang_isExpression);
        if (inner.count != 1)
            break;
        callee = inner.items[0];
    }
    set_at(b, token_at(b, clang_getCursorLocation(callee)));
    refer(b, callee);
    for (size_t i = 1; i < operands->count; i++)
        if (!build_sampler_name(b, operands->items[i]))
            build_expression(b, operands->items[i]);
}

/* as_TYPE(x) expands to __builtin_astype((x), TYPE). */
static bool build_reinterpretation(struct builder *b, CXCursor c, CXCursor operand)
{
    AUTO_CURSORS inner = { 0 };
    const CXCursor parens = strip_casts(operand, &inner);
    if (parens.kind != CXCursor_ParenExpr || inner.count != 1 ||
        clang_Location_isFromMainFile(clang_getCursorLocation(c)))
        return false;
    struct wire_node *n = current(b);
    n->kind = NODE_CALL;
    set_at(b, n->first);
    AUTO_FREE char *name = n->in_macro
                               ? xasprintf("as_%s", b->strings.data + b->types[n->type].spelling)
                               : token_text(&b->tokens, n->at);
    n->name = add_string(b, name);
    const uint32_t close = b->tokens.items[tokens_next(&b->tokens, n->at)].partner;
    if (!n->in_macro && close != NO_TOKEN)
        n->last = MAX(n->at, close);
    build_expression(b, inner.items[0]);
    return true;
}

/* Whatever is in it, once: `a ?: b` lists `a` three times. */
static void build_other(struct builder *b, CXCursor c)
{
    AUTO_CURSORS parts = children_of(c, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        const CXCursor part = parts.items[i];
        if (clang_isStatement(part.kind))
            build_statement(b, part);
        else if (clang_isExpression(part.kind) &&
                 (i == 0 || !start_together(part, parts.items[i - 1])))
            build_expression(b, part);
    }
}

static void build_unexposed(struct builder *b, CXCursor c, const struct cursors *operands)
{
    const bool is_simple = operands->count == 1 && b->types[current(b)->type].kind == TYPE_NUMBER;
    if (is_simple && is_vector(clang_getCursorType(operands->items[0])) &&
        start_together(c, operands->items[0])) {
        current(b)->kind = NODE_SWIZZLE;
        build_all(b, operands, 0);
        set_at(b, current(b)->last);
    } else if (!is_simple || !build_reinterpretation(b, c, operands->items[0])) {
        build_other(b, c);
    }
}

/* The token after the parenthesised type that the current node starts with. */
static uint32_t after_type(const struct builder *b)
{
    const uint32_t close = b->tokens.items[current(b)->first].partner;
    return close == NO_TOKEN ? NO_TOKEN : tokens_next(&b->tokens, close);
}

/* Clang takes (int4)(x) for a cast of x, and forgets the second pair of parentheses. */
static void build_cast(struct builder *b, const struct cursors *operands)
{
    set_at(b, current(b)->first);
    const uint32_t open = after_type(b);
    if (operands->count > 0)
        build_expression(b, operands->items[operands->count - 1]);
    struct wire_node *n = current(b);
    if (last_child(b) && b->types[n->type].width > 1 && token_is(&b->tokens, open, "(") &&
        last_child(b)->first > open && b->tokens.items[open].partner != NO_TOKEN) {
        n->kind = NODE_VECTOR;
        n->last = MAX(n->last, b->tokens.items[open].partner);
    }
}

/* Clang takes (int4)(a, b) for (int4){a, b}. */
static void build_compound_literal(struct builder *b, CXCursor c, const struct cursors *operands)
{
    if (operands->count == 0)
        return;
    if (!is_vector(clang_getCursorType(c)) || token_is(&b->tokens, after_type(b), "{")) {
        build_all(b, operands, operands->count - 1);
        return;
    }
    AUTO_CURSORS parts = children_of(operands->items[operands->count - 1], clang_isExpression);
    current(b)->kind = NODE_VECTOR;
    set_at(b, current(b)->first);
    build_all(b, &parts, 0);
}

static void build_reference(struct builder *b, CXCursor c, const struct cursors *operands)
{
    refer(b, c);
    build_all(b, operands, 0);
    set_at(b, current(b)->last);
    /* Libclang gives a parameter the array type that it was written with. */
    if (b->types[current(b)->type].kind == TYPE_ARRAY &&
        clang_getCursorReferenced(c).kind == CXCursor_ParmDecl)
        current(b)->type = decay_type(b, current(b)->type);
}

static void build_bracketed(struct builder *b, const struct cursors *operands)
{
    if (current(b)->kind == NODE_LIST)
        set_at(b, current(b)->first);
    current(b)->in_macro |= is_hidden(b, current(b)->first);
    build_all(b, operands, 0);
    if (current(b)->kind == NODE_PAREN && last_child(b))
        current(b)->type = last_child(b)->type;
}

static enum node_kind kind_of(CXCursor c)
{
    switch (c.kind) {
    case CXCursor_DeclRefExpr:
        return NODE_NAME;
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_StringLiteral:
    case CXCursor_CXXBoolLiteralExpr:
        return NODE_LITERAL;
    case CXCursor_ParenExpr:
        return NODE_PAREN;
    case CXCursor_UnaryOperator:
        return NODE_UNARY;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return NODE_BINARY;
    case CXCursor_ConditionalOperator:
        return NODE_CONDITIONAL;
    case CXCursor_CallExpr:
        return NODE_CALL;
    case CXCursor_CStyleCastExpr:
        return NODE_CAST;
    case CXCursor_ArraySubscriptExpr:
        return NODE_INDEX;
    case CXCursor_MemberRefExpr:
        return NODE_MEMBER;
    case CXCursor_InitListExpr:
        return NODE_LIST;
    default:
        return NODE_OTHER;
    }
}

static void build_parts(struct builder *b, CXCursor c, const struct cursors *operands)
{
    switch (current(b)->kind) {
    case NODE_NAME:
    case NODE_MEMBER:
        build_reference(b, c, operands);
        break;
    case NODE_PAREN:
    case NODE_LIST:
        build_bracketed(b, operands);
        break;
    case NODE_UNARY:
        build_unary(b, c, operands);
        break;
    case NODE_BINARY:
        build_binary(b, c, operands);
        break;
    case NODE_CONDITIONAL:
        current(b)->type = decay_type(b, current(b)->type);
        build_infix(b, operands);
        break;
    case NODE_INDEX:
        build_infix(b, operands);
        break;
    case NODE_CALL:
        build_call(b, operands);
        break;
    case NODE_CAST:
        build_cast(b, operands);
        break;
    default:
        if (c.kind == CXCursor_UnexposedExpr)
            build_unexposed(b, c, operands);
        else if (c.kind == CXCursor_CompoundLiteralExpr)
            build_compound_literal(b, c, operands);
        else if (current(b)->kind == NODE_OTHER)
            build_other(b, c);
    }
}

void build_expression(struct builder *b, CXCursor expression)
{
    AUTO_CURSORS operands = { 0 };
    const CXCursor c = strip_casts(expression, &operands);
    struct span span;
    if (!span_of(b, c, &span) || !open_node(b, kind_of(c), span))
        return;
    current(b)->type = add_type(b, clang_getCursorType(c));
    build_parts(b, c, &operands);
    current(b)->converted = clang_equalCursors(c, expression)
                                ? current(b)->type
                                : decay_type(b, add_type(b, clang_getCursorType(expression)));
    close_node(b);
}
