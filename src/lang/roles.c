/*
 * Source that does not compile must be laid out too, so there is no parser here: the names that
 * typedefs declare, and the role of the token before, settle `*`, casts, braces and colons.
 */
#include "lang/roles.h"

#include <search.h>

struct guess {
    const struct tokens *t;
    enum role *roles;
    void *typedefs; /* a tsearch tree of names */
};

/* The code has one of these, and each directive another. */
struct context {
    uint32_t previous;
    uint32_t inline_end; /* tokens before it are in parentheses or an initialiser list */
    uint32_t questions;  /* that still wait for their colon */
    uint32_t tag_at;     /* the struct, union or enum whose brace may still come */
};

static const struct context fresh_context = { .previous = NO_TOKEN, .tag_at = NO_TOKEN };

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static enum role role_at(const struct guess *g, uint32_t i)
{
    return i < g->t->count ? g->roles[i] : ROLE_OTHER;
}

static bool is_attribute(const struct tokens *t, uint32_t i)
{
    return token_in(t, i, "__attribute__ __attribute");
}

/* Remembers the names that the typedef at `i` declares. */
static void note_typedef(struct guess *g, uint32_t i)
{
    const struct tokens *t = g->t;
    for (i++; i < t->count && !token_in(t, i, "; typedef"); i++) {
        if (t->items[i].partner != NO_TOKEN) {
            i = MAX(i, t->items[i].partner);
        } else if (t->items[i].kind == TOKEN_WORD &&
                   (token_in(t, i + 1, "; , [") || is_attribute(t, i + 1))) {
            char *name = token_text(t, i);
            char *const *found = tsearch(name, &g->typedefs, compare_names);
            if (!found || *found != name)
                free(name);
        }
    }
}

static enum role word_role(struct guess *g, const struct context *c, uint32_t i)
{
    const struct tokens *t = g->t;
    if (token_is_type(t, i) || token_in(t, c->previous, "struct union enum"))
        return ROLE_TYPE;
    if (token_is(t, i, "typedef"))
        note_typedef(g, i);
    if (token_is_keyword(t, i) && !token_in(t, i, "true false"))
        return ROLE_OTHER;
    if (!g->typedefs || token_in(t, c->previous, ". ->"))
        return ROLE_OPERAND;
    AUTO_FREE char *name = token_text(t, i);
    return tfind(name, &g->typedefs, compare_names) ? ROLE_TYPE : ROLE_OPERAND;
}

static enum role closing_paren_role(const struct guess *g, uint32_t i)
{
    const struct tokens *t = g->t;
    const uint32_t open = t->items[i].partner;
    if (open == NO_TOKEN)
        return ROLE_OPERAND;
    if (token_in(t, open - 1, "if for while switch") || is_attribute(t, open - 1))
        return ROLE_OTHER;
    const bool applied = role_at(g, open - 1) == ROLE_OPERAND ||
                         (open > 0 && t->items[open - 1].kind == TOKEN_WORD &&
                          !token_in(t, open - 1, "return else case do"));
    const bool in_directive_above =
        open > 0 && t->items[open].line_start && t->items[open - 1].directive;
    if (applied && !in_directive_above)
        return ROLE_OPERAND;
    /* A lone name in parentheses, right before an operand, is a type that a macro names. */
    const bool unknown_type = open + 2 == i && t->items[i + 1].kind < TOKEN_STRING &&
                              !t->items[i + 1].directive == !t->items[i].directive;
    const bool cast = g->roles[open + 1] == ROLE_TYPE || g->roles[i - 1] == ROLE_POINTER;
    return cast || unknown_type ? ROLE_PREFIX : ROLE_OPERAND;
}

static enum role star_role(const struct guess *g, const struct context *c, uint32_t i)
{
    const struct tokens *t = g->t;
    const enum role before = role_at(g, c->previous);
    if (before == ROLE_TYPE || before == ROLE_POINTER || token_in(t, i + 1, ") , restrict const"))
        return ROLE_POINTER;
    if (before != ROLE_OPERAND)
        return ROLE_PREFIX;
    /* In `global T *p`, T can only be a type. */
    const bool qualified =
        t->items[c->previous].kind == TOKEN_WORD && role_at(g, c->previous - 1) == ROLE_TYPE;
    return qualified ? ROLE_POINTER : ROLE_BINARY;
}

static enum role opening_brace_role(const struct guess *g, const struct context *c, uint32_t i)
{
    const struct tokens *t = g->t;
    if (i < c->inline_end || t->items[i].directive || token_is(t, c->previous, "=") ||
        role_at(g, c->previous) == ROLE_PREFIX || token_is(t, c->tag_at, "enum"))
        return ROLE_OTHER;
    return c->tag_at == NO_TOKEN ? ROLE_BLOCK : ROLE_RECORD;
}

static enum role colon_role(const struct guess *g, struct context *c, uint32_t i)
{
    if (c->questions == 0 && i >= c->inline_end && !g->t->items[i].directive)
        return ROLE_LABEL;
    c->questions -= c->questions > 0;
    return ROLE_BINARY;
}

