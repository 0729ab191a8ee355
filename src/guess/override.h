/* What the command line says about a launch. It beats both a guess and a header. */
#pragma once

#include "case/case.h"
#include "lang/tree.h"

struct extent {
    uint32_t dimensions; /* 0: not given */
    uint64_t sizes[3];   /* 1 in unused dimensions */
};

/* Borrows its lists, which are never NULL. */
struct overrides {
    const struct strings *kernels; /* empty: all */
    const struct strings *args;    /* each as docs/case-format.md spells it: "n=4" */
    struct extent global, local;
};

/* "64", "8,8" or "8x8" */
int extent_parse(const char *text, struct extent *ret, struct error *error);
void extent_write(uint32_t dimensions, const uint64_t sizes[3], struct buf *out);

/* Whether they change a launch, beyond choosing it. */
bool overrides_change_launch(const struct overrides *o);
/* A size that is not given gives way, so that work-groups still divide the launch. */
void overrides_set_geometry(const struct overrides *o, struct launch *l);
/* Whether `text`, one of the args, is about that parameter of the kernel. */
bool override_names(const char *text, const struct node *kernel, uint32_t index);
bool overrides_give_arg(const struct overrides *o, const struct node *kernel, uint32_t index);
/* Replaces the arguments that are named; others' names are passed over. */
int overrides_set_args(const struct overrides *o, const struct node *kernel, struct launch *l,
                       struct error *error);
