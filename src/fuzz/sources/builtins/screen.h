/*
 * One driver's sweep of the builtins. It runs a pack of trials at a time, keeps their scores, and
 * picks out a case for each new fault, which is then the judge's to look at. Any number of threads
 * may share one.
 */
#pragma once

#include "judge/helpers.h"
#include "store/store.h"

struct screen;

/*
 * `names` are the builtins to try, or empty for all. With `once`, the packs come in order and then
 * end; if not, they come at random, each time with other operands.
 */
struct screen *screen_new(const struct strings *names, bool once);
void screen_free(struct screen *s);

struct screen_place {
    struct store *store;
    struct helpers *helpers;
    const struct driver *driver; /* always the same build */
    const char *boot_id;
};

struct screening {
    struct kernel_case *find; /* may be NULL */
    uint32_t kernels;         /* that were run */
};

/* Hands out a find that waits, or else runs a pack. Returns 1; or 0 once neither is left. */
int screen_step(struct screen *s, const struct screen_place *place, uint64_t seed,
                struct screening *ret, struct error *error);
/* As scores_list. */
void screen_list_scores(struct screen *s, const char *driver, json_t *rows);
/* How many of the packs have been run, in hundredths. */
uint32_t screen_percent(struct screen *s);
/* Fails if one of the names is no builtin's. */
int screen_check_names(const struct strings *names, struct error *error);
