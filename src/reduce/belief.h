/*
 * What the search believes about each edit: its hazard, where exp(-hazard) is the chance that the
 * failure survives it. Hazards of edits made together add up. Each trial updates them by Bayes's
 * rule, so a set that fails is split along its weakest members, and one that survives makes the
 * next sets bolder. Beliefs follow an edit's key, and so outlast changes elsewhere in the case.
 */
#pragma once

#include "reduce/candidate.h"
#include "reduce/pass.h"
#include "reduce/table.h"

struct beliefs {
    struct table64 index; /* key -> 1 + position in `items` */
    struct belief *items;
    size_t count;
    double boldness[64]; /* by pass, as a logarithm */
    double overall;
    double least_share; /* of the source, that an edit must promise to be worth a query */
};

/* Edits to try together. */
struct choice {
    const struct edit **edits;
    size_t count;
    bool bare;  /* no sweeping after them */
    bool swept; /* sweeping removed something */
};

void beliefs_free(struct beliefs *b);
/* The set with the best expected gain among those not being tried. False if none is left. */
bool beliefs_choose(struct beliefs *b, const struct edits *edits, struct choice *ret);
/* Ends a choice. `adopted`: it is now part of the case. */
void beliefs_learn(struct beliefs *b, const struct edits *edits, struct choice *choice,
                   enum trial trial, bool adopted);
/* Gives another try to edits that failed when the case was different. False if there are none. */
bool beliefs_forgive(struct beliefs *b, const struct edits *edits);
