/* Scalars are kept as the bytes that the device sees, and converted only to be read or written. */
#include "lang/value.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "base/str.h"

#define HALF_SIGN 0x8000U
#define HALF_INFINITY 0x7c00U
#define HALF_NAN 0x7e00U

static const struct {
    const char *name;
    size_t size;
    enum scalar as_unsigned;
} scalars[] = {
    [SCALAR_CHAR] = { "char", 1, SCALAR_UCHAR },
    [SCALAR_UCHAR] = { "uchar", 1, SCALAR_UCHAR },
    [SCALAR_SHORT] = { "short", 2, SCALAR_USHORT },
    [SCALAR_USHORT] = { "ushort", 2, SCALAR_USHORT },
    [SCALAR_INT] = { "int", 4, SCALAR_UINT },
    [SCALAR_UINT] = { "uint", 4, SCALAR_UINT },
    [SCALAR_LONG] = { "long", 8, SCALAR_ULONG },
    [SCALAR_ULONG] = { "ulong", 8, SCALAR_ULONG },
    [SCALAR_HALF] = { "half", 2, SCALAR_USHORT },
    [SCALAR_FLOAT] = { "float", 4, SCALAR_UINT },
    [SCALAR_DOUBLE] = { "double", 8, SCALAR_ULONG },
};

/* Every member starts at the first byte, whatever the byte order. */
union scalar_bytes {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
};

const char *scalar_name(enum scalar s)
{
    return scalars[s].name;
}

size_t scalar_size(enum scalar s)
{
    return scalars[s].size;
}

enum scalar scalar_unsigned(enum scalar s)
{
    return scalars[s].as_unsigned;
}

bool scalar_is_float(enum scalar s)
{
    return s >= SCALAR_HALF;
}

bool scalar_is_signed(enum scalar s)
{
    return !scalar_is_float(s) && s != scalar_unsigned(s);
}

size_t value_type_size(struct value_type t)
{
    return scalar_size(t.scalar) * (t.width == 3 ? 4 : t.width);
}

void value_type_write(struct value_type t, struct buf *out)
{
    buf_adds(out, scalar_name(t.scalar));
    if (t.width > 1)
        buf_addf(out, "%u", t.width);
}

int value_type_parse(const char *name, struct value_type *ret)
{
    for (size_t s = 0; s < ARRAY_SIZE(scalars); s++) {
        if (!str_starts(name, scalars[s].name))
            continue;
        const char *suffix = name + strlen(scalars[s].name);
        if (*suffix && !str_has_word("2 3 4 8 16", suffix))
            continue;
        *ret = (struct value_type){ (enum scalar)s, *suffix ? strtoul(suffix, NULL, 10) : 1 };
        return 0;
    }
    return -EINVAL;
}

size_t data_size(const struct data *d)
{
    return d->count * value_type_size(d->type);
}

size_t data_components(const struct data *d)
{
    return d->count * d->type.width;
}

size_t data_offset(const struct data *d, size_t component)
{
    const size_t slot = d->type.width == 3 ? component + component / 3 : component;
    return slot * scalar_size(d->type.scalar);
}

static union scalar_bytes load(enum scalar s, const uint8_t *bytes)
{
    union scalar_bytes v = { .u64 = 0 };
    memcpy(&v, bytes, scalar_size(s));
    return v;
}

uint64_t scalar_bits(enum scalar s, const uint8_t *bytes)
{
    const union scalar_bytes v = load(s, bytes);
    const size_t size = scalar_size(s);
    return size == 1 ? v.u8 : size == 2 ? v.u16 : size == 4 ? v.u32 : v.u64;
}

void scalar_set_bits(enum scalar s, uint64_t bits, uint8_t *bytes)
{
    const size_t size = scalar_size(s);
    union scalar_bytes v = { .u64 = bits };
    if (size == 1)
        v.u8 = (uint8_t)bits;
    else if (size == 2)
        v.u16 = (uint16_t)bits;
    else if (size == 4)
        v.u32 = (uint32_t)bits;
    memcpy(bytes, &v, size);
}

int64_t scalar_integer(enum scalar s, const uint8_t *bytes)
{
    const uint64_t sign = scalar_is_signed(s) ? UINT64_C(1) << (8 * scalar_size(s) - 1) : 0;
    return (int64_t)((scalar_bits(s, bytes) ^ sign) - sign);
}

static double half_to_real(uint16_t half)
{
    const int exponent = half >> 10 & 0x1f, fraction = half & 0x3ff;
    double size = ldexp(exponent ? fraction + 0x400 : fraction, MAX(exponent, 1) - 25);
    if (exponent == 0x1f)
        size = fraction ? NAN : INFINITY;
    return copysign(size, half & HALF_SIGN ? -1 : 1);
}

