/* Why a value is not exact: a reason, and the site where it first applied. Tags hold its number. */
#pragma once

#include <stdint.h>

#include "check/engine/program.h"

struct cause {
    const struct site *site;
    const struct reason *reason;
    uint32_t next; /* at the same site */
};

/* The text completes "line 12 ...", or at a builtin's call "line 12 calls sin, which ...". */
#define BECAUSE(op, kind, text)                              \
    __extension__({                                          \
        static const struct reason reason_ = { kind, text }; \
        cause_at((op)->site, &reason_);                      \
    })

uint32_t cause_at(struct site *site, const struct reason *reason);
/* Number 0 has no site and no reason. */
const struct cause *cause_get(uint32_t number);
/* "calls sin, which ..." The caller frees it. */
char *cause_text(uint32_t number);
/* For when their sites are gone. */
void causes_forget(void);
uint32_t causes_count(void);
