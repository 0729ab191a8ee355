/* How far each builtin has been off, and how far the checker lets it be. */
#pragma once

#include "base/json.h"
#include "check/bounds.h"
#include "fuzz/sources/builtins/kernel.h"

/*
 * The operands on which a builtin is wrong. Two failures of one builtin that share any of these
 * are taken for one fault. Each type of real has its own code only for ordinary numbers.
 */
enum symptom {
    SYMPTOM_NAN = 1 << 0,
    SYMPTOM_INFINITY = 1 << 1,
    SYMPTOM_ZERO = 1 << 2,
    SYMPTOM_DENORMAL = 1 << 3,
    SYMPTOM_HALF = 1 << 4, /* and the next two bits for float and double */
    SYMPTOM_SIGNED = 1 << 7,
    SYMPTOM_UNSIGNED = 1 << 8,
    SYMPTOM_MOVED = 1 << 9,       /* any: the builtin does not look at them */
    SYMPTOM_OTHER_ZERO = 1 << 10, /* its result is +0 for -0, or the reverse */
    SYMPTOM_BREAKS = 1 << 11,     /* it gives no result */
};

struct fault {
    uint32_t symptoms; /* 0 if there is none */
    size_t element;    /* the first that is wrong */
};

/* What a run shows of one part. */
struct faults {
    struct fault value, sign;
};

struct scores;

struct scores *scores_new(void);
void scores_free(struct scores *s);

/* With `s` NULL it only looks. The check is of `c`, which is the part's case, and valid. */
struct faults scores_add(struct scores *s, const struct part *part, const struct kernel_case *c,
                         const struct check *v, const struct execution *e);
/* The trial gave no results. */
void scores_add_untested(struct scores *s, const struct trial *t);
/*
 * Adds {"driver", "builtin", "type", "error", "allowed", "operands", "values", "wrong", "free",
 * "untested"} for each builtin and scalar type, in the order in which they first came.
 */
void scores_list(struct scores *s, const char *driver, json_t *rows);
