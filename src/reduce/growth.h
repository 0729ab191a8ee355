/* How a compiler's time grows with one amount in a case, measured well below the deadline. */
#pragma once

#include "reduce/oracle.h"

#define GROWTH_TOO_SLOW UINT32_MAX

/* A case that takes longer than this may hang as it is, and is not timed further. */
uint32_t growth_slow_ms(const struct kernel_case *c);
/* How long the phase that hangs takes: the deadline if it does not end, and 0 if it fails. */
uint32_t growth_time(struct oracle *o, const struct candidate *k, uint32_t deadline_ms);

/* The case with that amount, admitted by the oracle; or NULL. */
typedef struct candidate *growth_fn(const void *context, uint32_t amount);

struct growth {
    uint32_t amount; /* that should outlast the full deadline; else the most that could be run */
    double power;    /* of the amount, that the time follows; 0 if it never got slow */
};

struct growth growth_measure(struct oracle *o, growth_fn *grow, const void *context,
                             uint32_t first);

enum lengthening {
    LENGTHEN_A_LITTLE, /* until it is clearly slower, which lets the search take more out */
    LENGTHEN_TO_HANG,
    LENGTHEN_FURTHER, /* after that fell short */
};

/*
 * The case that takes `slow_ms`, which may be GROWTH_TOO_SLOW, with one array longer. NULL if the
 * time grows steeply with none: that more work takes more time is nobody's bug.
 */
struct candidate *growth_lengthen(struct oracle *o, const struct candidate *slow, uint32_t slow_ms,
                                  enum lengthening aim);
