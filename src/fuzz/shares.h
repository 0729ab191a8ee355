/* Shares time between sources by the causes that each has lately found in the time that it had. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct share {
    double weight;     /* what it is taken to yield beside the others, at first; 0 gets no time */
    bool is_dry;       /* it has no case now */
    double causes, ms; /* both fade */
    double turn;       /* the least is next */
};

/* The one whose turn it is; `count` if there is none. */
size_t shares_choose(const struct share *shares, size_t count);
void shares_charge(struct share *shares, size_t count, size_t which, uint64_t ms, uint64_t causes);
/* Those that were dry get turns again, but none of those that they missed. */
void shares_refill(struct share *shares, size_t count);
