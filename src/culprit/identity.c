#include "culprit/identity.h"

#include <string.h>

#include "base/digest.h"
#include "culprit/canonical.h"

void identity_signature_key(const struct failure *f, struct keys *out)
{
    if (f->signature)
        keys_take(out, f->outcome == OUTCOME_HANG ? KEY_HANG : KEY_SIGNATURE,
                  xstrdup(f->signature));
}

void identity_case_key(const struct failure *f, const struct kernel_case *c, struct keys *out)
{
    keys_take(out, KEY_CASE, xasprintf("case:%s:%s", case_digest(c).hex, outcome_name(f->outcome)));
}

/* On one build, another signature is only a repeat: corrupt memory crashes anywhere. */
bool identity_recurs(const struct failure *now, const struct failure *before,
                     const struct keys *keys, bool on_this_build)
{
    AUTO_KEYS signature = { 0 };
    identity_signature_key(now, &signature);
    return failure_likeness(now, before) != LIKENESS_NONE &&
           (on_this_build || !keys_part(&signature, keys, KEY_CASE));
}

static char *kernel_key(const struct reduced_failure *r)
{
    AUTO_FREE char *canonical = canonical_form(r->tree, true);
    return xasprintf("%s in kernel %s", outcome_name(r->failure->outcome),
                     digest_of(canonical, strlen(canonical)).hex);
}

/* Code that is compiled wrongly may as well crash as give a wrong value. */
static char *cause_key(const struct failure *f, const struct constructs *cause)
{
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

void identity_keys(const struct reduced_failure *r, struct keys *out)
{
    identity_signature_key(r->failure, out);
    if (!r->failure->signature && r->tree)
        keys_take(out, KEY_KERNEL, kernel_key(r));
    char *cause = cause_key(r->failure, r->cause);
    if (cause)
        keys_take(out, KEY_CONSTRUCT, cause);
}

char *identity_title(const struct reduced_failure *r)
{
    const struct failure *f = r->failure;
    const char *what = r->summary ? r->summary : outcome_name(f->outcome);
    AUTO_FREE char *phrase = constructs_phrase(r->cause);
    if (!phrase)
        return xasprintf("%s: %s (%s)", r->driver, what, r->case_name);
    /* A message says more than the constructs, which may be one trigger of many. */
    if (f->signature && strlen(what) > 60)
        return xasprintf("%s: %s", r->driver, what);
    const bool wrong = f->outcome == OUTCOME_WRONG && !f->signature && !f->guard;
    return xasprintf("%s: %s %s %s", r->driver, what, wrong ? "from" : "with", phrase);
}

void identity_summarise(const struct reduced_failure *r, json_t *summary)
{
    AUTO_CONSTRUCTS all = { 0 };
    if (r->tree)
        constructs_find(r->tree, &all);
    AUTO_STRINGS phrases = { 0 };
    AUTO_STRINGS names = { 0 };
    constructs_phrases(&all, &phrases);
    constructs_names(r->cause, &names);
    json_object_set_new(summary, "constructs", json_texts(&phrases));
    json_object_set_new(summary, "cause", json_texts(&names));
}
