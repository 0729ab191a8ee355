/*
 * The search takes short cuts: warm workers or their clones, shared programs, short deadlines. This
 * has the judge look at a case without them, and takes them away from the oracle if they misled it.
 */
#pragma once

#include "reduce/oracle.h"

struct confirmation {
    struct judgement *judgement; /* with one result; NULL after a stop request */
    bool fails;                  /* in the same way, in a fresh worker */
    bool stands;                 /* and the judge blames the driver */
    bool vouched;                /* with the checker and another driver as references */
};

/* `final` asks every driver, if the options want that. */
void confirm_case(struct oracle *o, const struct kernel_case *c, bool final,
                  struct confirmation *ret);
void confirmation_clear(struct confirmation *c);

/*
 * Makes the oracle stricter after a confirmation that fell short. False if it cannot be made so:
 * the original has no second reference either. `best` is the case that fell short.
 */
bool confirm_tighten(struct oracle *o, const struct confirmation *failed,
                     const struct kernel_case *original, const struct kernel_case *best);

/* NULL if it does not get through the gates before the driver. */
struct candidate *confirm_admit(struct oracle *o, const struct kernel_case *c);
/* Before an admitted original that has just passed is given up. If it does fail, its rate is taken.
 */
bool confirm_recurs(struct oracle *o, struct candidate *original);
