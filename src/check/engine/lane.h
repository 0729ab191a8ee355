/*
 * A lane is one scalar: the bits that it has in our execution, and what is known of it in every
 * execution that OpenCL allows. Lanes have no type; an operation says how wide it takes them to be.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum knowledge {
    EXACT,
    PRODUCT, /* exact, but anywhere in `real` to an addition, with which it may be fused */
    REAL,    /* within `real`; a zero there may have either sign */
    INTEGER, /* within `integer`, which may wrap */
    ANY_NAN,
    PARTLY, /* only the bits in `known` */
    FREE,
    ADDRESS, /* a pointer as a number: `known` holds its `extra`, and `extra` its exact low bits */
    /* A pointer's bits are its offset in the object that `extra` names. Null is EXACT. */
    POINTER, /* in place of a cause it has the restrict parameter that it is based on */
    STRAY,   /* made with the index integer.lo into an inner array of integer.hi elements */
    VAGUE,   /* its offset lies within `integer` */
    UNSET,   /* made from something uninitialised, but for the bits in `known` */
    BLANK,   /* uninitialised, and not yet read */
};

/* A tag is a knowledge, these flags, and a cause (cause.h). */
#define TAG_KNOWLEDGE 0x0fu
#define TAG_SIZE 0x30u     /* in memory: the logarithm of the size that it was stored with */
#define TAG_OUTSIDE 0x40u  /* of a POINTER: it has been outside its variable */
#define TAG_ANYWHERE 0x40u /* of a VAGUE one: even its object is open */
#define TAG_COPIED 0x40u   /* of an UNSET lane in memory: it came along in a vector */
#define TAG_CAUSE_SHIFT 8

struct span {
    double lo, hi;
};

struct lane {
    uint64_t bits; /* zero-extended */
    uint32_t tag;
    uint32_t extra; /* see above; for a sum that may be regrouped, see real.c */
    union {
        struct span real;
        struct {
            uint64_t lo, hi;
        } integer;
        uint64_t known;
    };
};

typedef __int128 int128;

struct interval {
    int128 lo, hi;
};

static inline uint64_t width_mask(uint32_t width)
{
    return UINT64_MAX >> (64 - width);
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static inline uint32_t tag_make(enum knowledge knowledge, uint32_t cause)
{
    return knowledge | cause << TAG_CAUSE_SHIFT;
}

static inline enum knowledge lane_knowledge(const struct lane *l)
{
    return l->tag & TAG_KNOWLEDGE;
}

static inline bool lane_is_exact(const struct lane *l)
{
    return lane_knowledge(l) <= PRODUCT;
}

static inline bool lane_is_unset(const struct lane *l)
{
    return lane_knowledge(l) >= UNSET;
}

static inline bool lane_is_pointer(const struct lane *l)
{
    return lane_knowledge(l) >= POINTER && lane_knowledge(l) <= VAGUE;
}

/* 0 for one that is exact. */
static inline uint32_t lane_cause(const struct lane *l)
{
    return lane_is_exact(l) || lane_knowledge(l) == POINTER ? 0 : l->tag >> TAG_CAUSE_SHIFT;
}

static inline struct lane lane_exact(uint64_t bits)
{
    return (struct lane){ .bits = bits };
}

static inline struct lane lane_free(uint64_t bits, uint32_t cause)
{
    return (struct lane){ .bits = bits, .tag = tag_make(FREE, cause) };
}

/* The cause of whichever is less well known. */
uint32_t lanes_cause(const struct lane *a, const struct lane *b);
/* Which bits are the same in every execution. */
uint64_t lane_known(const struct lane *l, uint32_t width);
/* The least interval that holds it, as an integer with or without a sign. */
struct interval lane_interval(const struct lane *l, uint32_t width, bool is_signed);

/* These give an exact or a free lane where that says as much. The interval is taken modulo. */
struct lane lane_within(uint64_t bits, uint32_t width, struct interval within, uint32_t cause);
struct lane lane_partly(uint64_t bits, uint32_t width, uint64_t known, uint32_t cause);
/* The same bits, of which nothing is known any more. What is unset stays so. */
struct lane lane_loosen(const struct lane *l, uint32_t cause);
