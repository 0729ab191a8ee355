/* What the parts of the faulty driver share. It serves one thread at a time. */
#pragma once

#include <CL/cl_icd.h>

#include "rules.h"

/* The real driver's functions, as they were before ours took their places. */
extern cl_icd_dispatch real;
extern struct rules rules;
/* For each build on the real driver. */
extern const char *base_options;

/* Carries out a rule that may fire at any stage. Returns the error that the call is to give. */
cl_int faulty_act(const struct rule *rule);

/* As the clGet...Info functions answer. */
cl_int faulty_answer_text(const char *text, size_t room, void *to, size_t *ret_length);

void programs_intercept(cl_icd_dispatch *table);
/* These are for a program that was built, or its stand-in. */
const char *program_source(cl_program program);
const char *program_options(cl_program program);

void kernels_intercept(cl_icd_dispatch *table);
