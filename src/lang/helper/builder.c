/* The reply as a whole: the tree from its root, the diagnostics and the skipped ranges. */
#include "lang/helper/builder.h"

#include <search.h>

uint32_t add_string(struct builder *b, const char *text)
{
    if (!text || !*text)
        return 0;
    const size_t offset = b->strings.length;
    buf_add(&b->strings, text, strlen(text) + 1);
    return (uint32_t)offset;
}

uint32_t add_clang_string(struct builder *b, CXString text)
{
    const uint32_t offset = add_string(b, clang_getCString(text));
    clang_disposeString(text);
    return offset;
}

/* Only a note says that a constant expression has met a limit of clang's. */
static CXString message_of(CXDiagnostic d)
{
    CXDiagnosticSet notes = clang_getChildDiagnostics(d);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        const CXString text = clang_getDiagnosticSpelling(clang_getDiagnosticInSet(notes, i));
        if (str_starts(clang_getCString(text), "constexpr evaluation"))
            return text;
        clang_disposeString(text);
    }
    return clang_getDiagnosticSpelling(d);
}

static void add_diagnostic(struct builder *b, CXDiagnostic d, struct buf *out)
{
    const enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(d);
    struct wire_diagnostic w = { .error = severity >= CXDiagnostic_Error };
    CXFile file = NULL;
    clang_getFileLocation(clang_getDiagnosticLocation(d), &file, &w.line, &w.column, NULL);
    if (!clang_File_isEqual(file, b->file))
        w.line = w.column = 0;
    if (severity < CXDiagnostic_Warning || (w.line == 0 && !w.error))
        return;
    w.option = add_clang_string(b, clang_getDiagnosticOption(d, NULL));
    w.message = add_clang_string(b, message_of(d));
    buf_add(out, &w, sizeof w);
}

static bool is_long_long(const struct tokens *t, uint32_t i)
{
    if (t->items[i].kind == TOKEN_NUMBER) {
        AUTO_FREE char *text = token_text(t, i);
        return strcasestr(text, "ll");
    }
    return token_is(t, i, "long") &&
           token_is(t, i + 1 + token_in(t, i + 1, "int signed unsigned"), "long");
}

/* Clang has this warning for C89 only, though OpenCL reserves the type. */
static void warn_of_long_long(struct builder *b, struct buf *out)
{
    const struct tokens *t = &b->tokens;
    for (uint32_t i = tokens_next(t, NO_TOKEN); i < t->count; i = tokens_next(t, i)) {
        if (!is_long_long(t, i))
            continue;
        struct wire_diagnostic w = { .line = t->items[i].line, .column = t->items[i].column };
        w.option = add_string(b, "-Wlong-long");
        w.message = add_string(b, "'long long' is reserved in OpenCL C, whose 'long' has 64 bits");
        buf_add(out, &w, sizeof w);
    }
}

static void add_diagnostics(struct builder *b, struct buf *out)
{
    warn_of_long_long(b, out);
    /* clang_getDiagnostic would rebuild the set for each one that follows a note. */
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(b->unit);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(set); i < count; i++)
        add_diagnostic(b, clang_getDiagnosticInSet(set, i), out);
    clang_disposeDiagnosticSet(set);
}

/* Libclang's range may run on into the token after the directive that ends it. */
static uint32_t end_of_skipped(const struct tokens *t, struct text_range range)
{
    uint32_t end = range.begin;
    for (uint32_t i = tokens_from(t, range.begin);
         i < t->count && t->items[i + 1].begin < range.end; i = tokens_line_end(t, i))
        if (t->items[i].directive)
            end = t->items[tokens_line_end(t, i) - 1].end;
    return end;
}

static void add_skipped(struct builder *b, struct buf *out)
{
    CXSourceRangeList *list = clang_getSkippedRanges(b->unit, b->file);
    uint32_t end = 0;
    for (unsigned i = 0; i < list->count; i++) {
        struct text_range range;
        clang_getFileLocation(clang_getRangeStart(list->ranges[i]), NULL, NULL, NULL, &range.begin);
        clang_getFileLocation(clang_getRangeEnd(list->ranges[i]), NULL, NULL, NULL, &range.end);
        range.begin = MAX(range.begin, end);
        range.end = end = end_of_skipped(&b->tokens, range);
        buf_add(out, &range, sizeof range);
    }
    clang_disposeSourceRangeList(list);
    tokens_skip(&b->tokens, (const void *)out->data, out->length / sizeof(struct text_range));
}

static unsigned is_top_level(enum CXCursorKind kind)
{
    return kind == CXCursor_MacroExpansion || clang_isDeclaration(kind);
}

static void build_file(struct builder *b)
{
    AUTO_CURSORS top_level = children_of(clang_getTranslationUnitCursor(b->unit), is_top_level);
    find_macro_uses(b, &top_level);
    const struct span all = { 0, MAX(b->tokens.count, 1) - 1 };
    b->open = xcalloc(TREE_MAX_DEPTH, sizeof *b->open);
    open_node(b, NODE_FILE, all);
    build_declarations(b, &top_level, all);
    close_node(b);
    b->nodes[0].in_macro = false;
    resolve_links(b);
}

static void builder_free(struct builder *b)
{
    tokens_free(&b->tokens);
    free(b->uses);
    free(b->nodes);
    free(b->types);
    buf_free(&b->strings);
    free(b->open);
    tdestroy(b->known_types, free);
    free(b->declared.items);
    free(b->node_references.items);
    free(b->type_references.items);
}

void build_failure(const char *why, struct buf *out)
{
    const struct wire_reply head = { .failure = 0, .strings_size = (uint32_t)strlen(why) + 1 };
    buf_add(out, &head, sizeof head);
    buf_add(out, why, head.strings_size);
}

void build_reply(CXTranslationUnit unit, CXFile file, const char *source, bool has_generic,
                 struct buf *out)
{
    AUTO(builder_free)
    struct builder b = { .unit = unit, .file = file, .has_generic = has_generic };
    buf_addc(&b.strings, '\0');
    *PUSH(b.types, b.n_types) = (struct wire_type){ .kind = TYPE_VOID,
                                                    .record = WIRE_NONE,
                                                    .spelling = add_string(&b, "void") };
    tokens_lex(source, &b.tokens);
    AUTO_BUF skipped = { 0 };
    AUTO_BUF diagnostics = { 0 };
    add_skipped(&b, &skipped);
    add_diagnostics(&b, &diagnostics);
    build_file(&b);
    if (b.too_deep) {
        AUTO_FREE char *why =
            xasprintf("the source is nested more than %d levels deep", TREE_MAX_DEPTH);
        build_failure(why, out);
        return;
    }
    const struct wire_reply head = {
        .failure = WIRE_NONE,
        .n_types = (uint32_t)b.n_types,
        .n_nodes = (uint32_t)b.n_nodes,
        .n_diagnostics = (uint32_t)(diagnostics.length / sizeof(struct wire_diagnostic)),
        .n_skipped = (uint32_t)(skipped.length / sizeof(struct text_range)),
        .strings_size = (uint32_t)b.strings.length,
    };
    buf_add(out, &head, sizeof head);
    buf_add(out, b.types, b.n_types * sizeof *b.types);
    buf_add(out, b.nodes, b.n_nodes * sizeof *b.nodes);
    buf_add(out, buf_text(&diagnostics), diagnostics.length);
    buf_add(out, buf_text(&skipped), skipped.length);
    buf_add(out, b.strings.data, b.strings.length);
}
