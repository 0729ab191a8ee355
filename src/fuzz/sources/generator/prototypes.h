/*
 * The builtins that work on values alone, and the operators that can err as they do. The generator
 * and the sweep both read this table. It says nothing of accuracy, which is the checker's to know.
 *
 * A prototype has a letter for its result and for each argument. For a type T:
 *
 *     e  T                       u  its unsigned twin        s  its signed twin
 *     w  of twice its size       c  what comparing it gives  i  as many ints
 *     E  its scalar              I  int                      X  uint
 *     2 4 8 6  that many (or 16) of its scalar               t  a conversion's target
 *     p  a pointer to a T that is written                    q  the same to as many ints
 *     m  a T in memory, packed   h  as many halves, packed   H  the same, aligned
 */
#pragma once

#include "fuzz/sources/generator/features.h"
#include "lang/value.h"

enum { MAX_SLOTS = 5 };

/* The arguments for which there is a result. */
enum domain {
    DOMAIN_ALL,
    DOMAIN_FINITE,
    DOMAIN_BOUNDS,   /* the second is at most the third */
    DOMAIN_EDGES,    /* the first is below the second, and all are finite */
    DOMAIN_WEIGHT,   /* the third lies from 0 to 1 */
    DOMAIN_24_BITS,  /* the first two */
    DOMAIN_FIELD,    /* the last two are an offset and a count of bits */
    DOMAIN_DIVISOR,  /* an integer's is not 0, and does not make it overflow */
    DOMAIN_SHORT,    /* at most 65536 in size */
    DOMAIN_POSITIVE, /* the first is not negative */
    DOMAIN_TARGET,   /* a real fits the integer that it becomes */
};

/* Where the generator may call it. */
enum use {
    USE_NONE = 0,
    USE_EXACT = 1 << 0,  /* it makes exact values of exact ones; see operations.c */
    USE_SMOOTH = 1 << 1, /* a small error in its arguments stays small */
    USE_STEPS = 1 << 2,  /* its result may be inexact, but its arguments must not be */
};

struct prototype {
    /* `$T` is the result's type, and `$n` the width of a vector. An operator is its sign. */
    const char *name;
    const char *slots;
    uint32_t scalars, widths; /* that T may have, as masks */
    uint32_t use;
    uint64_t features; /* the generator's switch for it, and what it needs of the device */
    enum domain domain;
    float least, most; /* reals between these give modest results; both 0 if all modest ones do */
    uint32_t targets;  /* of a conversion, as a mask */
};

extern const struct prototype prototypes[];
extern const size_t n_prototypes;

/* Whether it does the same to every type. */
bool prototype_only_moves(const struct prototype *p);

/* A prototype with its types filled in. */
struct overload {
    const struct prototype *prototype;
    struct value_type type;
    enum scalar target;
};

bool overload_exists(const struct overload *o);
/* Slot 0 is the result. For a pointer it is the type that is pointed to. */
struct value_type overload_slot(const struct overload *o, size_t slot);
/* What a call spells. The caller frees it. */
char *overload_name(const struct overload *o);
/* What the device needs for it. */
uint64_t overload_features(const struct overload *o);
