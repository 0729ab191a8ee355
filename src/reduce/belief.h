/*
 * What the search believes about each edit: its hazard, where exp(-hazard) is the chance that the
 * failure survives it. Hazards of edits made together add up. Each trial updates them by Bayes's
 * rule, so a set that fails is split along its weakest members, and one that survives makes the
 * next sets bolder. Beliefs follow an edit's key, and so outlast changes elsewhere in the case.
 *
 * Edits that survived on a case that has changed since are *proven*. They ride along in every
 * choice until one of those is adopted, which is how the successes of several jobs are merged. If
 * none is, they are tried alone; and if they fail then, what was learnt beside them is taken back.
 */
#pragma once

#include "reduce/candidate.h"
#include "reduce/pass.h"
#include "reduce/table.h"

struct beliefs {
    struct table64 index; /* key -> 1 + position in `items` */
    struct belief *items;
    size_t count;
    struct doubtful *doubtful; /* beliefs as they were before a failure that had riders */
    size_t n_doubtful;
    uint32_t strikes;            /* such failures */
    double boldness[PASSES_MAX]; /* by pass, as a logarithm */
    double overall;
    double least_share; /* of the source, that an edit must promise to be worth a query */
};

/* Edits to try together. */
struct choice {
    const struct edit **edits;
    size_t count;
    size_t own; /* the first so many are in no other choice; the rest ride along */
    bool bare;  /* no sweeping after them */
    bool swept; /* sweeping removed something */
    bool deep;  /* some edits are of what the others have made */
};

/* What trials cost. */
struct economy {
    uint32_t width;  /* candidates under way at once */
    double dearness; /* how many failed trials a success costs on top of its own time */
};

void beliefs_free(struct beliefs *b);
/* The set with the best expected gain among those not being tried. False if none is left. */
bool beliefs_choose(struct beliefs *b, const struct edits *edits, struct economy economy,
                    struct choice *ret);
/*
 * The same for what `first` has made by taking out `gain` tokens: more edits for the same trial,
 * where they raise its expected gain.
 */
bool beliefs_choose_deeper(struct beliefs *b, const struct edits *edits, struct economy economy,
                           double gain, struct choice *ret);
bool beliefs_may_deepen(const struct beliefs *b, const struct choice *first);
/* Takes the deeper one. */
void choice_join(struct choice *first, struct choice *deeper);
/* These survived together, but are not part of the case. */
void beliefs_prove(struct beliefs *b, const uint64_t *keys, size_t count);
/* Ends a choice. `adopted`: it is now part of the case. */
void beliefs_learn(struct beliefs *b, const struct edits *edits, struct choice *choice,
                   enum trial trial, bool adopted);
/* Gives another try to edits that failed when the case was different. False if there are none. */
bool beliefs_forgive(struct beliefs *b, const struct edits *edits);