static uint16_t half_from_real(double value)
{
    const uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    const double size = fabs(value);
    if (isnan(value))
        return sign | HALF_NAN;
    if (size >= 0x1p16)
        return sign | HALF_INFINITY;
    /* A fraction that rounds up to the next power of two carries into the exponent. */
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    const uint32_t units = (uint32_t)nearbyint(ldexp(size, 10 - exponent));
    return sign | (((uint32_t)(exponent + 14) << 10) + units);
}

double scalar_real(enum scalar s, const uint8_t *bytes)
{
    const union scalar_bytes v = load(s, bytes);
    if (scalar_is_float(s))
        return s == SCALAR_HALF ? half_to_real(v.u16) : s == SCALAR_FLOAT ? v.f32 : v.f64;
    return scalar_is_signed(s) ? (double)scalar_integer(s, bytes) : (double)scalar_bits(s, bytes);
}

void scalar_set_real(enum scalar s, double value, uint8_t *bytes)
{
    union scalar_bytes v = { .f64 = value };
    if (s == SCALAR_HALF)
        v.u16 = half_from_real(value);
    else if (s == SCALAR_FLOAT)
        v.f32 = (float)value;
    memcpy(bytes, &v, scalar_size(s));
}

/* The fewest digits that read back. A half is spelled exactly, as piglit truncates it. */
static void write_real(enum scalar s, double value, struct buf *out)
{
    char text[48];
    for (int digits = s == SCALAR_FLOAT ? 6 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        const double back = strtod(text, NULL);
        if ((s == SCALAR_FLOAT ? (float)back : back) == value)
            break;
    }
    buf_adds(out, text);
    if (!strpbrk(text, ".en"))
        buf_adds(out, ".0");
}

void scalar_write(enum scalar s, const uint8_t *bytes, struct buf *out)
{
    const uint64_t bits = scalar_bits(s, bytes);
    if (scalar_is_float(s))
        write_real(s, scalar_real(s, bytes), out);
    else if (scalar_is_signed(s))
        buf_addf(out, "%" PRId64, scalar_integer(s, bytes));
    else
        buf_addf(out, bits > UINT16_MAX ? "0x%" PRIx64 : "%" PRIu64, bits);
}

static int parse_real(enum scalar s, const char *word, uint8_t *ret_bytes)
{
    char *end;
    const double value = strtod(word, &end);
    if (end == word || (*end && !str_has_word("f F h H", end)))
        return -EINVAL;
    scalar_set_real(s, value, ret_bytes);
    return 0;
}

static int parse_integer(enum scalar s, const char *word, uint8_t *ret_bytes)
{
    if (*word == '-' && !scalar_is_signed(s))
        return -EINVAL;
    char *end;
    errno = 0;
    const uint64_t bits = strtoull(word, &end, 0);
    if (end == word || end[strspn(end, "uUlL")])
        return -EINVAL;
    if (errno)
        return -ERANGE;
    scalar_set_bits(s, bits, ret_bytes);
    return 0;
}

int scalar_parse(enum scalar s, const char *word, uint8_t *ret_bytes)
{
    if (isspace((unsigned char)*word))
        return -EINVAL;
    return scalar_is_float(s) ? parse_real(s, word, ret_bytes) : parse_integer(s, word, ret_bytes);
}

void data_randomise(struct data *d, uint64_t seed)
{
    const enum scalar s = d->type.scalar;
    struct random random = { seed };
    for (size_t i = 0; i < data_components(d); i++) {
        const uint64_t bits = random_next(&random);
        /* Multiples of 2^-10 are exact in every floating type. */
        if (scalar_is_float(s))
            scalar_set_real(s, (double)(bits >> 53) / 1024 - 1, d->bytes + data_offset(d, i));
        else
            scalar_set_bits(s, bits, d->bytes + data_offset(d, i));
    }
}

void spec_constants_put(struct spec_constants *all, struct spec_constant constant)
{
    size_t at = all->count;
    while (at > 0 && all->items[at - 1].id >= constant.id)
        at--;
    if (at == all->count || all->items[at].id != constant.id) {
        (void)PUSH(all->items, all->count);
        memmove(all->items + at + 1, all->items + at, (all->count - 1 - at) * sizeof constant);
    }
    all->items[at] = constant;
}

const struct spec_constant *spec_constants_find(const struct spec_constants *all, uint64_t id)
{
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].id == id)
            return &all->items[i];
    return NULL;
}
