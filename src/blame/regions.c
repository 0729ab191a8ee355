#include "blame/regions.h"

#include "lang/lexer.h"

bool regions_may_split(const struct kernel_case *c)
{
    AUTO_TOKENS tokens = { 0 };
    tokens_lex(c->source, &tokens);
    for (uint32_t i = 0; i < tokens.count; i++) {
        AUTO_FREE char *word = token_text(&tokens, i);
        if (str_has_word("barrier for while goto wait_group_events", word) ||
            str_starts(word, "work_group_") || str_starts(word, "sub_group_"))
            return true;
    }
    return false;
}

/* A fence keeps the optimiser from moving memory accesses, as a barrier does. NULL if it has none.
 */
static struct kernel_case *with_fences_for_barriers(const struct kernel_case *c)
{
    AUTO_TOKENS tokens = { 0 };
    tokens_lex(c->source, &tokens);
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
