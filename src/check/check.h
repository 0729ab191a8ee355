/*
 * Whether a case is free of undefined behaviour, and which of its results OpenCL determines. The
 * source is checked first (source.h); then the launches are run on the engine.
 */
#pragma once

#include "check/requests.h"
#include "check/source.h"

/* STEPS_USUAL, or fewer if the case has a short deadline. */
uint64_t check_usual_steps(const struct kernel_case *c);

/* Finishes the check. Fails only on a stop request. */
int check_launches(struct checker *checker, const struct kernel_case *c,
                   const struct check_options *options, struct check *v, struct error *error);

/* Both parts, for the options' target. */
int check_whole(struct checker *checker, const struct kernel_case *c,
                const struct check_options *options, struct check **ret, struct error *error);

/* Whether a finished check of the zero target might come out otherwise for this one. */
bool check_depends_on(const struct check *v, const struct target *t);
/* The line of a double literal, if the driver may read that as a float too; else 0. */
uint32_t check_find_open_literal(const struct check *v, const struct driver *d,
                                 const struct kernel_case *c);
