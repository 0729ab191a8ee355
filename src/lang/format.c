/*
 * Lays source out in two passes: the first decides which tokens start a line and how far in, the
 * second prints the lines and wraps the long ones. Neither recurses, so nesting is no limit.
 */
#include "base/buf.h"
#include "lang/roles.h"

enum { COLUMNS = 100, INDENT = 4, MAX_LEVELS = 15, MAX_WRAP_LEVELS = 3, MIN_WRAPPED_WIDTH = 24 };

struct place {
    uint32_t level;
    bool new_line, empty_line;
};

/* A statement that is waiting for its end. */
struct frame {
    enum { FRAME_BRACES, FRAME_IF, FRAME_DO, FRAME_OTHER } kind;
    uint32_t level;
};

struct layout {
    struct tokens t;
    enum role *roles;
    struct place *places;
    struct frame *frames;
    size_t depth;
    uint32_t item;       /* the start of the current declaration of the file */
    bool item_was_large; /* it has braces, so an empty line follows it */
    struct buf out;
};

static struct frame *top(const struct layout *l)
{
    return &l->frames[l->depth - 1];
}

static void push(struct layout *l, struct frame frame)
{
    l->frames[l->depth++] = frame;
}

static void place(struct layout *l, uint32_t i, uint32_t level, bool new_line)
{
    l->places[i].level = level;
    l->places[i].new_line = new_line;
}

static bool is_brace(const struct layout *l, uint32_t i, const char *brace)
{
    return token_is(&l->t, i, brace) && (l->roles[i] == ROLE_BLOCK || l->roles[i] == ROLE_RECORD);
}

/* The first `;`, label's colon or brace of a block or record, from `i` on. */
static uint32_t find_stop(const struct layout *l, uint32_t i)
{
    const struct tokens *t = &l->t;
    for (; i < t->count; i = tokens_next(t, i)) {
        if (token_is(t, i, ";") || l->roles[i] == ROLE_LABEL || l->roles[i] == ROLE_BLOCK ||
            l->roles[i] == ROLE_RECORD)
            break;
        if (t->items[i].partner != NO_TOKEN)
            i = MAX(i, t->items[i].partner);
    }
    return i;
}

/* A statement has ended before `i`, and with it those whose body it was. */
static uint32_t end_statement(struct layout *l, uint32_t i)
{
    const struct tokens *t = &l->t;
    for (; l->depth > 0 && top(l)->kind != FRAME_BRACES; l->depth--) {
        struct frame *f = top(l);
        const bool after_brace = is_brace(l, tokens_previous(t, i), "}");
        if (f->kind == FRAME_IF && token_is(t, i, "else")) {
            place(l, i, f->level, !after_brace);
            f->kind = FRAME_OTHER;
            return tokens_next(t, i);
        }
        if (f->kind == FRAME_DO && token_is(t, i, "while")) {
            place(l, i, f->level, !after_brace);
            i = find_stop(l, i);
            i = token_is(t, i, ";") ? tokens_next(t, i) : i;
        }
    }
    return i;
}

/* The rest of a declaration or a simple statement, whose line is at `level`. */
static uint32_t lay_rest(struct layout *l, uint32_t i, uint32_t level)
{
    const struct tokens *t = &l->t;
    const uint32_t stop = find_stop(l, i);
    if (is_brace(l, stop, "{")) {
        place(l, stop, level, l->depth == 0 && l->roles[stop] == ROLE_BLOCK);
        push(l, (struct frame){ FRAME_BRACES, level });
        l->places[l->item].empty_line = l->item_was_large = true;
    } else if (l->roles[stop] == ROLE_LABEL) {
        l->places[i].level -= l->places[i].level > 0;
    } else {
        return end_statement(l, token_is(t, stop, ";") ? tokens_next(t, stop) : stop);
    }
    return tokens_next(t, stop);
}

static uint32_t lay_closing_brace(struct layout *l, uint32_t i)
{
    while (l->depth > 0 && top(l)->kind != FRAME_BRACES)
        l->depth--;
    const uint32_t level = l->depth > 0 ? l->frames[--l->depth].level : 0;
    place(l, i, level, true);
    const uint32_t next = tokens_next(&l->t, i);
    if (l->roles[i] == ROLE_RECORD || (l->depth == 0 && token_is(&l->t, next, ";")))
        return lay_rest(l, next, level);
    return end_statement(l, next);
}

