/* Cases, each stored once under its digest, and what is known about running them. */
#pragma once

#include "judge/judge.h"
#include "store/store.h"

/* A case that arrives in several ways keeps the earliest of these. */
enum origin {
    ORIGIN_SHIPPED,
    ORIGIN_GIVEN, /* in a --kernels folder */
    ORIGIN_ADDED,
    ORIGIN_GENERATED,
    ORIGIN_REDUCED,
    ORIGIN_VARIANT, /* met during a reduction, and fails in another way */
};

enum provenance origin_provenance(enum origin origin);

struct case_record {
    int64_t id;
    enum origin origin;
    bool suspect; /* the machine went down while it ran */
};

/*
 * An added case is private, and so is one made from a private `parent`, until the same case comes
 * from a public source. `parent` is 0 for a case made from no other.
 */
int cases_put(struct store *store, const struct kernel_case *c, enum origin origin, int64_t parent,
              struct case_record *ret, struct error *error);
/*
 * For a case loaded from the --kernels `folders`; if there are none, a shipped one. One that has
 * read a file outside them is private.
 */
int cases_put_file(struct store *store, const struct kernel_case *c, const struct strings *folders,
                   struct case_record *ret, struct error *error);
/* So that a search for the file's name finds the case. `path` may be NULL. */
int cases_set_file(struct store *store, int64_t id, const char *path, struct error *error);
/* Keeps which line of the stored text an `invalid-kernel` result is about. */
int cases_set_flaw(struct store *store, int64_t id, const struct kernel_case *c,
                   const struct result *result, struct error *error);
/* What the `size` column holds. */
size_t cases_size(const struct kernel_case *c);
int cases_get(struct store *store, int64_t id, struct kernel_case **ret,
              struct case_record *ret_record, struct error *error);

struct addition {
    const char *path; /* of its file, with no link in it; NULL if it came from none */
    const char *flags;
    int64_t id, replaced; /* the answer; what that file and flags gave before, or 0 */
};

/* Makes the case part of every sweep. Returns 1, or 0 if it was so already. */
int cases_add(struct store *store, const struct kernel_case *c, struct addition *addition,
              struct error *error);
/*
 * Takes out of the sweeps the added case `id`, or those from `path` or below it, and adds their
 * ids. One that another file gave too stays. Their text goes, unless a bug needs it. Returns 1; or
 * 0 if there is no such case.
 */
int cases_remove(struct store *store, int64_t id, const char *path, struct ids *out,
                 struct error *error);
/* [{"id", "name", "added_at", "path", "flags"}]: the added cases, once for each of their files. */
int cases_list(struct store *store, json_t **ret, struct error *error);
int cases_added(struct store *store, struct ids *out, struct error *error);

/* Records that the file would not load; or, with a NULL message, forgets that. */
int cases_set_unreadable(struct store *store, const char *path, const char *message,
                         struct error *error);
/* Forgets the unreadable files that are not among `paths`. */
int cases_keep_unreadable(struct store *store, const struct strings *paths, struct error *error);

/* Says on disk that the case is about to run; or, with a NULL boot id, that it has ended. */
int cases_set_running(struct store *store, int64_t id, const char *boot_id, struct error *error);
/* Marks as suspect the cases left running by another boot, adds their names, and forgets the rest.
 */
int cases_find_suspects(struct store *store, const char *boot_id, struct strings *out,
                        struct error *error);
/* Lets every suspect case run again. Returns how many there were. */
int cases_clear_suspects(struct store *store, struct error *error);
