/* The code that a driver hands over between two of its stages, and what that shows. */
#pragma once

#include "blame/subject.h"
#include "culprit/culprit.h"

/* A job that brings it back. */
struct job code_job(const struct subject *s);
/* From such a job; NULL unless it is text. The caller frees it. */
char *code_text(const struct subject *s, const struct execution *e);

/*
 * If it is text, takes that with and without the switch for the culprit's two sides. Returns 1 if
 * they differ, 0 if they are the same, and -1 if there is none.
 */
int code_compare(const struct subject *s, const char *setting, struct culprit *c);

enum code_answer { CODE_UNKNOWN, CODE_IS_RIGHT, CODE_IS_WRONG };

/* Whether the front end can make it, and if it is SPIR or SPIR-V, what the checker makes of it. */
enum code_answer code_check(const struct subject *s, struct culprit *c);
