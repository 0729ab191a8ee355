/* What the body of a kernel, and of the functions that it calls, says about its launch. */
#pragma once

#include "case/case.h"
#include "lang/tree.h"

struct survey {
    const struct node *kernel;
    uint32_t dimensions;  /* that it asks about; at least 1 */
    bool tells_items;     /* it can tell the items of a group apart */
    bool tells_groups;    /* and one group from another */
    uint64_t required[3]; /* by reqd_work_group_size; 0 if there is none */
    uint64_t tile;        /* the innermost length of its largest local array; or 0 */
    bool prints, needs_12;
    struct strings divisors;    /* names that stand right of a / or % */
    struct strings image_calls; /* such as "read_imagef picture" */
};

/* Borrows the kernel. */
void survey_kernel(const struct tree *tree, const struct node *kernel, struct survey *ret);
void survey_free(struct survey *s);
#define AUTO_SURVEY AUTO(survey_free) struct survey

/* Makes the case skip the devices that lack what its launches need. `s` is of one of them. */
void survey_require(const struct survey *s, struct kernel_case *c);
