/* What the passes on a module share. Their edits are local, as lang/spirv/settle.h allows. */
#pragma once

#include "lang/spirv/module.h"
#include "reduce/passes/list.h"

/* For each instruction, about how many tokens would go if nothing used it. */
struct weights {
    const struct module *module;
    double *items;
};

void weights_find(const struct module *m, struct weights *ret);
void weights_clear(struct weights *w);
#define AUTO_WEIGHTS AUTO(weights_clear) struct weights

/* Of what only this instruction needs. */
double weight_below(const struct weights *w, const struct instruction *i);
/* The part of that which is its operand's. */
double weight_of_operand(const struct weights *w, const struct instruction *i, uint32_t operand);

/* Whether it does more than give a value. */
bool instruction_has_effect(const struct instruction *i);
/* The private or local variable that it writes to, and does nothing else; or NULL. */
const struct instruction *variable_written_by(const struct instruction *i);
/* Whether it works out a value in a block. */
bool instruction_is_computed(const struct instruction *i);
/* The function that the one launch runs; or NULL. */
const struct instruction *analysis_kernel(const struct analysis *s);
bool entry_has_name(const struct instruction *entry, const char *name);
/* What the failing work-item first computed there, if it is a number or a truth; or NULL. */
const uint8_t *analysis_observed(const struct analysis *s, const struct instruction *i);
/* An id that the module lacks, and that no edit at another instruction gets. The caller frees it.
 */
char *analysis_fresh_id(const struct analysis *s, const struct instruction *at, const char *stem);

void edit_remove(struct edit *e, const struct instruction *i);
void edit_set_operand(struct edit *e, const struct instruction *i, uint32_t operand,
                      const char *word);
/* All that use the value use `by` instead. */
void edit_make_same(struct edit *e, const struct instruction *i, const struct instruction *by);
/* Gives the function a type for its parameters without the `dropped`, and with one more if any. */
void edit_retype(struct edit *e, const struct analysis *s, const struct instruction *function,
                 const bool *dropped, const struct instruction *added);
uint32_t function_count_parameters(const struct instruction *function);
