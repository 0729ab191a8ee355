#include "check/compare.h"

#include <math.h>

#include "lang/lexer.h"

#define NAN_CHARS "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct place *places_list(const struct kernel_case *c, size_t *ret_count)
{
    struct place *places = NULL;
    size_t count = 0;
    for (size_t i = 0; i < c->n_launches; i++) {
        const struct launch *l = &c->launches[i];
        for (size_t a = 0; a < l->n_args; a++)
            if (l->args[a].output != OUTPUT_NONE)
                *PUSH(places, count) = (struct place){ c, i, &l->args[a] };
        if (l->printed != OUTPUT_NONE)
            *PUSH(places, count) = (struct place){ c, i, NULL };
    }
    *ret_count = count;
    return places;
}

enum output_kind place_kind(const struct place *p)
{
    return p->arg ? p->arg->output : p->c->launches[p->launch].printed;
}

const uint8_t *place_expected(const struct place *p)
{
    if (place_kind(p) != OUTPUT_EXPECTED)
        return NULL;
    return p->arg ? p->arg->out.bytes : (const uint8_t *)p->c->launches[p->launch].expected_stdout;
}

const uint8_t *place_actual(const struct place *p, const struct execution *e)
{
    if (!e || p->launch >= e->n_launches || e->launches[p->launch].skipped)
        return NULL;
    if (!p->arg)
        return (const uint8_t *)e->launches[p->launch].printed;
    const struct output *output = launch_result_output(&e->launches[p->launch], p->arg->index);
    return output && output->size >= data_size(&p->arg->out) ? output->bytes : NULL;
}

uint64_t ulp_distance(enum scalar s, const uint8_t *a, const uint8_t *b)
{
    const uint64_t sign = UINT64_C(1) << (scalar_size(s) * 8 - 1);
    const uint64_t x = scalar_bits(s, a), y = scalar_bits(s, b);
    const uint64_t size_x = x & (sign - 1), size_y = y & (sign - 1);
    if ((x ^ y) & sign)
        return size_x + size_y;
    return size_x > size_y ? size_x - size_y : size_y - size_x;
}

static bool floats_equal(enum scalar s, const struct tolerance *t, const uint8_t *want,
                         const uint8_t *got)
{
    const double x = scalar_real(s, want), y = scalar_real(s, got);
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y);
    if (isinf(x) || isinf(y))
        return x == y;
    /* Below a power of two the values are twice as dense, but an ULP is that of the true result. */
    const int digits = s == SCALAR_HALF ? 11 : s == SCALAR_FLOAT ? 24 : 53;
    const double ulp = x == 0 ? 0 : ldexp(1, ilogb(x) - digits + 1);
    return ulp_distance(s, want, got) <= t->ulp ||
           fabs(x - y) <= MAX(t->absolute, ulp * (double)t->ulp);
}

static bool integers_equal(enum scalar s, const struct tolerance *t, const uint8_t *want,
                           const uint8_t *got)
{
    const uint64_t bias = scalar_is_signed(s) ? UINT64_C(1) << 63 : 0;
    const uint64_t x = (uint64_t)scalar_integer(s, want) ^ bias;
    const uint64_t y = (uint64_t)scalar_integer(s, got) ^ bias;
    return x == y || (double)(x > y ? x - y : y - x) <= t->absolute;
}

bool component_equal(const struct arg *arg, size_t component, const uint8_t *want,
                     const uint8_t *got)
{
    const enum scalar s = arg->out.type.scalar;
    const size_t at = data_offset(&arg->out, component), size = scalar_size(s);
    if (memcmp(want + at, got + at, size) == 0)
        return true;

    uint8_t masked[sizeof(uint64_t)];
    const size_t period = arg->padding ? strlen(arg->padding) : 0;
    for (size_t i = 0; i < size; i++)
        masked[i] =
            period > 0 && arg->padding[(at + i) % period] == 'x' ? want[at + i] : got[at + i];
    return scalar_is_float(s) ? floats_equal(s, &arg->tolerance, want + at, masked)
                              : integers_equal(s, &arg->tolerance, want + at, masked);
}

