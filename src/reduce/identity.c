#include "reduce/identity.h"

#include "judge/canonical.h"

char *identity_kernel_key(const struct oracle *o, const struct candidate *k)
{
    if (!candidate_tree(k))
        return NULL;
    AUTO_FREE char *canonical = canonical_form(candidate_tree(k), true);
    return xasprintf("%s in kernel %s", outcome_name(o->failure.outcome),
                     digest_of(canonical, strlen(canonical)).hex);
}

/* Code that is compiled wrongly may as well crash as give a wrong value. */
char *identity_cause_key(const struct oracle *o, const struct constructs *cause)
{
    const struct failure *f = &o->failure;
    /* A compiler that has corrupted its memory dies anywhere. */
    const bool stray = f->library && cause->count > 0 && cause->items[0].rank >= RANK_BUILTIN;
    AUTO_FREE char *names = f->signature && !stray ? NULL : constructs_key(cause);
    if (stray)
        return xasprintf("crash in %s from %s", f->library, names);
    const bool miscompiled =
        f->outcome == OUTCOME_WRONG || (f->outcome == OUTCOME_CRASH && f->phase == PHASE_RUN);
    return names ? xasprintf("%s from %s", miscompiled ? "wrong code" : outcome_name(f->outcome),
                             names)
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

static void summarise(const struct candidate *k, const struct constructs *cause, json_t *summary)
{
    AUTO_CONSTRUCTS all = { 0 };
    if (candidate_tree(k))
        constructs_find(candidate_tree(k), &all);
    AUTO_STRINGS phrases = { 0 };
    AUTO_STRINGS names = { 0 };
    constructs_phrases(&all, &phrases);
    constructs_names(cause, &names);
    json_object_set_new(summary, "constructs", json_texts(&phrases));
    json_object_set_new(summary, "cause", json_texts(&names));
}

void identity_assign(const struct oracle *o, const struct candidate *k, const struct result *result,
                     const struct constructs *cause, struct reduction *reduction)
{
    const char *signature = result ? result->signature : o->failure.signature;
    char *keys[] = { xstrdup(signature), signature ? NULL : identity_kernel_key(o, k),
                     identity_cause_key(o, cause) };
    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        if (keys[i])
            strings_take(&reduction->keys, keys[i]);

    AUTO_FREE char *phrase = constructs_phrase(cause);
    reduction->title = title_of(o, k, result, phrase);
    summarise(k, cause, reduction->summary);
}
