/* Reading one bug in full. */
#pragma once

#include "culprit/keys.h"
#include "driver/outcome.h"
#include "store/store.h"

enum bug_status { BUG_NEW, BUG_OPEN, BUG_FIXED, BUG_REGRESSED, BUG_DUPLICATE, BUG_IGNORED };

const char *bug_status_name(enum bug_status status);
int bug_status_parse(const char *name, enum bug_status *ret);

/* Keys, hits and reproducers of its duplicates count as the bug's own. */
struct bug {
    int64_t id;
    char *driver;
    enum outcome outcome;
    enum phase phase;
    enum bug_status status;
    int64_t duplicate_of; /* or 0 */
    char *title;
    char *note; /* what the last retest or reduction had to say; may be NULL */
    uint32_t hits;
    uint32_t runs, failures;       /* of the reproducer; intermittent if they differ */
    bool needs_approval;           /* the reproducer is from an added case, and not yet approved */
    int64_t first_seen, last_seen; /* Unix seconds */
    char *host_uid;                /* names the state directory where it was found */
    struct keys keys;              /* oldest first */
    json_t *possible_duplicates;   /* the ids of the oldest few other bugs that share a construct */

    /* Cases, as case_write gives them. */
    char *original_name;
    char *source, *equivalence; /* of an original from fuzzing; may be NULL */
    char *original;             /* with the agreed results written in, if it lacked expectations */
    char *reduced;              /* NULL if there is none; while the bug is new, the best so far */
    json_t *evidence;           /* as in struct result; of the reduced case once the bug is open */
    json_t *summary;            /* as in struct reduction; NULL if no reduction has ended */
    json_t *culprit, *versions; /* as in struct blame; may be NULL */

    /* Driver builds, as driver_json gives them. last_good and fixed_in may be NULL. */
    json_t *build; /* that the evidence is from */
    json_t *last_good, *first_bad, *fixed_in;
    json_t *machine; /* that the evidence is from, as machine_json gives it; may be NULL */
    /* [{"id", "kind", "at", "version", "build", "host", "detail"}], oldest first; "build" is a
     * digest */
    json_t *events;
};

/* -ENOENT if there is no such bug. */
int bug_load(struct store *store, int64_t id, struct bug **ret, struct error *error);
/* Returns that error. */
int bug_missing(int64_t bug, struct error *error);
void bug_free(struct bug *bug);
DEFINE_CLEANUP(struct bug, bug_free)
#define AUTO_BUG AUTO(bug_freep) struct bug

/* [{"host", "hits"}]: each host that has seen the bug, with the number of cases that hit it there.
 */
int bug_hosts(struct store *store, int64_t id, json_t **ret, struct error *error);

/* The rest is for the files of src/store. */

struct sql_cursor;
/* For sql_each, of the columns kind and key, with a struct keys as its context. */
void bug_take_key(void *keys, const struct sql_cursor *row);
/* Adds those of the bug and its duplicates, oldest first. */
void bug_keys(struct store *store, int64_t bug, struct keys *out);
enum phase phase_named(const char *name);

/* In a statement whose first value is a bug's id: that bug and its duplicates. */
#define MEMBERS "(SELECT member_id FROM members WHERE bug_id = ?1)"
