/*
 * The operations that expressions are made of, as text with holes. For a result of type T:
 *
 *     $e  an expression of type T    $E  the same, bare           $k  a literal
 *     $u  of T's unsigned twin       $s  of its signed twin
 *     $h  of half its size           $l  the same, unsigned       $r  of any type of its size
 *     $o  of any integer, as wide
 *     $x  a uint                     $c  a condition              $d  a divisor, at least 2
 *     $T  T's name                   $C  a conversion to T        $p  the parts of a vector
 *     $f  a helper's call            $b  a builtin's call         #7  that number, of type T
 *     $y  a leaf, the same each time $z  another such             $@  the statement's subject
 *     $W  a conversion to twice T    $B  T's bits, as an int      $N  T's least value; $M, greatest
 *     $n  the width of a vector      ${one of these words}        $U  a uint, the same in a group
 */
#pragma once

#include "lang/value.h"

/* What a type must be, for an operation to give it. */
enum trait {
    INTEGER = 1 << 0,
    SIGNED = 1 << 1,
    UNSIGNED = 1 << 2,
    REAL = 1 << 3,
    SCALAR = 1 << 4,
    VECTOR = 1 << 5,
    PROMOTED = 1 << 6, /* a scalar narrower than int */
    UNPROMOTED = 1 << 7,
    HALVES = 1 << 8, /* its scalar has more than one byte */
    BITS_32 = 1 << 9,
    BITS_64 = 1 << 10,
    EVEN = 1 << 11,   /* any width but 3 */
    WIDENS = 1 << 12, /* there is an integer of twice its size */
    WORD_OR_MORE = 1 << 13,
};

struct operation {
    uint64_t features;
    uint32_t traits;
    enum { PRIMARY, INFIX } form; /* an infix one needs parentheses, and a cast if it promotes */
    const char *text;
};

extern const struct operation operations[];
extern const size_t n_operations;

uint32_t traits_of(struct value_type type);
