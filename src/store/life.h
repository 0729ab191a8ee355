/*
 * The steps in the life of a bug, for the other files of src/store. Each runs inside the caller's
 * transaction, whose end reports any failure.
 */
#pragma once

#include "store/bugs.h"
#include "store/sql.h"
#include "store/store.h"

/* The bug that stands for this one: itself, unless it is a duplicate. 0 if there is no such bug. */
int64_t life_head(struct store *store, int64_t bug);
enum bug_status life_status(struct store *store, int64_t bug);
/* Whether trackers have been told of it, or will be. */
bool life_was_opened(struct store *store, int64_t bug);
/* Whether one has been told of it, or of a duplicate of it. */
bool life_was_filed(struct store *store, int64_t bug);
/* `build` may be 0, and `detail` NULL. */
void life_event(struct store *store, int64_t bug, const char *kind, int64_t build,
                const char *detail);
void life_set_status(struct store *store, int64_t bug, enum bug_status status);
/* Sets the status, and records the event. */
void life_move(struct store *store, int64_t bug, enum bug_status status, const char *kind,
               int64_t build, const char *detail);

/* Counts the hits again, and chooses the reproducer: one that may be sent, then with the
 * fewest settings, then the smallest. */
void life_refresh(struct store *store, int64_t bug);
/* The reason for a join that a person made. */
#define BY_DUP "by bugctl dup"
/* Makes `bug` a duplicate of `head`. */
void life_duplicate(struct store *store, int64_t bug, int64_t head, const char *why);
/* Undoes that, but leaves the status to the caller. */
void life_detach(struct store *store, int64_t bug);
/* Whether a join of these two, or of their duplicates, was undone by hand. No key redoes it. */
bool life_are_parted(struct store *store, int64_t a, int64_t b);
void life_set_parted(struct store *store, int64_t a, int64_t b, bool parted);
/* The older one stays, unless only the younger has been filed or ignored. Returns that one. */
int64_t life_unite(struct store *store, int64_t a, int64_t b, const char *why);
/* A key that joins stays with the first bug that had it. */
void life_give_keys(struct store *store, int64_t bug, const char *driver, const struct keys *keys);
/*
 * Gives the keys to `bug`, which may be 0, and joins the bugs that they show to be the
 * same. Returns the one that the keys went to, which may be a duplicate; 0 if there is none.
 */
int64_t life_join(struct store *store, int64_t bug, const char *driver, const struct keys *keys);

/* Leaves the status to the caller. `bad_build` is the one that brought the bug back, or 0. */
void life_forget_fix(struct store *store, int64_t bug, int64_t bad_build);
/*
 * Whether only other machines have had a driver build that shows it. That it passes here then says
 * nothing: the driver of that name may be older, or for another device.
 */
bool life_is_foreign(struct store *store, int64_t bug);
/* The bug has shown on this build. Returns whether that brought a fixed bug back. */
bool life_failed(struct store *store, int64_t bug, int64_t build);
/* All its cases have passed on this build. Returns whether that fixed it. */
bool life_passed(struct store *store, int64_t bug, int64_t build);
