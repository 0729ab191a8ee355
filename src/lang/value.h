/* The types and contents of arguments. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"

enum scalar {
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
};

struct value_type {
    enum scalar scalar;
    uint32_t width; /* 1, 2, 3, 4, 8 or 16 */
};

const char *scalar_name(enum scalar s);
size_t scalar_size(enum scalar s);
bool scalar_is_float(enum scalar s);
/* True for the signed integers only. */
bool scalar_is_signed(enum scalar s);

/* A 3-vector takes four slots. */
size_t value_type_size(struct value_type t);
/* "uint4" */
void value_type_write(struct value_type t, struct buf *out);
int value_type_parse(const char *name, struct value_type *ret);

/* What the host sets one of a module's specialisation constants to. */
struct spec_constant {
    uint32_t id;
    enum scalar scalar;
    uint8_t bytes[sizeof(uint64_t)];
};

struct spec_constants {
    struct spec_constant *items; /* by id */
    size_t count;
};

/* In place of any that has its id. */
void spec_constants_put(struct spec_constants *all, struct spec_constant constant);
/* NULL if it is not set. */
const struct spec_constant *spec_constants_find(const struct spec_constants *all, uint64_t id);

/* `count` elements, laid out as on the device. A component is one lane; padding is not counted. */
struct data {
    struct value_type type;
    size_t count;
    uint8_t *bytes; /* NULL: no contents */
};

size_t data_size(const struct data *d);
size_t data_components(const struct data *d);
/* Where a component starts, in bytes. */
size_t data_offset(const struct data *d, size_t component);

/* These read one scalar at `bytes`, which need not be aligned. */
uint64_t scalar_bits(enum scalar s, const uint8_t *bytes);
/* Sign-extended if the type is signed. */
int64_t scalar_integer(enum scalar s, const uint8_t *bytes);
double scalar_real(enum scalar s, const uint8_t *bytes);
/* As a case spells it; reading it back gives the same value. */
void scalar_write(enum scalar s, const uint8_t *bytes, struct buf *out);
/* Reads one number as a case spells it. An integer is cut to the size of the type. */
int scalar_parse(enum scalar s, const char *word, uint8_t *ret_bytes);
/* Stores the low bits. */
void scalar_set_bits(enum scalar s, uint64_t bits, uint8_t *bytes);
/* For the floating types. Rounds to nearest. */
void scalar_set_real(enum scalar s, double value, uint8_t *bytes);
/* The unsigned integer type of the same size. */
enum scalar scalar_unsigned(enum scalar s);

/* Fills d->bytes the same way on every machine: any integers, and reals in [-1, 1). */
void data_randomise(struct data *d, uint64_t seed);
