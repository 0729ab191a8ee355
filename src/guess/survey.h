/* What the body of a kernel, and of the functions that it calls, says about its launch. */
#pragma once

#include "case/case.h"
#include "lang/tree.h"

struct survey {
    const struct node *kernel;
    uint32_t dimensions; /* that it asks about; at least 1 */
    bool tells_items;    /* it can tell the items of a group apart */
    bool tells_groups;   /* and one group from another */
    bool names_groups;   /* it asks for its group's number, so it is written for several */
    bool cooperates;     /* it does what makes sense only among several items */
    bool has_sub_groups;
    uint64_t required_sub_group; /* or 0 */
    uint64_t required[3];        /* by reqd_work_group_size; 0 if there is none */
    uint64_t tile;               /* the innermost length of its largest local array; or 0 */
    bool prints, needs_12;
    struct strings divisors;    /* names that stand right of a / or % */
    struct strings bounds;      /* and on either side of a comparison */
    struct strings counters;    /* and first in the call of an atomic */
    struct strings image_calls; /* such as "read_imagef picture" */
};

/* Borrows the kernel. */
void survey_kernel(const struct tree *tree, const struct node *kernel, struct survey *ret);
void survey_free(struct survey *s);
#define AUTO_SURVEY AUTO(survey_free) struct survey

/* Makes the case skip the devices that lack what its launches need. `s` is of one of them. */
void survey_require(const struct survey *s, struct kernel_case *c);
