/*
 * Declarations. Clang lists what is declared, not the declarations: `struct A {...} a, *b;` gives
 * three cursors. They are grouped again here, and the tokens between them shared out.
 */
#include "lang/helper/builder.h"

struct declared {
    CXCursor cursor;
    struct span span;
};

static bool is_tag(CXCursor c)
{
    return c.kind == CXCursor_StructDecl || c.kind == CXCursor_UnionDecl ||
           c.kind == CXCursor_EnumDecl;
}

static bool is_declarator(CXCursor c)
{
    return c.kind == CXCursor_VarDecl || c.kind == CXCursor_FieldDecl ||
           c.kind == CXCursor_TypedefDecl || c.kind == CXCursor_FunctionDecl;
}

static bool open_named(struct builder *b, enum node_kind kind, CXCursor c, struct span span)
{
    if (!open_node(b, kind, span))
        return false;
    const uint32_t name = add_clang_string(b, clang_getCursorSpelling(c));
    const CXType type =
        kind == NODE_FUNCTION ? clang_getCursorResultType(c) : clang_getCursorType(c);
    current(b)->name = name;
    current(b)->type = current(b)->converted = add_type(b, type);
    if (is_tag(c))
        set_at(b, span.first);
    else if (name)
        set_at(b, token_at(b, clang_getCursorLocation(c)));
    declare(b, c);
    return true;
}

/* Clang's range leaves out some leading attributes and qualifiers. Stops after `floor`. */
static uint32_t extend_back(const struct builder *b, uint32_t first, uint32_t floor)
{
    const struct tokens *t = &b->tokens;
    for (;;) {
        uint32_t before = tokens_previous(t, first);
        if (token_is(t, before, ")") && t->items[before].partner != NO_TOKEN)
            before = tokens_previous(t, t->items[before].partner);
        if (before == NO_TOKEN || before < floor || t->items[before].kind != TOKEN_WORD)
            return first;
        first = before;
    }
}

/* And it leaves out trailing attributes: the last token before one of `stops`. */
static uint32_t extend_ahead(const struct builder *b, uint32_t last, uint32_t limit,
                             const char *stops)
{
    const uint32_t stop = find_ahead(b, tokens_next(&b->tokens, last), limit, stops);
    return stop == NO_TOKEN ? last : tokens_previous(&b->tokens, stop);
}

/* The first token that the next child of the current node may have, macros aside. */
static uint32_t next_free(const struct builder *b, uint32_t otherwise)
{
    return last_child(b) ? last_child(b)->last + 1 : otherwise;
}

static void build_parameter(struct builder *b, CXCursor c)
{
    struct span span;
    if (!span_of(b, c, &span))
        return;
    if (!is_hidden(b, span.first) || span.first != current(b)->at) {
        span.first = extend_back(b, span.first, next_free(b, current(b)->at + 1));
        span.last = extend_ahead(b, span.last, current(b)->last, ", ) { ;");
    }
    if (!open_named(b, NODE_PARAMETER, c, span))
        return;
    current(b)->type = current(b)->converted = decay_type(b, current(b)->type);
    close_node(b);
}

/* It may come from a macro, so clang's own token is read. */
static bool is_kernel_attribute(const struct builder *b, CXCursor attribute)
{
    const CXSourceLocation location = clang_getCursorLocation(attribute);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(b->unit, clang_getRange(location, location), &tokens, &count);
    if (count == 0)
        return false;
    const CXString text = clang_getTokenSpelling(b->unit, tokens[0]);
    const bool is_kernel = str_has_word("kernel __kernel", clang_getCString(text));
    clang_disposeString(text);
    clang_disposeTokens(b->unit, tokens, count);
    return is_kernel;
}

static void build_function(struct builder *b, CXCursor c, struct span span)
{
    if (!open_named(b, NODE_FUNCTION, c, span))
        return;
    AUTO_CURSORS parts = children_of(c, NULL);
    for (size_t i = 0; i < parts.count; i++) {
        const CXCursor part = parts.items[i];
        if (part.kind == CXCursor_ParmDecl)
            build_parameter(b, part);
        else if (part.kind == CXCursor_CompoundStmt)
            build_statement(b, part);
        else if (clang_isAttribute(part.kind) && is_kernel_attribute(b, part))
            current(b)->is_kernel = true;
    }
    close_node(b);
}

static void build_enumerator(struct builder *b, CXCursor c)
{
    struct span span;
    if (c.kind != CXCursor_EnumConstantDecl || !span_of(b, c, &span) ||
        !open_named(b, NODE_ENUMERATOR, c, span))
        return;
    AUTO_CURSORS value = children_of(c, clang_isExpression);
    if (value.count > 0)
        build_expression(b, value.items[0]);
    close_node(b);
}

