/* Whose fault a problem in a guessed launch is: the kernel's, or the guess's. */
#pragma once

#include "check/answer.h"
#include "guess/flow.h"
#include "guess/survey.h"

#define KIND_RACE "data-race"

/* Borrows all three. */
struct suspects {
    const struct flow *flow;
    const struct survey *survey;
    const struct overrides *given;
};

/* The origins of the addresses on which work-items race. */
uint32_t fault_race_origins(const struct flow *flow, const struct problem *race);
bool fault_is_between_groups(const struct problem *race);
/* Whether it hangs on something that was guessed. A race that no remedy cures does not. */
bool fault_follows_from_guess(const struct suspects *s, const struct problem *p);
