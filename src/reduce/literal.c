#include "reduce/literal.h"

#include <inttypes.h>
#include <math.h>

#include "base/buf.h"

static void add_float(struct buf *out, enum scalar s, double x)
{
    if (isnan(x) || isinf(x)) {
        buf_adds(out, isnan(x) ? "NAN" : x < 0 ? "(-INFINITY)" : "INFINITY");
        return;
    }
    AUTO_FREE char *digits = xasprintf("%.*g", s == SCALAR_DOUBLE ? 17 : 9, x);
    buf_addf(out, signbit(x) ? "(%s%s%s)" : "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0",
             s == SCALAR_DOUBLE ? "" : "f");
}

/* Narrow types have no literal of their own, and promote to int anyway. */
static void add_integer(struct buf *out, enum scalar s, int64_t value)
{
    const char *suffix = s == SCALAR_UINT    ? "U"
                         : s == SCALAR_LONG  ? "L"
                         : s == SCALAR_ULONG ? "UL"
                                             : "";
    if (!scalar_is_signed(s) || value >= 0)
        buf_addf(out, (uint64_t)value > 0xffff ? "%#" PRIx64 "%s" : "%" PRIu64 "%s",
                 (uint64_t)value, suffix);
    else if (value == INT64_MIN || (s == SCALAR_INT && value == INT32_MIN))
        buf_adds(out, s == SCALAR_INT ? "INT_MIN" : "LONG_MIN");
    else
        buf_addf(out, "(%" PRId64 "%s)", value, suffix);
}

static void add_lane(struct buf *out, enum scalar s, const uint8_t *bytes, uint32_t small)
{
    if (scalar_is_float(s))
        add_float(out, s, bytes ? scalar_real(s, bytes) : small);
    else
        add_integer(out, s, bytes ? scalar_integer(s, bytes) : small);
}

char *literal_of(const struct type *type, const uint8_t *bytes, uint32_t small)
{
    if (type->kind != TYPE_NUMBER)
        return xasprintf("%u", small);
    struct buf out = { 0 };
    const enum scalar s = type->number.scalar;
    const size_t size = scalar_size(s), width = type->number.width;
    if (width == 1) {
        add_lane(&out, s, bytes, small);
        return buf_take(&out);
    }
    const bool splat = !bytes || memcmp(bytes, bytes + size, size * (width - 1)) == 0;
    buf_addf(&out, "(%s)(", type->spelling);
    for (size_t i = 0; i < (splat ? 1 : width); i++) {
        buf_adds(&out, i > 0 ? ", " : "");
        add_lane(&out, s, bytes ? bytes + i * size : NULL, small);
    }
    buf_addc(&out, ')');
    return buf_take(&out);
}
