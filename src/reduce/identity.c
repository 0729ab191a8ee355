#include "reduce/identity.h"

char *identity_kernel_key(const struct oracle *o, const struct candidate *k)
{
    if (!candidate_tree(k))
        return NULL;
    AUTO_FREE char *canonical = constructs_canonical(candidate_tree(k), true);
    return xasprintf("%s in kernel %s", outcome_name(o->failure.outcome),
                     digest_of(canonical, strlen(canonical)).hex);
}

static char *construct_key(const struct oracle *o, const struct constructs *constructs,
                           const struct explanation *explanation)
{
    AUTO_FREE char *made_of = constructs_key(constructs);
    AUTO_FREE char *hiders = strings_join(&explanation->hidden_by, " ");
    return made_of ? xasprintf("%s from %s, hidden by [%s]", outcome_name(o->failure.outcome),
                               made_of, hiders)
                   : NULL;
}

static char *title_of(const struct oracle *o, const struct candidate *k,
                      const struct result *result, const char *phrase)
{
    const char *driver = o->options->driver->name;
    const char *what = result ? result->summary : outcome_name(o->failure.outcome);
    if (!phrase)
        return xasprintf("%s: %s (%s)", driver, what, k->c->name);
    /* A message says more than the constructs, which may be one trigger of many. */
    if (o->failure.signature && strlen(what) > 60)
        return xasprintf("%s: %s", driver, what);
    const bool wrong =
        o->failure.outcome == OUTCOME_WRONG && !o->failure.signature && !o->failure.guard;
    return xasprintf("%s: %s %s %s", driver, what, wrong ? "from" : "with", phrase);
}

void identity_assign(const struct oracle *o, const struct candidate *k, const struct result *result,
                     const struct explanation *explanation, struct reduction *reduction)
{
    AUTO(constructs_clear) struct constructs constructs = { 0 };
    if (candidate_tree(k))
        constructs_find(candidate_tree(k), &constructs);
    const char *signature = result ? result->signature : o->failure.signature;
    char *keys[] = { xstrdup(signature), signature ? NULL : identity_kernel_key(o, k),
                     signature || !explanation ? NULL
                                               : construct_key(o, &constructs, explanation) };
    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        if (keys[i])
            strings_take(&reduction->keys, keys[i]);

    AUTO_FREE char *phrase = reduction->complete ? constructs_phrase(&constructs) : NULL;
    reduction->title = title_of(o, k, result, phrase);
    json_t *list = json_texts(&constructs.marked);
    json_t *plain = json_texts(&constructs.plain);
    json_array_extend(list, plain);
    json_decref(plain);
    json_object_set_new(reduction->summary, "constructs", list);
}