static void build_tag(struct builder *b, const struct declared *tag)
{
    const bool is_enum = tag->cursor.kind == CXCursor_EnumDecl;
    if (!open_named(b, is_enum ? NODE_ENUM : NODE_RECORD, tag->cursor, tag->span))
        return;
    /* Newer versions of libclang make up a name for one that has none. */
    if (token_in(&b->tokens, token_at(b, clang_getCursorLocation(tag->cursor)),
                 "struct union enum"))
        current(b)->name = 0;
    AUTO_CURSORS members = children_of(tag->cursor, clang_isDeclaration);
    for (size_t i = 0; is_enum && i < members.count; i++)
        build_enumerator(b, members.items[i]);
    if (!is_enum)
        build_declarations(b, &members, tag->span);
    close_node(b);
}

/* `tag` is what a typedef defines, or NULL. */
static void build_declarator(struct builder *b, CXCursor c, struct span span,
                             const struct declared *tag)
{
    const enum node_kind kind = c.kind == CXCursor_VarDecl     ? NODE_VARIABLE
                                : c.kind == CXCursor_FieldDecl ? NODE_FIELD
                                                               : NODE_TYPEDEF;
    if (c.kind == CXCursor_FunctionDecl || !open_named(b, kind, c, span))
        return;
    if (tag)
        build_tag(b, tag);
    if (kind == NODE_FIELD)
        current(b)->offset = (uint64_t)MAX(clang_Cursor_getOffsetOfField(c), 0) / 8;
    const CXCursor init = clang_Cursor_getVarDeclInitializer(c);
    if (kind == NODE_VARIABLE && clang_isExpression(init.kind))
        build_expression(b, init);
    close_node(b);
}

static struct span declarator_span(const struct builder *b, const struct declared *d)
{
    const struct tokens *t = &b->tokens;
    const uint32_t name = token_at(b, clang_getCursorLocation(d->cursor));
    struct span span = { current(b)->first, d->span.last };
    if (last_child(b)) {
        span.first = tokens_next(t, last_child(b)->last);
        span.first = token_is(t, span.first, ",") ? tokens_next(t, span.first) : span.first;
        span.first = MIN(span.first, MIN(name, span.last));
    }
    span.last = extend_ahead(b, span.last, current(b)->last, ", ;");
    return span;
}

/* declaration = specifiers, which may define a tag, then declarators and a semicolon. */
static void build_declaration(struct builder *b, const struct declared *group, size_t count,
                              struct span span)
{
    if (!open_node(b, NODE_DECLARATION, span))
        return;
    const struct declared *tag = NULL;
    for (const struct declared *d = group; d < group + count; d++) {
        if (!is_tag(d->cursor)) {
            build_declarator(b, d->cursor, declarator_span(b, d), MOVE(tag));
        } else if (count == 1 || clang_isCursorDefinition(d->cursor)) {
            if (d + 1 < group + count && d[1].cursor.kind == CXCursor_TypedefDecl)
                tag = d;
            else
                build_tag(b, d);
        }
    }
    close_node(b);
}

static bool same_declaration(const struct declared *d, const struct declared *next)
{
    if (!is_declarator(next->cursor) ||
        (next->cursor.kind == CXCursor_FunctionDecl && !is_tag(d->cursor)))
        return false;
    if (is_tag(d->cursor))
        return next->span.first <= d->span.first && d->span.last <= next->span.last;
    return d->cursor.kind != CXCursor_FunctionDecl && start_together(d->cursor, next->cursor);
}

/* The next declaration starts at `limit`, and the one before it ends before `floor`. */
static void build_group(struct builder *b, const struct declared *group, size_t count,
                        uint32_t floor, uint32_t limit)
{
    struct span span = group[0].span;
    for (size_t i = 1; i < count; i++)
        span = (struct span){ MIN(span.first, group[i].span.first),
                              MAX(span.last, group[i].span.last) };
    const CXCursor last = group[count - 1].cursor;
    const bool is_function = last.kind == CXCursor_FunctionDecl;
    span.first = extend_back(b, span.first, floor);
    if (!is_function || !clang_isCursorDefinition(last)) {
        const uint32_t end = find_ahead(b, tokens_next(&b->tokens, span.last), limit, "; }");
        span.last = token_is(&b->tokens, end, ";") ? end : span.last;
    }
    if (is_function)
        build_function(b, last, span);
    else
        build_declaration(b, group, count, span);
}

void build_declarations(struct builder *b, const struct cursors *list, struct span scope)
{
    AUTO_FREE struct declared *all = xcalloc(list->count + 1, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        all[count].cursor = list->items[i];
        count += (is_tag(list->items[i]) || is_declarator(list->items[i])) &&
                 span_of(b, list->items[i], &all[count].span);
    }
    /* In a function, the list is one statement; only its prototypes stand alone. */
    const bool is_statement = current(b)->kind != NODE_FILE && current(b)->kind != NODE_RECORD;
    if (is_statement && (count != 1 || all[0].cursor.kind != CXCursor_FunctionDecl)) {
        build_declaration(b, all, count, scope);
        return;
    }
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && same_declaration(&all[end - 1], &all[end]);)
            end++;
        const uint32_t floor = is_statement ? scope.first : next_free(b, scope.first);
        build_group(b, all + first, end - first, floor,
                    end < count ? all[end].span.first : scope.last);
    }
}
