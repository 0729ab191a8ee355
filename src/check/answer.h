/* What a check has found so far. */
#pragma once

#include "case/case.h"
#include "check/target.h"
#include "check/wire.h"
#include "lang/dialect.h"
#include "lang/tree.h"

enum check_answer {
    CHECK_UNSUPPORTED, /* the checker cannot run it, which says nothing against the kernel */
    CHECK_TOO_LARGE,   /* a launch did not end within the steps that it was given */
    CHECK_VALID,
    CHECK_INVALID,
};

enum severity {
    SEVERITY_UNDEFINED, /* the kernel is at fault */
    SEVERITY_DOUBTFUL,  /* correct drivers may differ, fail or refuse it */
    SEVERITY_NOTE,      /* it needs something that not every device has */
};

/* The failures for which a problem keeps any driver from being blamed. */
enum excuses {
    EXCUSES_BUILD = 1 << 0, /* a refusal; nothing excuses a compiler's crash or hang */
    EXCUSES_VALUES = 1 << 1,
    EXCUSES_STRAYING = 1 << 2, /* a crash, an API error, or a write outside a buffer */
    EXCUSES_HANG = 1 << 3,
    EXCUSES_RUN = EXCUSES_VALUES | EXCUSES_STRAYING | EXCUSES_HANG,
};

struct problem {
    enum severity severity;
    uint32_t excuses;
    char *kind;
    uint32_t line; /* in the source; 0 if there is none */
    char *message;
};

/* What is known of the components of one output, by their offsets. */
struct bounded_output {
    uint32_t index;
    uint16_t *why; /* as in wire.h; NULL if all are exact */
    uint8_t *lo, *hi;
    uint32_t *writers; /* as in wire.h; NULL without a trace */
};

struct checked_launch {
    struct bounded_output *outputs;
    size_t n_outputs;
    struct problem *causes; /* a `why` counts them from 1 */
    size_t n_causes;
    struct engine_footprint *footprints;
    size_t n_footprints;
    uint32_t printed_why;
    uint64_t printed_bytes, steps;
};

/* An instruction there has run; and the first value that the traced work-item had there. */
struct traced_place {
    uint32_t line, column;
    uint32_t size; /* 0 if it has no value */
    uint8_t *bytes;
    uint8_t *last; /* its last value there, if that is another; or NULL */
};

struct check {
    enum check_answer answer;
    char *why; /* with what would settle it */
    struct problem *problems;
    size_t n_problems;
    struct target target; /* without its macros and execution */

    struct tree *tree; /* of the source as the engine gets it; NULL if clang gave no answer */
    char *options;     /* for that source */
    struct dialect dialect;
    const char *language; /* an option that the source needs and the case lacks; or NULL */
    bool compiles;
    struct strings macros; /* those of devices that the source tests */
    struct engine_suspect *suspects;
    size_t n_suspects;
    bool needs_places; /* one is inside a macro of OpenCL's */

    /* The rest is set once the engine has run. */
    uint64_t steps;   /* of the longest launch */
    uint32_t depends; /* of enum dependence */
    bool waits;       /* its work-items wait for each other */
    bool misguessed;  /* a launch is not valid, and the guess at it is why */
    struct traced_place *trace;
    size_t n_trace;
    /* If the case is valid: the results of one allowed execution, and what is known of all. */
    struct execution *execution;
    struct checked_launch *launches;
    /* A result is expected that OpenCL leaves to chance. The others can still be judged. */
    struct problem *bad_expectation;
};

void check_free(struct check *v);
DEFINE_CLEANUP(struct check, check_free)
#define AUTO_CHECK AUTO(check_freep) struct check
/* All that the engine has given but problems. */
void check_forget_results(struct check *v);

/* A doubtful one excuses any failure, until the caller says otherwise. Good until the next. */
struct problem *check_add(struct check *v, enum severity severity, const char *kind, uint32_t line,
                          const char *format, ...) PRINTF(5, 6);
/* Takes `why`. */
void check_leave_open(struct check *v, enum check_answer answer, char *why);

/* Whether the answer is valid or invalid. */
bool check_is_settled(const struct check *v);
/* Whether a launch is known to be undefined, be that the kernel's fault or a guess's. */
bool check_is_undefined(const struct check *v);
/* The first problem of that severity, or NULL. */
const struct problem *check_find(const struct check *v, enum severity severity);
/* "line 12", with the line and file as the user knows them. The caller frees it, as the next. */
char *line_describe(uint32_t line, const struct kernel_case *c);
/* "line 12: data-race: ..." */
char *problem_describe(const struct problem *p, const struct kernel_case *c);
/* The first few problems that excuse such a failure; NULL if there are none. */
char *check_describe_excuses(const struct check *v, const struct kernel_case *c, uint32_t excuses);
