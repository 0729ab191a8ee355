/* The predicate for real drivers: a candidate must be valid, and fail as the original did. */
#pragma once

#include "reduce/aim.h"

struct predicate oracle_predicate(struct oracle *o);

/* Runs a case on the driver under test, in a clone if the job leaves that open. */
int oracle_run(struct oracle *o, struct job job, struct execution **ret, struct error *error);
/* The trial of an admitted candidate, from an execution of it. Sets its spot. */
enum trial oracle_weigh(struct oracle *o, struct candidate *k, const struct execution *e);
/* The same without a mark on the candidate, so that threads may share it. */
enum trial oracle_peek(struct oracle *o, const struct candidate *k, const struct execution *e);
/* Takes a candidate that has only its case through the gates before the driver. */
bool oracle_admit(struct oracle *o, struct candidate *k);
/* The same through every gate. */
enum trial oracle_try(struct oracle *o, struct candidate *k);
/* Whether an admitted candidate fails in the job's kind of worker, in any of so many tries. A case
 * in the job stands for it. */
bool oracle_fails_in(struct oracle *o, const struct candidate *k, struct job job, uint32_t tries);
/* The same in a worker that has run nothing, in as many tries as any. */
bool oracle_fails_when_fresh(struct oracle *o, const struct candidate *k);
/* Whether that driver runs an admitted candidate to the end, with allowed results. */
bool oracle_reference_agrees(struct oracle *o, const struct candidate *k, const struct driver *d);
/* The reference in use, or else one of another stack that can run so many steps; or NULL. */
const struct driver *oracle_pick_reference(const struct oracle *o, const struct kernel_case *c,
                                           uint64_t steps);
/* All other drivers than that. */
void oracle_list_spare_drivers(const struct oracle *o, const struct kernel_case *c, uint64_t steps,
                               struct strings *spare);
/* Of an admitted candidate that fails. */
struct cure oracle_find_cure(struct oracle *o, const struct candidate *k, uint32_t jobs);
bool oracle_cure_holds(struct oracle *o, const struct cure *cure, const struct candidate *k);
/* The candidate's case, with the checker's results as its expectations. */
struct kernel_case *oracle_expect(const struct candidate *k);
