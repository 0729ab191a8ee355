/* Turns an analysis and some edits into a new case. */
#include "reduce/pass.h"

bool claim_take(struct claim *claim, const struct edit *e)
{
    if (claim->touches & e->touches)
        return false;
    for (size_t i = 0; i < e->n_splices; i++)
        if (memchr(claim->tokens + e->splices[i].first, true,
                   e->splices[i].last - e->splices[i].first + 1))
            return false;
    for (size_t i = 0; i < e->n_splices; i++)
        memset(claim->tokens + e->splices[i].first, true,
               e->splices[i].last - e->splices[i].first + 1);
    claim->touches |= e->touches;
    return true;
}

struct draft {
    struct buf text;
    uint32_t *ids;
    size_t n_ids;
    bool in_directive;
};

/* Directives need their line breaks, and `#define F(x)` its lack of a blank. */
static void add_gap(struct draft *d, const struct tokens *t, uint32_t i, bool follows_previous)
{
    const struct token *token = &t->items[i];
    if (token->line_start && (token->directive || d->in_directive))
        buf_addc(&d->text, '\n');
    else if (!follows_previous || i == 0 || t->items[i - 1].end != token->begin)
        buf_addc(&d->text, ' ');
    d->in_directive = token->directive;
}

/* Stray quotes can lex differently once their neighbours are gone. */
static void fill_ids(struct draft *d, uint32_t count, atomic_uint *next_id)
{
    while (d->n_ids <= count)
        *PUSH(d->ids, d->n_ids) = (*next_id)++;
}

/* The token after a loop's pragma that starts at `i`; `i` if there is none. */
static uint32_t skip_hint(const struct tokens *t, uint32_t i)
{
    if (!token_is(t, i, "#") || !token_is(t, i + 1, "pragma") ||
        !(token_in(t, i + 2, "unroll nounroll") || token_is(t, i + 3, "loop")))
        return i;
    do
        i++;
    while (i < t->count && !t->items[i].line_start);
    return i;
}

/* A hint that has lost its loop does not compile. Returns the token after it, or else `i`. */
static uint32_t skip_stranded(const struct tokens *t, const struct splice *const *starts,
                              uint32_t i)
{
    uint32_t loop = i;
    while (loop < t->count && skip_hint(t, loop) > loop)
        loop = skip_hint(t, loop);
    bool is_edited = false;
    for (uint32_t k = i; k < loop; k++)
        is_edited |= starts[k] != NULL;
    const bool is_lost = loop < t->count && starts[loop] &&
                         !str_starts(starts[loop]->text, "for") &&
                         !str_starts(starts[loop]->text, "while");
    return is_lost && !is_edited ? loop : i;
}

static char *splice_source(const struct analysis *s, const struct splice *const *starts,
                           atomic_uint *next_id, struct draft *d)
{
    const struct tokens *t = s->tokens;
    bool follows = false;
    for (uint32_t i = 0; i < t->count; i++) {
        i = skip_stranded(t, starts, i);
        add_gap(d, t, i, follows && !starts[i]);
        follows = !starts[i];
        if (!starts[i]) {
            buf_add(&d->text, t->text + t->items[i].begin, t->items[i].end - t->items[i].begin);
            *PUSH(d->ids, d->n_ids) = s->ids[i];
            continue;
        }
        buf_adds(&d->text, starts[i]->text);
        const bool survives = token_is(t, i, starts[i]->text);
        for (uint32_t n = s->c->language->count_tokens(starts[i]->text); n > 0; n--)
            *PUSH(d->ids, d->n_ids) = survives ? s->ids[i] : (*next_id)++;
        for (const uint32_t last = starts[i]->last; i < last;)
            add_gap(d, t, ++i, false);
    }
    fill_ids(d, s->c->language->count_tokens(buf_text(&d->text)), next_id);
    return s->c->language->format(buf_text(&d->text), d->ids);
}

struct kernel_case *edits_apply(const struct analysis *s, const struct edit *const *edits,
                                size_t count, atomic_uint *next_id, uint32_t **ret_ids)
{
    AUTO_FREE const struct splice **starts =
        xcalloc(s->tokens->count, sizeof(const struct splice *));
    struct kernel_case *c = case_copy(s->c);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < edits[i]->n_splices; k++)
            starts[edits[i]->splices[k].first] = &edits[i]->splices[k];
    struct draft d = { 0 };
    case_set_source(c, splice_source(s, starts, next_id, &d));
    buf_free(&d.text);
    for (size_t i = 0; i < count; i++) {
        if (edits[i]->change)
            edits[i]->change(c, edits[i]);
        if (edits[i]->rewrites) {
            free(MOVE(d.ids));
            d.n_ids = 0;
        }
    }
    fill_ids(&d, case_count_tokens(c), next_id);
    if (ret_ids)
        *ret_ids = MOVE(d.ids);
    free(d.ids);
    return c;
}
