/*
 * Feeds the source to macro expansion, obeying directives on the way, and writes each token that
 * comes out on the line of its use. Diagnostics about the result then hold for the user's file.
 */
#include "lang/preprocess.h"

#include "base/buf.h"
#include "lang/macro.h"
#include "lang/roles.h"

struct preprocessor {
    struct macros macros;
    struct tokens t;
    uint32_t at;
    const struct text_range *skipped, *skipped_end;

    struct buf out;
    uint32_t line;
    struct piece written; /* the last on this line; `text` is NULL if there is none */
    int failure;
    struct error *error;
};

bool has_conditionals(const char *source)
{
    AUTO_TOKENS t;
    tokens_lex(source, &t);
    for (uint32_t i = 0; i < t.count; i = tokens_line_end(&t, i))
        if (t.items[i].directive && token_in(&t, i + 1, "if ifdef ifndef"))
            return true;
    return false;
}

static void end_line(struct preprocessor *p)
{
    buf_addc(&p->out, '\n');
    p->line++;
    p->written.text = NULL;
}

static void emit(void *context, const struct piece *piece)
{
    enum { MAX_INDENT = 64 };
    struct preprocessor *p = context;
    while (p->line < piece->line)
        end_line(p);
    const char *before = p->written.text;
    if (!before)
        buf_addf(&p->out, "%*s", (int)MIN(piece->column - 1, MAX_INDENT), "");
    else if (piece->blank_before ||
             would_glue(p->written.kind, before[strlen(before) - 1], piece->kind, *piece->text))
        buf_addc(&p->out, ' ');
    buf_adds(&p->out, piece->text);
    p->written = *piece;
}

/* Clang expands macros in the pragmas about loops, and in no others that OpenCL has. */
static void keep_directive(struct preprocessor *p, uint32_t first, uint32_t end)
{
    const struct tokens *t = &p->t;
    const bool expands = token_is(t, first + 1, "pragma") &&
                         (token_is(t, first + 2, "unroll") || token_is(t, first + 3, "loop"));
    AUTO_PIECES line = { 0 };
    AUTO_PIECES expanded = { 0 };
    for (uint32_t i = first; i < end; i++) {
        struct piece *piece = PUSH(line.items, line.count);
        *piece = macros_piece(&p->macros, t, i);
        piece->line = t->items[first].line;
        piece->spent = !expands || i < first + 3;
    }
    if (p->failure == 0)
        p->failure = macros_expand_list(&p->macros, &line, &expanded, p->error);
    if (p->written.text)
        end_line(p);
    for (size_t i = 0; i < expanded.count; i++)
        emit(p, &expanded.items[i]);
    end_line(p);
}

/* `number` is the token that says what line follows the directive. */
static void shift_lines(struct preprocessor *p, uint32_t number)
{
    AUTO_FREE char *text = token_text(&p->t, number);
    uint64_t line = 0;
    if (str_to_u64(text, UINT32_MAX, &line) == 0)
        p->macros.line_shift = (uint32_t)line - (p->t.items[number].line + 1);
}

/* Returns whether it is a #define, or an #undef of one. Undefining OpenCL's macros is for clang. */
static bool change_macros(struct macros *m, const struct tokens *t, uint32_t first, uint32_t end)
{
    if (first + 2 >= end || t->items[first + 2].kind != TOKEN_WORD)
        return false;
    if (token_is(t, first + 1, "define")) {
        macros_define(m, t, first + 2, end);
        return true;
    }
    AUTO_FREE char *name = token_text(t, first + 2);
    return token_is(t, first + 1, "undef") && macros_undefine(m, name);
}

static void obey(struct preprocessor *p, uint32_t first, uint32_t end)
{
    const struct tokens *t = &p->t;
    if (first + 1 == end || change_macros(&p->macros, t, first, end) ||
        token_in(t, first + 1, "if ifdef ifndef elif elifdef elifndef else endif"))
        return;
    if (t->items[first + 1].kind == TOKEN_NUMBER)
        shift_lines(p, first + 1);
    else if (token_is(t, first + 1, "line"))
        shift_lines(p, first + 2);
    else
        keep_directive(p, first, end);
}

static bool is_skipped(struct preprocessor *p)
{
    const uint32_t offset = p->t.items[p->at].begin;
    while (p->skipped != p->skipped_end && p->skipped->end <= offset)
        p->skipped++;
    return p->skipped != p->skipped_end && p->skipped->begin <= offset;
}

static bool next(void *context, struct piece *ret)
{
    struct preprocessor *p = context;
    while (p->at < p->t.count && (is_skipped(p) || p->t.items[p->at].directive)) {
        const uint32_t end = tokens_line_end(&p->t, p->at);
        if (!is_skipped(p))
            obey(p, p->at, end);
        p->at = end;
    }
    if (p->at == p->t.count)
        return false;
    *ret = macros_piece(&p->macros, &p->t, p->at++);
    return true;
}

static bool at_parenthesis(void *context)
{
    const struct preprocessor *p = context;
    return token_is(&p->t, p->at, "(");
}

static void read_prelude(struct macros *m, const char *prelude)
{
    AUTO_TOKENS t;
    tokens_lex(prelude, &t);
    for (uint32_t i = 0; i < t.count; i = tokens_line_end(&t, i))
        change_macros(m, &t, i, tokens_line_end(&t, i));
}

static void preprocessor_free(struct preprocessor *p)
{
    macros_free(&p->macros);
    tokens_free(&p->t);
    buf_free(&p->out);
}

int preprocess(const char *source, const char *prelude, const struct text_range *skipped,
               size_t n_skipped, char **ret, struct error *error)
{
    AUTO(preprocessor_free) struct preprocessor p = { .line = 1, .error = error };
    p.skipped = skipped;
    p.skipped_end = skipped ? skipped + n_skipped : NULL;
    tokens_lex(source, &p.t);
    read_prelude(&p.macros, prelude);
    const struct feed feed = { next, at_parenthesis, emit, &p };
    const int r = macros_expand(&p.macros, &feed, error);
    if (r < 0 || p.failure < 0)
        return MIN(r, p.failure);
    if (p.written.text)
        end_line(&p);
    *ret = buf_take(&p.out);
    return 0;
}
