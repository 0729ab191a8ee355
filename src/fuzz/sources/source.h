/* Where the fuzzer's cases come from. A new source is a file here and a row in SOURCES. */
#pragma once

#include <stdatomic.h>

#include "store/cases.h"

#define SOURCES(ROW) \
    ROW(strays)      \
    ROW(cases)       \
    ROW(seeds)       \
    ROW(builtins)    \
    ROW(mutants)     \
    ROW(splices)     \
    ROW(variants)

struct corpus;
struct screen;

struct source_request {
    struct store *store;
    struct helpers *helpers;
    struct corpus *corpus;
    struct screen *screen;
    const char *boot_id;
    const struct driver *driver; /* that the case is for; NULL if for all, in a range of seeds */
    /* The drivers that must be able to run it: that one, or all those of the range. */
    const struct driver *const *takers;
    size_t n_takers;
    uint64_t seed;               /* a new one each time */
    atomic_int_fast64_t *cursor; /* the source's own for this driver; it starts at 0 */
};

struct source_case {
    struct kernel_case *c;
    uint64_t seed, features;   /* the generator's, if it made the case */
    struct case_record record; /* once it is stored */
    uint32_t screened;         /* kernels that the source has run itself, in search of one */

    /* The rest is for one that was made from others. */
    struct kernel_case *parent, *donor; /* ready to run; a donor is a splice's */
    int64_t parent_id, donor_id;        /* in the corpus, or 0 */
    char *changes;
    bool keeps_meaning; /* the changes were meant to */
    bool private;
};

void source_case_clear(struct source_case *drawn);
#define AUTO_SOURCE_CASE AUTO(source_case_clear) struct source_case

enum source_kind {
    SOURCE_VALID,   /* its cases are valid by construction, so one that is not is our fault */
    SOURCE_TRIED,   /* many are not valid, and those are thrown away */
    SOURCE_FAILING, /* they have been seen to fail, so they come first and go straight to the judge
                     */
};

/* A source gets a share of each driver's time by its recent yield, for as long as it has cases. */
struct source {
    const char *name; /* for --source */
    enum source_kind kind;
    /*
     * Returns 1, though a try may have left no case; or 0 if it has no more for now. Any number of
     * threads may call it at once.
     */
    int (*next)(const struct source_request *request, struct source_case *ret, struct error *error);
    /* Sets the record of a case that came with none. May be NULL, if no seed stands for it. */
    int (*store)(struct store *store, struct source_case *drawn, struct error *error);
    bool is_finite; /* it lists its cases by the cursor, so none may be passed over */
};

#define SOURCE_DECLARE(name) extern const struct source source_##name;
SOURCES(SOURCE_DECLARE)
#define SOURCE_NUMBER(name) SOURCE_##name,
enum { SOURCES(SOURCE_NUMBER) SOURCE_COUNT };

extern const struct source *const sources[SOURCE_COUNT];

/* SOURCE_COUNT if there is none. */
size_t source_named(const char *name);
/* Adds the bit of each source in `names`, which are separated by commas. */
int sources_parse(const char *names, uint32_t *bits, struct error *error);
