/* Conversions that involve a floating type. */
#pragma once

#include "check/engine/format.h"
#include "check/engine/run.h"

struct conversion {
    uint32_t from, to; /* widths */
    bool is_signed;    /* the integer */
    bool saturates;
    enum rounding rounding;
    uint32_t lane, lanes; /* for a message */
};

/* Each passes an unset lane on. */
struct lane convert_real(struct item *item, const struct op *op, const struct conversion *c,
                         const struct lane *l);
struct lane convert_to_real(struct item *item, const struct op *op, const struct conversion *c,
                            const struct lane *l);
struct lane convert_to_integer(struct item *item, const struct op *op, const struct conversion *c,
                               const struct lane *l);

/* Casts. The number is the width of `a`, and the variant says that the integer has a sign. */
op_fn op_convert_real, op_convert_to_real, op_convert_to_integer;
