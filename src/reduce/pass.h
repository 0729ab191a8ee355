/*
 * A pass lists possible edits, and the search decides which to try together. A pass needs no
 * driver, and may be wrong: every candidate is checked before it counts.
 */
#pragma once

#include <stdatomic.h>

#include "reduce/analysis.h"

/* Tokens `first` to `last` give way to `text`. */
struct splice {
    uint32_t first, last;
    char *text;
};

/* Parts of the case besides the source. Two edits of one part are not tried together. */
enum {
    TOUCHES_LAUNCHES = 1 << 0,
    TOUCHES_GEOMETRY = 1 << 1,
    TOUCHES_OPTIONS = 1 << 2,
    TOUCHES_OUTPUTS = 1 << 3,
};
#define TOUCHES_ARGUMENT(index) (UINT64_C(1) << (8 + (index) % 56))
#define TOUCHES_ARGUMENTS (~UINT64_C(0xff) | TOUCHES_OUTPUTS)
#define TOUCHES_ALL (~UINT64_C(0))

struct edit {
    const struct pass *pass;
    uint64_t key; /* the same for this edit in later states of the case */
    struct splice *splices;
    size_t n_splices;
    /* What it does to the rest of the case, from the fields after it. May be NULL. */
    void (*change)(struct kernel_case *c, const struct edit *edit);
    bool rewrites; /* that is to give it another source */
    uint64_t touches;
    uint64_t numbers[7];
    char *name;
    struct data value;
    double bonus; /* its worth besides the tokens that it removes, in tokens */
    double swept; /* the tokens that are expected to go with it, as nothing needs them then */
    double risk;  /* how much likelier than the pass's others it is to lose the failure; 1 */
    double gain;  /* tokens removed, and the bonus */
};

struct edits {
    const struct analysis *analysis;
    const struct pass *pass;
    struct edit *items;
    size_t count;
};

enum pass_needs { NEEDS_NOTHING, NEEDS_TREE, NEEDS_NO_TREE, NEEDS_MODULE };

struct pass {
    const char *name;
    void (*propose)(const struct analysis *s, struct edits *out);
    enum pass_needs needs;
    /*
     * The first guess at the chance that an edit keeps the failure is exp(-hazard - density *
     * share), where share is the part of the source that it removes. The search corrects it as it
     * goes.
     */
    double hazard, density;
    uint32_t max_tokens; /* it waits until the source is this small; 0: it does not wait */
    bool sweeps;         /* it also cleans up after other edits, in the same candidate */
    bool insists;        /* an edit of its that failed is tried again after any change */
};

enum { PASSES_MAX = 64 };

/* Among those of its language. */
size_t pass_index(const struct pass *pass);

/* Adds the pass's edits, without those that gain nothing. */
void edits_propose(struct edits *out, const struct pass *pass);
void edits_free(struct edits *list);
#define AUTO_EDITS AUTO(edits_free) struct edits

/* `anchor` is a token that the edit is about, or NO_TOKEN. The result is valid until the next. */
struct edit *edit_new(struct edits *list, uint32_t anchor, uint64_t variant);
/* A splice that lies inside another of the same edit is dropped. */
void edit_splice(struct edit *e, uint32_t first, uint32_t last, const char *format, ...)
    PRINTF(4, 5);
void edit_delete(struct edit *e, uint32_t first, uint32_t last);
/* Deletes one item of a list, and the comma that goes with it. */
void edit_delete_listed(struct edit *e, const struct tokens *t, uint32_t first, uint32_t last);
/* These leave a `;` where the grammar needs one. */
void edit_delete_statement(struct edit *e, const struct tokens *t, const struct node *statement);
void edit_delete_declarator(struct edit *e, const struct tokens *t, const struct node *declarator);
/* Replaces a node by one inside it, in parentheses if the position needs them. */
void edit_keep(struct edit *e, const struct node *outer, const struct node *inner);
/* Replaces an expression by text of that precedence, likewise. */
void edit_replace(struct edit *e, const struct node *n, const char *text, uint32_t precedence);
/* Replaces an expression by a value of its type, or without `bytes` by `small`. */
void edit_make_literal(struct edit *e, const struct node *n, const uint8_t *bytes, uint32_t small);
/* The same with its observed value, if that is wanted and known. */
void edit_make_constant(struct edit *e, const struct analysis *s, const struct node *n,
                        bool observed, uint32_t small);
/* Offers its body once, and twice. In passes/unwrap.c. */
void edits_unwrap_loop(const struct analysis *s, struct edits *out, const struct node *n);
/* The kernel of the only launch, if it can take more parameters; or NULL. In passes/inputs.c. */
const struct node *edit_open_kernel(const struct analysis *s);
/* Gives that one more argument, of that value. */
void edit_add_parameter(const struct analysis *s, struct edit *e, const struct node *kernel,
                        const struct type *type, const char *name, const uint8_t *bytes);
/* Gives the one launch a last argument, which is passed by value. */
void edit_add_argument(struct edit *e, uint32_t index, struct value_type type,
                       const uint8_t *bytes);
/* The bonus for making an argument smaller. */
double worth_of_bytes(size_t from, size_t to);
/* Whether its declaration declares nothing else that has a name. */
bool declarator_is_alone(const struct node *declarator);
/* Where a declarator starts, after the specifiers that it shares with its neighbours. */
uint32_t declarator_start(const struct tokens *t, const struct node *declarator);
/* The caller frees it. */
char *tokens_text(const struct tokens *t, uint32_t first, uint32_t last);

/*
 * A copy of the case with the edits made, which must not overlap, and its source formatted.
 * *ret_ids, if asked for, has the ids of its tokens; new ones are numbered from *next_id on.
 */
struct kernel_case *edits_apply(const struct analysis *s, const struct edit *const *edits,
                                size_t count, atomic_uint *next_id, uint32_t **ret_ids);

/* Tokens and parts of the case that some edits take up. */
struct claim {
    bool *tokens;
    uint64_t touches;
};

/* Takes up what the edit needs, if all of that is free. */
bool claim_take(struct claim *claim, const struct edit *e);
