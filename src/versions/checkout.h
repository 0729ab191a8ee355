/*
 * A user's git checkout, borrowed for `git bisect`. Builds run in place, since they lean on
 * configured folders that git does not know. Nothing of the user's is lost, and HEAD is put back.
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

struct checkout {
    char *top, *git_dir;
    char *home; /* the branch or commit to return to, while it is borrowed */
    int lock;
};

/* Refuses one with work in progress. First puts back one that a killed run left borrowed. */
int checkout_open(const char *dir, struct checkout *c, struct error *error);
/* Also gives it back, if that has not been done. */
void checkout_close(struct checkout *c);
#define AUTO_CHECKOUT(name) AUTO(checkout_close) struct checkout name = { .lock = -1 }

/* The caller frees *ret, as it does the subject. */
int checkout_resolve(const struct checkout *c, const char *revision, char **ret,
                     struct error *error);
char *checkout_subject(const struct checkout *c, const char *commit);
bool checkout_is_ancestor(const struct checkout *c, const char *older, const char *newer);

int checkout_borrow(struct checkout *c, struct error *error);
int checkout_give_back(struct checkout *c, struct error *error);
/* -EEXIST if git refuses, as when the commit would overwrite a file that it does not track. */
int checkout_switch(const struct checkout *c, const char *commit, struct error *error);

/* What a commit is like: the bisection's old end, or its new end. */
enum mark { MARK_OLD, MARK_NEW, MARK_SKIP };

/*
 * Gives the commit to try next, for the caller to free; NULL at the end, or while an end is
 * missing. -EDOM if the ends' merge base is like the new end.
 */
int checkout_mark(const struct checkout *c, const char *commit, enum mark mark, char **ret_next,
                  struct error *error);
/* Adds the commits that may be the first new one, newest first. */
int checkout_candidates(const struct checkout *c, struct strings *out, struct error *error);
