/* The output is ASCII, with no trigraph, so it means the same under every compiler and locale. */
#include "report/repro/literal.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/str.h"

enum { LINE_WIDTH = 88, LONGEST_PERIOD = 64 };

void literal_string(struct buf *out, const char *text, const char *indent)
{
    buf_addc(out, '"');
    size_t line_start = out->length;
    for (const char *c = text; *c; c++) {
        if (*c == '\n' || *c == '\t')
            buf_adds(out, *c == '\n' ? "\\n" : "\\t");
        else if (*c == '"' || *c == '\\' || (*c == '?' && c > text && c[-1] == '?'))
            buf_addf(out, "\\%c", *c);
        else if (isprint((unsigned char)*c))
            buf_addc(out, *c);
        else
            buf_addf(out, "\\%03o", (unsigned char)*c);
        if (c[1] && (*c == '\n' || (*c == ' ' && out->length - line_start > LINE_WIDTH))) {
            buf_addf(out, "\"\n%s\"", indent);
            line_start = out->length;
        }
    }
    buf_addc(out, '"');
}

void literal_comment(struct buf *out, const char *text)
{
    for (const char *c = text; c && *c; c++) {
        buf_addc(out, isprint((unsigned char)*c) && *c != '\\' ? *c : ' ');
        if (str_starts(c, "*/") || str_starts(c, "/*") || str_starts(c, "??"))
            buf_addc(out, ' ');
    }
}

static void add_real(struct buf *out, enum scalar s, const uint8_t *bytes)
{
    const double value = scalar_real(s, bytes);
    if (!isfinite(value)) {
        buf_addf(out, "%s%s", signbit(value) ? "-" : "", isnan(value) ? "NAN" : "INFINITY");
        return;
    }
    const size_t start = out->length;
    scalar_write(s, bytes, out);
    if (!strpbrk(out->data + start, ".ep"))
        buf_adds(out, ".0");
}

static void add_scalar(struct buf *out, enum scalar s, const uint8_t *bytes)
{
    if (s == SCALAR_HALF)
        buf_addf(out, "0x%04" PRIx64, scalar_bits(s, bytes));
    else if (scalar_is_float(s))
        add_real(out, s, bytes);
    else if (s == SCALAR_LONG && scalar_integer(s, bytes) == INT64_MIN)
        buf_adds(out, "CL_LONG_MIN");
    else
        scalar_write(s, bytes, out);
}

/* In scalars. */
static size_t period_of(const uint8_t *bytes, size_t count, size_t size)
{
    for (size_t period = 1; period <= MIN(count / 4, LONGEST_PERIOD); period++)
        if (memcmp(bytes, bytes + period * size, (count - period) * size) == 0)
            return period;
    return count;
}

size_t literal_array(struct buf *out, const char *name, const struct data *d, bool shorten)
{
    const enum scalar s = d->type.scalar;
    const size_t size = scalar_size(s), all = data_size(d) / size;
    const size_t count = shorten ? period_of(d->bytes, all, size) : all;
    size_t line_start = out->length;
    buf_addf(out, "    static const cl_%s %s[] = {", scalar_name(s), name);
    for (size_t i = 0; i < count; i++) {
        if (out->length - line_start > LINE_WIDTH) {
            line_start = out->length;
            buf_adds(out, "\n       ");
        }
        buf_addc(out, ' ');
        add_scalar(out, s, d->bytes + i * size);
        buf_adds(out, i + 1 < count ? "," : " ");
    }
    buf_addf(out, "};%s\n", count < all ? " /* repeated */" : "");
    return count;
}
