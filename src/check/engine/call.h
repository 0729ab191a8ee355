/* What a builtin is, and how it is called. The builtins themselves are in check/builtins. */
#pragma once

#include "check/engine/run.h"

struct builtin;

/* One call in the source. An op's x points to it. */
struct call {
    const struct builtin *builtin;
    char *name;
    uint32_t variant; /* the builtin's own to define: its row's, or what `accept` makes of it */
    bool is_used;     /* the result is */
    struct operand result;
    size_t n_args;
    struct operand args[];
};

/* One work-item making one call. */
struct step {
    struct item *item;
    const struct op *op;
    const struct call *call;
    uint32_t lane; /* of the result, for a lane_fn */
};

/* One lane of the result, from that lane of each argument. A scalar argument stands for all. */
typedef struct lane lane_fn(const struct step *s, const struct lane *x);
/* All of it, with step_arg and step_result. False if the work-item must stop. */
typedef bool whole_fn(const struct step *s);

/* Work-items that have met at one call, in their order. */
struct party {
    const struct op *op;
    const struct call *call;
    struct item *const *items;
    uint32_t count;
    uint32_t size; /* of their sub-group or work-group, which may be more */
};

typedef bool party_fn(const struct party *p);

enum {
    /* Which calls the row is for, by their first argument. With neither, all. */
    BUILTIN_INTEGERS = 1 << 0,
    BUILTIN_REALS = 1 << 1,
    /* A lane_fn is called on unset lanes too. Otherwise they make that lane of the result unset. */
    BUILTIN_TAKES_UNSET = 1 << 2,
    /* An unset argument is a problem at once. */
    BUILTIN_NEEDS_SET = 1 << 3,
    BUILTIN_SUB_GROUP = 1 << 4, /* it depends on them; and a party is one */
    BUILTIN_SOME = 1 << 5,      /* not all of the party need come */
    BUILTIN_PRINTS = 1 << 6,
    BUILTIN_ORDERS = 1 << 7, /* it may release or acquire */
    BUILTIN_ALONE = 1 << 8,  /* what each gets does not depend on who else comes */
};

/* It has one of the four functions. */
struct builtin {
    const char *name; /* a pattern for fnmatch */
    lane_fn *lane;
    whole_fn *whole;
    party_fn *party;
    op_fn *op;
    uint32_t flags, variant;
    const void *data;
    /* Once for each call in the source; false passes the row over. May be NULL. */
    bool (*accept)(struct call *call);
};

/* The rows of one file. */
struct builtin_family {
    const struct builtin *rows;
    size_t count;
};

static inline const struct lane *step_arg(const struct step *s, size_t i)
{
    return slot(s->item, s->call->args[i].slot);
}

/* It never overlaps an argument. */
static inline struct lane *step_result(const struct step *s)
{
    return slot(s->item, s->call->result.slot);
}

static inline struct step party_step(const struct party *p, uint32_t i)
{
    return (struct step){ p->items[i], p->op, p->call, 0 };
}

op_fn *call_op(const struct builtin *builtin);
/* Whether no argument is unset; else that is a problem. */
bool call_check_set(const struct step *s);
/* What the call does depends on the size of a work-group, which the launch may leave open. */
void call_needs_group_size(const struct op *op, const struct item *item);
/* False after a problem of this kind, if the work-items do not all give the same argument. */
bool party_agrees(const struct party *p, size_t argument, const char *kind);

/* OpenCL C's CLK_LOCAL_MEM_FENCE and so on. */
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4 };
