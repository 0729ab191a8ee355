/*
 * Beside each byte of every value and object lies its shadow: a kind in the top bits and a detail
 * below. Shadows travel with the bytes, so copying something uninitialised is no fault, and where
 * it is used we still know where it came from.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t shadow;

enum shadow_kind {
    SHADOW_DEFINED,
    SHADOW_POINTER, /* detail: its space, and above that the serial of a private object */
    SHADOW_STRAY,   /* a pointer outside the array that it indexed; detail: the site that did */
    SHADOW_UNSET,   /* never written, and not yet read. This kind and those below are undefined */
    SHADOW_COPIED,  /* copied to global memory within something larger; detail: the site */
    SHADOW_READ,    /* detail: the site that read unset memory */
    SHADOW_FOLDED,  /* detail: the site with a constant that clang could give no value */
};

#define SHADOW_DETAIL_BITS 29
#define SHADOW_SPACE_BITS 2
#define SHADOW_SERIAL_MAX ((1U << (SHADOW_DETAIL_BITS - SHADOW_SPACE_BITS)) - 1)

static inline shadow shadow_make(enum shadow_kind kind, uint32_t detail)
{
    return (shadow)kind << SHADOW_DETAIL_BITS | detail;
}

static inline enum shadow_kind shadow_kind(shadow s)
{
    return s >> SHADOW_DETAIL_BITS;
}

static inline uint32_t shadow_detail(shadow s)
{
    return s & ((1U << SHADOW_DETAIL_BITS) - 1);
}

/* A serial of 0 is that of no object in particular. */
static inline shadow shadow_pointer(uint32_t space, uint32_t serial)
{
    return shadow_make(SHADOW_POINTER, serial << SHADOW_SPACE_BITS | space);
}

static inline uint32_t shadow_space(shadow s)
{
    return s & ((1U << SHADOW_SPACE_BITS) - 1);
}

static inline uint32_t shadow_serial(shadow s)
{
    return shadow_kind(s) == SHADOW_POINTER ? shadow_detail(s) >> SHADOW_SPACE_BITS : 0;
}

static inline bool shadow_undefined(shadow s)
{
    return shadow_kind(s) >= SHADOW_UNSET;
}

/* The shadow of something computed from `so_far` and these bytes: undefined, or 0. */
static inline shadow shadow_merge(shadow so_far, const shadow *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        so_far = bytes[i] > so_far ? bytes[i] : so_far;
    return shadow_undefined(so_far) ? so_far : 0;
}

static inline bool shadow_all_unset(const shadow *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (shadow_kind(bytes[i]) != SHADOW_UNSET)
            return false;
    return true;
}

static inline void shadow_fill(shadow *bytes, size_t count, shadow s)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = s;
}
