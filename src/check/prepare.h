/* The forms of a case that judging needs. Each is a new case, for the caller to free. */
#pragma once

#include "case/case.h"
#include "lang/tree.h"

/* With the padding of the kernel's own parameter types marked. `tree` may be NULL. */
struct kernel_case *prepare_padding(const struct kernel_case *c, const struct tree *tree);
/* One work-item of the kernel `probe`, in the language of `c`. Takes the source and the buffer. */
struct kernel_case *prepare_probe(const struct kernel_case *c, char *source, struct data contents);
/* Of what a parameter points to, as an argument has it; NULL if there is none, or no kernel. */
char *parameter_padding(const struct node *kernel, uint32_t index);

/* These change the case in place. */

/* Gives outputs that have no input the bytes that a worker would. Returns whether there were any.
 */
bool case_fill_unwritten(struct kernel_case *c);
/* Turns every expectation into an output compared between drivers. */
void case_forget_expectations(struct kernel_case *c);
/* Writes `contents` in as the expectation of an argument, or of the printed text if `arg` is NULL.
 */
void launch_expect(struct launch *l, struct arg *arg, const uint8_t *contents);
