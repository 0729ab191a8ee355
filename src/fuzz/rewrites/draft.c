#include "fuzz/rewrites/draft.h"

#include <inttypes.h>

#include "case/source.h"

/* Many rewrites find no place in a small kernel, which costs nothing. A parse does. */
enum { TRIES_EACH = 12, REFUSALS_MAX = 4 };

static const struct pass rewriting = { .name = "rewrite" };

void draft_clear(struct draft *d)
{
    edits_free(&d->edits);
    analysis_clear(&d->s);
    candidate_free(d->k);
    strings_free(&d->changes);
    case_free(d->parent);
    free(d->label);
}

bool draft_adopt(struct draft *d, struct candidate *k)
{
    const struct dialect dialect = dialect_of_driver(d->request->driver, k->c);
    if (!candidate_tree(k))
        parser_parse(d->request->helpers->parser, k->c->source, &dialect, &k->own_tree, NULL);
    if (!candidate_tree(k)) {
        candidate_free(k);
        return false;
    }
    edits_free(&d->edits);
    analysis_clear(&d->s);
    candidate_free(d->k);
    d->k = k;
    candidate_number(k);
    candidate_analysis(k, &candidate_tree(k)->tokens, &d->s);
    d->edits = (struct edits){ .analysis = &d->s, .pass = &rewriting };
    return true;
}

bool draft_become(struct draft *d, struct kernel_case *c, const char *change)
{
    if (!c || !draft_adopt(d, candidate_new(c)))
        return false;
    if (!strings_has(&d->changes, change))
        strings_add(&d->changes, change);
    return true;
}

static const struct rewrite *pick_rewrite(const struct draft *d, const struct rewrite *list)
{
    const struct rewrite *picked = list;
    uint32_t total = 0;
    for (const struct rewrite *r = list; r->name; r++)
        if (draft_roll(d, total += r->weight) < r->weight)
            picked = r;
    return picked;
}

void draft_rewrite(struct draft *d, const struct rewrite *list, uint32_t count)
{
    uint32_t refusals = 0;
    for (uint32_t tries = count * TRIES_EACH; count > 0 && tries > 0 && refusals < REFUSALS_MAX;
         tries--) {
        const struct rewrite *r = pick_rewrite(d, list);
        edits_free(&d->edits);
        if (r->pass)
            r->pass->propose(&d->s, &d->edits);
        struct kernel_case *c = r->pass ? draft_apply_any(d) : r->make(d);
        if (c && draft_become(d, c, r->name))
            count--;
        else
            refusals += c != NULL;
    }
}

void draft_finish(struct draft *d, const char *kind, struct source_case *ret)
{
    *ret = (struct source_case){ .parent_id = d->parent_id };
    if (d->changes.count == 0)
        return;
    struct kernel_case *c = ret->c = case_copy(d->k->c);
    ret->parent = MOVE(d->parent);
    ret->private = d->private;
    ret->changes = strings_join(&d->changes, ", ");
    free(c->name);
    c->name = xasprintf("%s-%" PRIu64, kind, d->request->seed);
    strings_take(&c->notes, xasprintf("A %s of %s: %s.", kind, d->label, ret->changes));
    if (source_find_word(c->source, "popcount"))
        c->clc_version_min = MAX(c->clc_version_min, MIN(12, c->clc_version_max ?: 12));
}

char *draft_pick_word(const struct draft *d, const char *words)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, words, " ");
    return xstrdup(list.items[draft_roll(d, (uint32_t)list.count)]);
}

const struct node *draft_pick(const struct draft *d, bool (*fits)(const struct node *n))
{
    const struct node *picked = NULL;
    uint32_t seen = 0;
    FOR_NODES (n, d->s.tree)
        if (!n->in_macro && node_enclosing(n, NODE_FUNCTION) && fits(n) &&
            draft_roll(d, ++seen) == 0)
            picked = n;
    return picked;
}

const struct node *draft_kernel(const struct draft *d)
{
    const struct kernel_case *c = d->s.c;
    const struct node *f = c->n_launches ? tree_function(d->s.tree, c->launches->kernel) : NULL;
    return f && !f->in_macro && token_is(d->s.tokens, f->at + 1, "(") ? f : NULL;
}

struct edit *draft_edit(struct draft *d)
{
    return edit_new(&d->edits, NO_TOKEN, 0);
}

void draft_insert(const struct draft *d, struct edit *e, uint32_t token, const char *text)
{
    AUTO_FREE char *own = token_text(d->s.tokens, token);
    edit_splice(e, token, token, "%s %s", text, own);
}

struct kernel_case *draft_apply(const struct draft *d, const struct edit *e)
{
    atomic_uint ids = 0;
    return e->n_splices > 0 || e->change ? edits_apply(&d->s, &e, 1, &ids, NULL) : NULL;
}

struct kernel_case *draft_replace(struct draft *d, const struct node *n, const char *format, ...)
{
    AUTO_BUF text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);
    struct edit *e = draft_edit(d);
    edit_splice(e, n->first, n->last, "%s", buf_text(&text));
    return draft_apply(d, e);
}

struct kernel_case *draft_apply_any(const struct draft *d)
{
    const uint32_t count = (uint32_t)d->edits.count;
    return count > 0 ? draft_apply(d, &d->edits.items[draft_roll(d, count)]) : NULL;
}
