#include "blame/regions.h"

#include "lang/kinds.h"

bool regions_may_split(const struct subject *s)
{
    const struct tree *tree = retrial_check(s->retrial)->tree;
    if (!tree || tree->has_errors)
        return true;
    FOR_NODES (n, tree)
        if (node_is_loop(n) || n->kind == NODE_GOTO ||
            (n->kind == NODE_CALL &&
             (str_has_word("barrier wait_group_events", n->name) ||
              str_starts(n->name, "work_group_") || str_starts(n->name, "sub_group_"))))
            return true;
    return false;
}

/* A fence keeps the optimiser from moving memory accesses, as a barrier does. NULL if it has none.
 */
static struct kernel_case *with_fences_for_barriers(const struct kernel_case *c)
{
    AUTO_TOKENS tokens = { 0 };
    c->language->lex(c->source, &tokens);
    AUTO_BUF source = { 0 };
    const char *rest = c->source;
    for (uint32_t i = 0; i < tokens.count; i++) {
        if (!token_is(&tokens, i, "barrier"))
            continue;
        const char *at = c->source + tokens.items[i].begin;
        buf_addf(&source, "%.*smem_fence", (int)(at - rest), rest);
        rest = at + strlen("barrier");
    }
    if (rest == c->source)
        return NULL;
    buf_adds(&source, rest);
    struct kernel_case *changed = case_copy(c);
    case_set_source(changed, buf_take(&source));
    return changed;
}

bool regions_need_idle_barriers(const struct subject *s, struct culprit *c)
{
    AUTO_CASE *fenced = s->compiler->splits_at_barriers && !s->driver->hardware
                            ? with_fences_for_barriers(s->c)
                            : NULL;
    const struct blame_options options = { .driver = s->driver, .provenance = CASE_DERIVED };
    AUTO_SUBJECT *other = NULL;
    if (!fenced || subject_open(s->helpers, fenced, &options, &other, NULL) < 0 ||
        retrial_check(other->retrial)->answer != CHECK_VALID)
        return false;
    other->tries = s->tries;
    other->is_erratic = s->is_erratic;
    other->target = xstrdup(s->target);
    if (!subject_passes(other))
        return false;
    culprit_note(c, "It passes with fences in place of its barriers, which the checker shows that "
                    "it does not need.");
    return true;
}
