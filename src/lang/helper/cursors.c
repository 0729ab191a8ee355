/*
 * From libclang's cursors to our tokens. A macro's use is opaque: whatever comes from it covers all
 * of it. OpenCL's as_TYPE macros are the exception, since users think of them as functions.
 */
#include "lang/helper/builder.h"

struct collector {
    struct cursors list;
    unsigned (*wanted)(enum CXCursorKind);
};

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct collector *c = data;
    if (!c->wanted || c->wanted(cursor.kind))
        *PUSH(c->list.items, c->list.count) = cursor;
    return CXChildVisit_Continue;
}

struct cursors children_of(CXCursor parent, unsigned (*wanted)(enum CXCursorKind))
{
    struct collector c = { .wanted = wanted };
    clang_visitChildren(parent, collect, &c);
    return c.list;
}

void cursors_free(struct cursors *list)
{
    free(list->items);
}

bool is_hidden(const struct builder *b, uint32_t token)
{
    return token < b->tokens.count && b->uses[token].first != NO_TOKEN;
}

/* The token that starts at the location or, for the end of a range, that ends there. */
static uint32_t find_token(const struct builder *b, CXSourceLocation location, bool is_end)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    if (!file || !clang_File_isEqual(file, b->file))
        return NO_TOKEN;
    const uint32_t token = tokens_from(&b->tokens, offset);
    if (is_end)
        return b->tokens.items[token].begin < offset ? token : token - 1;
    return token < b->tokens.count ? token : NO_TOKEN;
}

uint32_t token_at(const struct builder *b, CXSourceLocation location)
{
    const uint32_t token = find_token(b, location, false);
    return is_hidden(b, token) ? b->uses[token].first : token;
}

bool span_of(const struct builder *b, CXCursor cursor, struct span *ret)
{
    const CXSourceRange range = clang_getCursorExtent(cursor);
    const uint32_t first = token_at(b, clang_getRangeStart(range));
    if (first == NO_TOKEN)
        return false;
    uint32_t last = find_token(b, clang_getRangeEnd(range), true);
    if (last >= b->tokens.count || last < first)
        last = first;
    *ret = (struct span){ first, is_hidden(b, last) ? b->uses[last].last : last };
    return true;
}

uint32_t find_ahead(const struct builder *b, uint32_t token, uint32_t limit, const char *stops)
{
    const struct tokens *t = &b->tokens;
    for (; token <= limit && token < t->count; token = tokens_next(t, token)) {
        if (token_in(t, token, stops))
            return token;
        if (t->items[token].partner != NO_TOKEN)
            token = MAX(token, t->items[token].partner);
    }
    return NO_TOKEN;
}

bool start_together(CXCursor a, CXCursor b)
{
    return clang_equalLocations(clang_getRangeStart(clang_getCursorExtent(a)),
                                clang_getRangeStart(clang_getCursorExtent(b)));
}

static void mark_use(struct builder *b, struct span use)
{
    for (uint32_t i = use.first; i <= use.last; i++)
        b->uses[i] = use;
}

static bool is_reinterpretation(const struct builder *b, CXCursor expansion, uint32_t name)
{
    const CXCursor definition = clang_getCursorReferenced(expansion);
    return str_starts(b->tokens.text + b->tokens.items[name].begin, "as_") &&
           clang_Location_isInSystemHeader(clang_getCursorLocation(definition));
}

/*
 * After `#define F G`, clang records the use of F in `F(x)`, but not that of G, which takes the
 * parentheses. That shows when something that F expands to is written after it.
 */
static enum CXChildVisitResult extend_use(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct builder *b = data;
    const struct tokens *t = &b->tokens;
    const CXSourceLocation location = clang_getCursorLocation(cursor);
    const uint32_t written = find_token(b, location, false);
    if (written == NO_TOKEN)
        return CXChildVisit_Continue;
    unsigned offset = 0;
    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    const uint32_t used = tokens_from(t, offset);
    while (is_hidden(b, used) && b->uses[used].last < written) {
        const uint32_t open = tokens_next(t, b->uses[used].last);
        if (!token_is(t, open, "(") || t->items[open].partner == NO_TOKEN)
            break;
        mark_use(b, (struct span){ b->uses[used].first, t->items[open].partner });
    }
    return CXChildVisit_Recurse;
}

void find_macro_uses(struct builder *b, const struct cursors *top_level)
{
    const struct tokens *t = &b->tokens;
    b->uses = xcalloc(t->count + 1, sizeof *b->uses);
    for (uint32_t i = 0; i <= t->count; i++)
        b->uses[i].first = NO_TOKEN;

    bool may_extend = false;
    for (size_t i = 0; i < top_level->count; i++) {
        const CXCursor c = top_level->items[i];
        struct span use;
        if (c.kind != CXCursor_MacroExpansion || !span_of(b, c, &use) ||
            is_reinterpretation(b, c, use.first))
            continue;
        if (!is_hidden(b, use.first))
            mark_use(b, use);
        may_extend |= token_is(t, tokens_next(t, use.last), "(");
    }
    if (may_extend)
        clang_visitChildren(clang_getTranslationUnitCursor(b->unit), extend_use, b);
}