static uint32_t lay_block(struct layout *l, uint32_t i, uint32_t level)
{
    const uint32_t before = tokens_previous(&l->t, i);
    const bool is_body =
        l->depth > 0 && (top(l)->kind != FRAME_BRACES || l->roles[before] == ROLE_LABEL);
    place(l, i, level - is_body, !is_body);
    push(l, (struct frame){ FRAME_BRACES, level - is_body });
    return tokens_next(&l->t, i);
}

/* `if (...)`, `for (...)`, `while (...)` or `switch (...)`, up to its body. */
static uint32_t lay_head(struct layout *l, uint32_t i, uint32_t level)
{
    const struct tokens *t = &l->t;
    const bool is_if = token_is(t, i, "if");
    if (is_if && token_is(t, tokens_previous(t, i), "else") && l->depth > 0) {
        level = l->frames[--l->depth].level;
        place(l, i, level, false);
    }
    push(l, (struct frame){ is_if ? FRAME_IF : FRAME_OTHER, level });
    return tokens_next(t, t->items[i + 1].partner);
}

static uint32_t lay_statement(struct layout *l, uint32_t i)
{
    const struct tokens *t = &l->t;
    if (is_brace(l, i, "}"))
        return lay_closing_brace(l, i);
    if (l->depth == 0) {
        l->item = i;
        l->places[i].empty_line = l->item_was_large;
        l->item_was_large = false;
    }
    const uint32_t level = l->depth > 0 ? top(l)->level + 1 : 0;
    if (is_brace(l, i, "{"))
        return lay_block(l, i, level);
    place(l, i, level, true);
    if (token_in(t, i, "if for while switch") && token_is(t, i + 1, "(") &&
        t->items[i + 1].partner != NO_TOKEN)
        return lay_head(l, i, level);
    if (!token_is(t, i, "do"))
        return lay_rest(l, i, level);
    push(l, (struct frame){ FRAME_DO, level });
    return tokens_next(t, i);
}

/* A # that is no directive must not come first on a line, where it would become one. */
static bool may_start_line(const struct layout *l, uint32_t i)
{
    return !token_is(&l->t, i, "#") || l->t.items[i].line_start;
}

static bool is_open_string(const struct tokens *t, uint32_t i)
{
    if (t->items[i].kind != TOKEN_STRING)
        return false;
    AUTO_FREE char *text = token_text(t, i);
    AUTO_FREE char *followed = xasprintf("%s x", text);
    return source_count_tokens(followed) == 1;
}

static bool starts_line(const struct layout *l, uint32_t i)
{
    const struct token *token = &l->t.items[i];
    if (token->directive || token[-1].directive)
        return token->line_start;
    return (l->places[i].new_line && may_start_line(l, i)) || is_open_string(&l->t, i - 1);
}

static uint32_t width_of(const struct tokens *t, uint32_t i)
{
    if (!memchr(t->text + t->items[i].begin, '\\', t->items[i].end - t->items[i].begin))
        return t->items[i].end - t->items[i].begin;
    AUTO_FREE char *text = token_text(t, i);
    return (uint32_t)strlen(text);
}

static int nesting_change(const struct tokens *t, uint32_t i)
{
    const uint32_t partner = t->items[i].partner;
    return partner == NO_TOKEN ? 0 : partner > i ? 1 : -1;
}

/* How bad a line break after the token is: the tighter it binds, the worse. */
static int break_cost(const struct layout *l, uint32_t i)
{
    static const char *const loosest_first[] = {
        ";", ",", "? :", "||", "&&", "|", "^", "&", "== != < > <= >=", "<< >>", "+ -"
    };
    for (size_t rank = 0; rank < ARRAY_SIZE(loosest_first); rank++)
        if (token_in(&l->t, i, loosest_first[rank]))
            return (int)rank;
    return l->roles[i] == ROLE_BINARY ? 12 : 30;
}

