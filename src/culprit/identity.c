#include "culprit/identity.h"

#include <string.h>

#include "base/digest.h"
#include "culprit/canonical.h"
#include "driver/stacks/compiler.h"

/* That leaves room for the construct and the culprit within a tracker's limit. */
#define MESSAGE_IN_TITLE 120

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

static char *first_of_kind(const struct keys *keys, enum key_kind kind)
{
    for (size_t i = 0; i < keys->count; i++)
        if (keys->items[i].kind == kind)
            return xstrdup(keys->items[i].text);
    return NULL;
}

/* Of a bug that is in the newest release, all that is known is that it is not one that was fixed.
 */
static void add_fix_key(const json_t *versions, const char *place, bool is_pass, const char *fault,
                        struct keys *keys)
{
    const char *fixed = json_get_text(versions, "first_fixed");
    if (fixed && (is_pass || fault))
        keys_take(keys, KEY_FIX, xasprintf("fixed in %s: %s", fixed, is_pass ? place : fault));
    else if (fault && json_get_text(versions, "last_bad"))
        keys_take(keys, KEY_FIX, xasprintf("fixed in no release: %s", fault));
}

void identity_blamed_keys(const char *stack, const json_t *summary, const json_t *culprit,
                          const json_t *versions, struct keys *keys)
{
    const char *stage = json_get_text(culprit, "stage"), *pass = json_get_text(culprit, "pass");
    /* One fault is exposed by many passes, and a work-group stage's hand theirs on to each other.
     */
    const bool is_pass = pass && !json_is_true(json_object_get(culprit, "exposes")) &&
                         !str_eq(stage, STAGE_WORK_GROUP);
    AUTO_FREE char *place = is_pass ? xasprintf("%s, %s", stage, pass) : xstrdup(stage);
    AUTO_FREE char *construct = first_of_kind(keys, KEY_CONSTRUCT);
    AUTO_FREE char *kernel = first_of_kind(keys, KEY_KERNEL);
    AUTO_FREE char *signature = first_of_kind(keys, KEY_SIGNATURE);
    const bool telling = is_pass || json_is_true(json_object_get(summary, "telling"));
    AUTO_FREE char *fault =
        place && construct && telling ? xasprintf("%s in %s", construct, place) : NULL;
    if (fault)
        keys_take(keys, KEY_CULPRIT, xstrdup(fault));
    const char *shared[] = { fault, kernel, signature };
    for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
        if (shared[i] && json_array_size(json_object_get(culprit, "shared_with")) > 0)
            keys_take(keys, KEY_SHARED, xasprintf("%s: %s", stack, shared[i]));
    AUTO_FREE char *one_case = first_of_kind(keys, KEY_CASE);
    add_fix_key(versions, place, is_pass, signature ?: fault ?: kernel ?: one_case, keys);
}

char *identity_title(const struct reduced_failure *r)
{
    const struct failure *f = r->failure;
    const char *what = r->summary ? r->summary : outcome_name(f->outcome);
    AUTO_FREE char *phrase = constructs_phrase(r->cause);
    if (!phrase)
        return xasprintf("%s: %s (%s)", r->driver, what, r->case_name);
    const bool wrong = f->outcome == OUTCOME_WRONG && !f->signature && !f->guard;
    return xasprintf("%s: %.*s%s %s %s", r->driver, MESSAGE_IN_TITLE, what,
                     strlen(what) > MESSAGE_IN_TITLE ? "..." : "", wrong ? "from" : "with", phrase);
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
    json_object_set_new(
        summary, "telling",
        json_boolean(r->cause->count > 0 && r->cause->items[0].rank >= RANK_LAYOUT));
}