static enum role punct_role(const struct guess *g, struct context *c, uint32_t i)
{
    const struct tokens *t = g->t;
    const bool after_operand = role_at(g, c->previous) == ROLE_OPERAND;
    if (token_in(t, i, "( [ , ; . -> ... #"))
        return ROLE_OTHER;
    if (token_is(t, i, ")"))
        return closing_paren_role(g, i);
    if (token_is(t, i, "]"))
        return ROLE_OPERAND;
    if (token_is(t, i, "{"))
        return opening_brace_role(g, c, i);
    if (token_is(t, i, "}")) {
        const uint32_t open = t->items[i].partner;
        if (open == NO_TOKEN)
            return t->items[i].directive ? ROLE_OTHER : ROLE_BLOCK;
        return g->roles[open] == ROLE_OTHER ? ROLE_OPERAND : g->roles[open];
    }
    if (token_is(t, i, "*"))
        return star_role(g, c, i);
    if (token_is(t, i, ":"))
        return colon_role(g, c, i);
    if (token_in(t, i, "++ --"))
        return after_operand ? ROLE_OPERAND : ROLE_PREFIX;
    if (token_in(t, i, "! ~") || (token_in(t, i, "+ - &") && !after_operand))
        return ROLE_PREFIX;
    c->questions += token_is(t, i, "?");
    return ROLE_BINARY;
}

static void advance(const struct guess *g, struct context *c, uint32_t i)
{
    const struct tokens *t = g->t;
    const struct token *token = &t->items[i];
    if (i >= c->inline_end) {
        if (token_in(t, i, "struct union enum"))
            c->tag_at = i;
        else if (token->kind != TOKEN_WORD && !is_attribute(t, c->previous) &&
                 !(token_is(t, i, ")") && g->roles[i] == ROLE_OTHER))
            c->tag_at = NO_TOKEN;
        if (token->partner != NO_TOKEN && token->partner > i && g->roles[i] == ROLE_OTHER)
            c->inline_end = token->partner;
    }
    if (token_is(t, i, ";"))
        c->questions = 0;
    c->previous = i;
}

/* Whether the token ends the head of a #define, after which an expression starts afresh. */
static bool ends_macro_head(const struct tokens *t, uint32_t start, uint32_t i)
{
    if (!token_is(t, start + 1, "define"))
        return i == start + 1;
    const bool has_parameters =
        token_is(t, start + 3, "(") && t->items[start + 2].end == t->items[start + 3].begin;
    return i == (has_parameters ? t->items[start + 3].partner : start + 2);
}

enum role *roles_guess(const struct tokens *t)
{
    struct guess g = { .t = t, .roles = xcalloc(t->count + 1, sizeof *g.roles) };
    struct context code = fresh_context, directive = fresh_context;
    uint32_t line = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        const struct token *token = &t->items[i];
        if (token->line_start) {
            directive = fresh_context;
            line = i;
        }
        struct context *c = token->directive ? &directive : &code;
        if (token->directive && ends_macro_head(t, line, i))
            g.roles[i] = ROLE_HEAD;
        else if (token->kind == TOKEN_WORD)
            g.roles[i] = word_role(&g, c, i);
        else
            g.roles[i] = token->kind == TOKEN_PUNCT ? punct_role(&g, c, i) : ROLE_OPERAND;
        advance(&g, c, i);
    }
    tdestroy(g.typedefs, free);
    return g.roles;
}

static bool would_glue(enum token_kind left, char left_last, enum token_kind right,
                       char right_first)
{
    if (left == TOKEN_NUMBER)
        return right != TOKEN_PUNCT || right_first == '.' ||
               (strchr("eEpP", left_last) && strchr("+-", right_first));
    if (left == TOKEN_WORD)
        return right != TOKEN_PUNCT && right_first != '.';
    if (right == TOKEN_NUMBER)
        return left_last == '.';
    const char pair[] = { left_last, right_first, '\0' };
    return strstr("++ -- -> && || << >> <= >= == != += -= *= /= %= &= |= ^= ## .. // /* <: :> <% "
                  "%> %: ??",
                  pair);
}

static bool wants_blank(const struct tokens *t, const enum role *roles, uint32_t i)
{
    const enum role left = roles[i - 1];
    if (left == ROLE_HEAD)
        return true;
    if (token_in(t, i, ", ; ) ] }") || roles[i] == ROLE_LABEL)
        return token_is(t, i - 1, ";") && token_is(t, i, "}");
    if (token_in(t, i - 1, "( [ { . -> #") || left == ROLE_PREFIX || left == ROLE_POINTER)
        return false;
    if (token_in(t, i, "[ . ->") || (token_in(t, i, "++ --") && roles[i] == ROLE_OPERAND))
        return left != ROLE_OPERAND && left != ROLE_TYPE;
    if (!token_is(t, i, "("))
        return true;
    if (t->items[i - 1].kind != TOKEN_WORD)
        return left != ROLE_OPERAND;
    return token_in(t, i - 1, "if for while switch return case else do") ||
           (left == ROLE_TYPE && token_is(t, i + 1, "*"));
}

bool roles_blank_before(const struct tokens *t, const enum role *roles, uint32_t i)
{
    const struct token *left = &t->items[i - 1], *right = &t->items[i];
    return wants_blank(t, roles, i) ||
           would_glue(left->kind, t->text[left->end - 1], right->kind, t->text[right->begin]);
}