/* Where to wrap the tokens from `first` up to `end`, which start at `column`; `end` if they fit. */
static uint32_t find_break(const struct layout *l, uint32_t first, uint32_t end, uint32_t column)
{
    const uint32_t start = column;
    uint32_t best = end;
    int best_cost = INT32_MAX, nesting = 0;
    for (uint32_t i = first; i < end; i++) {
        const bool blank = i > first && roles_blank_before(&l->t, l->roles, i);
        if (blank && may_start_line(l, i) && !is_brace(l, i, "{")) {
            const int cost = nesting * 16 + break_cost(l, i - 1) +
                             (column < start + MIN_WRAPPED_WIDTH ? 1000 : 0);
            if (cost <= best_cost) {
                best = i;
                best_cost = cost;
            }
        }
        column += blank + width_of(&l->t, i);
        nesting += nesting_change(&l->t, i);
        if (column > COLUMNS && best != end)
            return best;
    }
    return end;
}

static void print_token(struct layout *l, uint32_t i, bool blank)
{
    AUTO_FREE char *text = token_text(&l->t, i);
    if (blank)
        buf_addc(&l->out, ' ');
    buf_adds(&l->out, text);
}

static void end_line(struct layout *l)
{
    /* A stray backslash would join the next line to this one. */
    const bool joins = l->out.data[l->out.length - 1] == '\\';
    buf_adds(&l->out, joins ? "/**/\n" : "\n");
}

static void print_line(struct layout *l, uint32_t first, uint32_t end, uint32_t level)
{
    int nesting = 0;
    for (uint32_t i = first; i < end;) {
        const uint32_t extra = i == first ? 0 : 1 + (uint32_t)MIN(MAX(nesting, 0), MAX_WRAP_LEVELS);
        const uint32_t column = (MIN(level, MAX_LEVELS) + extra) * INDENT;
        const uint32_t from = i, to = find_break(l, i, end, column);
        buf_addf(&l->out, "%*s", (int)column, "");
        for (; i < to; i++) {
            print_token(l, i, i > from && roles_blank_before(&l->t, l->roles, i));
            nesting += nesting_change(&l->t, i);
        }
        end_line(l);
    }
}

/* Only #define and #if hold C. In a file's name or a message, the blanks are as they were. */
static void print_directive(struct layout *l, uint32_t first, uint32_t end)
{
    const struct tokens *t = &l->t;
    const bool holds_c = token_in(t, first + 1, "define if elif pragma");
    print_token(l, first, false);
    for (uint32_t i = first + 1; i < end; i++) {
        const bool apart = t->items[i - 1].end != t->items[i].begin;
        if (i == first + 1)
            print_token(l, i, t->items[i].kind != TOKEN_WORD);
        else
            print_token(l, i, holds_c ? roles_blank_before(t, l->roles, i) : apart);
    }
    end_line(l);
}

/* An empty line sets a large declaration apart from directives too. */
static bool wants_empty_line(const struct layout *l, uint32_t i)
{
    if (i == 0 || l->t.items[i - 1].directive)
        return i > 0 && !l->t.items[i].directive && l->places[i].empty_line;
    return l->places[l->t.items[i].directive ? tokens_next(&l->t, i) : i].empty_line;
}

static void print_all(struct layout *l)
{
    uint32_t level = 0;
    for (uint32_t first = 0, end; first < l->t.count; first = end) {
        for (end = first + 1; end < l->t.count && !starts_line(l, end);)
            end++;
        if (wants_empty_line(l, first))
            buf_addc(&l->out, '\n');
        if (l->t.items[first].directive) {
            print_directive(l, first, end);
            continue;
        }
        const struct place *p = &l->places[first];
        const bool placed = p->new_line || p->level > 0 || is_brace(l, first, "{");
        level = placed ? p->level : level;
        print_line(l, first, end, level + !placed);
    }
}

char *source_format(const char *text)
{
    struct layout l = { 0 };
    tokens_lex(text, &l.t);
    l.roles = roles_guess(&l.t);
    l.places = xcalloc(l.t.count + 1, sizeof *l.places);
    l.frames = xcalloc(l.t.count + 1, sizeof *l.frames);
    for (uint32_t i = tokens_next(&l.t, NO_TOKEN); i < l.t.count;)
        i = lay_statement(&l, i);
    print_all(&l);
    free(l.frames);
    free(l.places);
    free(l.roles);
    tokens_free(&l.t);
    return buf_take(&l.out);
}