/* How a driver spells NaN and infinity is its own choice, and so is the sign of a NaN. */
static char *normalise_printed(const char *text)
{
    struct buf out = { 0 };
    while (*text) {
        if (strncasecmp(text, "-nan", 4) == 0) {
            text++;
        } else if (strncasecmp(text, "nan(", 4) == 0 &&
                   text[4 + strspn(text + 4, NAN_CHARS)] == ')') {
            buf_add(&out, text, 3);
            text = strchr(text, ')') + 1;
        } else if (strncasecmp(text, "infinity", 8) == 0) {
            buf_add(&out, text, 3);
            text += 8;
        } else {
            buf_addc(&out, *text++);
        }
    }
    return buf_take(&out);
}

static char *sorted_lines(const char *text)
{
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, text, "\n");
    strings_sort(&lines);
    return strings_join(&lines, "\n");
}

bool printed_is_shuffled(const char *want, const char *got)
{
    int64_t balance[256] = { 0 };
    for (; *want; want++)
        balance[(uint8_t)*want]++;
    for (; *got; got++)
        balance[(uint8_t)*got]--;
    for (size_t i = 0; i < ARRAY_SIZE(balance); i++)
        if (balance[i] != 0)
            return false;
    return true;
}

/* Whether every printf ends its line, so that work-items cannot mix within one. */
static bool prints_whole_lines(const char *source)
{
    AUTO_TOKENS t = { 0 };
    tokens_lex(source, &t);
    for (uint32_t i = 0; i + 1 < t.count; i++) {
        if (!token_is(&t, i, "printf") || !token_is(&t, i + 1, "("))
            continue;
        uint32_t last = i + 1;
        while (t.items[last + 1].kind == TOKEN_STRING)
            last++;
        AUTO_FREE char *format = token_text(&t, last);
        if (!str_ends(format, "\\n\""))
            return false;
    }
    return true;
}

/* Editors add and drop a file's last newline, so a written expectation takes the other's. */
static void take_ending(char **written, const char *other)
{
    if (str_ends(*written, "\n") && !str_ends(other, "\n")) {
        (*written)[strlen(*written) - 1] = '\0';
    } else if (**written && !str_ends(*written, "\n") && str_ends(other, "\n")) {
        AUTO_FREE char *cut = *written;
        *written = xasprintf("%s\n", cut);
    }
}

static bool printed_equal(const struct place *p, const char *want_text, const char *got_text)
{
    AUTO_FREE char *want = normalise_printed(want_text);
    AUTO_FREE char *got = normalise_printed(got_text);
    if (want_text == (const char *)place_expected(p))
        take_ending(&want, got);
    if (str_eq(want, got))
        return true;
    if (launch_items(&p->c->launches[p->launch]) == 1 || !printed_is_shuffled(want, got))
        return false;
    AUTO_FREE char *want_lines = sorted_lines(want);
    AUTO_FREE char *got_lines = sorted_lines(got);
    return str_eq(want_lines, got_lines) || !prints_whole_lines(p->c->source);
}

bool place_equal(const struct place *p, const uint8_t *want, const uint8_t *got)
{
    if (!p->arg)
        return printed_equal(p, (const char *)want, (const char *)got);
    const size_t count = data_components(&p->arg->out);
    for (size_t i = 0; i < count; i++)
        if (!component_equal(p->arg, i, want, got))
            return false;
    return true;
}

bool places_equal(const struct kernel_case *c, const struct execution *a, const struct execution *b)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *x = place_actual(&places[i], a), *y = place_actual(&places[i], b);
        if (!x || !y || !place_equal(&places[i], x, y))
            return false;
    }
    return true;
}
