/* Statements. Clang leaves out their semicolons, and does not say which parts a `for` lacks. */
#include "lang/helper/builder.h"

static unsigned is_code(enum CXCursorKind kind)
{
    return clang_isStatement(kind) || clang_isExpression(kind);
}

/* A condition, or a part of the head of a `for`. */
static void build_bare(struct builder *b, CXCursor c)
{
    if (clang_isExpression(c.kind))
        build_expression(b, c);
    else
        build_statement(b, c);
}

static uint8_t part_by_place(const struct builder *b, uint32_t first_semicolon, uint32_t second)
{
    if (last_child(b)->first < first_semicolon)
        return FOR_INIT;
    return last_child(b)->first < second ? FOR_CONDITION : FOR_STEP;
}

/* For a head that a macro hides: what has no effect is the condition. */
static uint8_t part_by_kind(const struct builder *b, size_t parts_left)
{
    const uint8_t seen = current(b)->for_parts, kind = last_child(b)->kind;
    const bool has_effect = kind == NODE_ASSIGN || kind == NODE_UNARY;
    if (seen == 0 && (kind == NODE_DECLARATION || parts_left == 2 || (has_effect && parts_left)))
        return FOR_INIT;
    return !(seen & FOR_CONDITION) && (!has_effect || parts_left) ? FOR_CONDITION : FOR_STEP;
}

static void build_for_head(struct builder *b, const struct cursors *parts)
{
    const struct tokens *t = &b->tokens;
    const uint32_t open = tokens_next(t, current(b)->first), close = t->items[open].partner;
    uint32_t first = NO_TOKEN, second = NO_TOKEN;
    if (!current(b)->in_macro && close != NO_TOKEN)
        first = find_ahead(b, tokens_next(t, open), close, ";");
    if (first != NO_TOKEN)
        second = find_ahead(b, tokens_next(t, first), close, ";");
    for (size_t i = 0; i + 1 < parts->count; i++) {
        build_bare(b, parts->items[i]);
        if (last_child(b))
            current(b)->for_parts |= second == NO_TOKEN ? part_by_kind(b, parts->count - 2 - i)
                                                        : part_by_place(b, first, second);
    }
}

static void build_block(struct builder *b, const struct cursors *parts)
{
    const uint32_t last = current(b)->last;
    for (size_t i = 0; i < parts->count; i++)
        build_statement(b, parts->items[i]);
    return_semicolon(b, last);
    if (last_child(b))
        current(b)->last = MAX(last, last_child(b)->last);
}

static void build_label(struct builder *b, CXCursor c)
{
    set_at(b, current(b)->first);
    current(b)->name = add_clang_string(b, clang_getCursorSpelling(c));
    declare(b, c);
}

/* The parts from `body` on are statements. Of `case 1 ... 3:`, the 3 is left out. */
static void build_headed(struct builder *b, const struct cursors *parts, size_t body)
{
    if (body > 0 && parts->count > 0)
        build_bare(b, parts->items[0]);
    for (size_t i = body; i < parts->count; i++)
        build_statement(b, parts->items[i]);
}

static void build_parts(struct builder *b, CXCursor c)
{
    AUTO_CURSORS parts = children_of(c, is_code);
    const size_t last = MAX(parts.count, 1) - 1;
    switch (current(b)->kind) {
    case NODE_BLOCK:
        build_block(b, &parts);
        return;
    case NODE_IF:
    case NODE_WHILE:
    case NODE_SWITCH:
        build_headed(b, &parts, 1);
        return;
    case NODE_LABEL:
        build_label(b, c);
        build_headed(b, &parts, last);
        return;
    case NODE_CASE:
        build_headed(b, &parts, last);
        return;
    case NODE_FOR:
        build_for_head(b, &parts);
        if (parts.count > 0)
            build_statement(b, parts.items[last]);
        return;
    case NODE_DO:
        if (parts.count == 2) {
            build_statement(b, parts.items[0]);
            build_bare(b, parts.items[1]);
        }
        break;
    case NODE_GOTO:
        set_at(b, current(b)->last);
        refer(b, c);
        break;
    default:
        build_headed(b, &parts, parts.count);
    }
    take_semicolon(b);
}

static enum node_kind kind_of(CXCursor c)
{
    switch (c.kind) {
    case CXCursor_CompoundStmt:
        return NODE_BLOCK;
    case CXCursor_IfStmt:
        return NODE_IF;
    case CXCursor_ForStmt:
        return NODE_FOR;
    case CXCursor_WhileStmt:
        return NODE_WHILE;
    case CXCursor_DoStmt:
        return NODE_DO;
    case CXCursor_SwitchStmt:
        return NODE_SWITCH;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return NODE_CASE;
    case CXCursor_LabelStmt:
        return NODE_LABEL;
    case CXCursor_GotoStmt:
        return NODE_GOTO;
    case CXCursor_BreakStmt:
        return NODE_BREAK;
    case CXCursor_ContinueStmt:
        return NODE_CONTINUE;
    case CXCursor_ReturnStmt:
        return NODE_RETURN;
    case CXCursor_NullStmt:
        return NODE_EMPTY;
    default:
        return NODE_STATEMENT;
    }
}

/* An expression; or a statement that we have no kind for, such as asm. */
static void build_plain(struct builder *b, CXCursor c, struct span span)
{
    if (clang_isExpression(c.kind))
        build_expression(b, c);
    else if (open_node(b, NODE_OTHER, span))
        close_node(b);
    take_semicolon(b);
}

/* An attribute or a #pragma before a statement wraps it in an unexposed one. */
static CXCursor strip_attributes(CXCursor c)
{
    if (c.kind != CXCursor_UnexposedStmt)
        return c;
    AUTO_CURSORS inner = children_of(c, is_code);
    return inner.count == 1 ? inner.items[0] : c;
}

/* A loop's attributes go where it goes. Its parts are found first, from its keyword. */
static void take_attributes(struct builder *b)
{
    const struct tokens *t = &b->tokens;
    while (!current(b)->in_macro && token_is(t, current(b)->first - 1, ")")) {
        const uint32_t open = t->items[current(b)->first - 1].partner;
        if (open == NO_TOKEN || open == 0 || !token_is(t, open - 1, "__attribute__"))
            return;
        current(b)->first = open - 1;
    }
}

void build_statement(struct builder *b, CXCursor statement)
{
    const CXCursor c = strip_attributes(statement);
    struct span span;
    if (!span_of(b, c, &span))
        return;
    if (c.kind == CXCursor_DeclStmt) {
        AUTO_CURSORS declared = children_of(c, clang_isDeclaration);
        build_declarations(b, &declared, span);
        return;
    }
    if (!open_node(b, kind_of(c), span))
        return;
    if (current(b)->kind == NODE_STATEMENT) {
        build_plain(b, c, span);
    } else {
        current(b)->in_macro |= is_hidden(b, span.first);
        build_parts(b, c);
        if (statement.kind == CXCursor_UnexposedStmt)
            take_attributes(b);
    }
    close_node(b);
}
