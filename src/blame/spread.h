/* Where else a fault shows: with other instruction sets, and in other drivers of the stack. */
#pragma once

#include "blame/subject.h"
#include "culprit/culprit.h"

/* As subject_reproduce, for a case that passes, with each other instruction set in turn. */
int spread_find_target(struct subject *s, struct error *error);
void spread_try_targets(const struct subject *s, struct culprit *c);
void spread_try_siblings(const struct subject *s, struct culprit *c);
