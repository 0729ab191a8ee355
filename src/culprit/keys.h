/* What a bug is known by. A shared key joins two bugs of a driver, unless a stronger one parts
 * them. */
#pragma once

#include "base/json.h"

enum key_kind {
    KEY_CONSTRUCT, /* what the reduced case is about; many faults share one */
    KEY_CASE,      /* the hash of a case, with its outcome */
    KEY_KERNEL,    /* the same of a reduced kernel, whatever its names and constants */
    KEY_HANG,      /* where one sample found a hang */
    KEY_SIGNATURE,
    KEY_CULPRIT, /* a culprit, and the construct that it gets wrong: either alone has many faults */
    KEY_SHARED,  /* one of those, of a fault that several drivers of a stack were seen to have */
    KEY_FIX,     /* "fixed in RELEASE: " and the culprit */
};

/* Trackers hold hashes of the texts, so a text never changes its spelling. */
struct key {
    enum key_kind kind;
    char *text;
};

/* Zero is empty. */
struct keys {
    struct key *items;
    size_t count;
};

const char *key_kind_name(enum key_kind kind);
/* A kind that is unknown only suggests. */
enum key_kind key_kind_named(const char *name);
/* If not, sharing it only suggests a duplicate: a lost bug costs more than a doubled one. */
bool key_joins(const struct key *key);

void keys_take(struct keys *keys, enum key_kind kind, char *text);
void keys_free(struct keys *keys);
#define AUTO_KEYS AUTO(keys_free) struct keys
/* The texts of those that join, as an array. */
json_t *keys_json(const struct keys *keys);

/* Whether two bugs with these keys are different, although they share one of this kind. */
bool keys_part(const struct keys *a, const struct keys *b, enum key_kind shared);
