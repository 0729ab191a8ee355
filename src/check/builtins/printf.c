/*
 * OpenCL's printf. The C library prints each lane. A lane that is not exact leaves the text
 * determined if both ends of its range print alike.
 */
#include <ctype.h>
#include <inttypes.h>

#include "base/str.h"
#include "check/builtins/list.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/pointers.h"
#include "check/engine/real.h"

#define KIND_PRINTF "printf"
#define FIELD_MAX 65536
/* What a device's buffer may take for a call, and for a lane, besides the text. */
#define CALL_BYTES 16
#define LANE_BYTES 8
/* No digit this far down is promised, nor which way a tie goes. */
#define DIGITS_SLACK 0x1p-60L

#define INTEGERS "diouxX"
#define REALS "aAeEfFgG"

/* % flags width .precision vN length letter */
struct specification {
    const char *start, *end;
    size_t n_flags, n_common; /* the characters of the flags; and of all that C has too */
    unsigned long width, precision, lanes;
    bool has_precision, is_vector;
    uint32_t size; /* in bits, by the length; 0 if there is none */
    char letter;
};

struct printer {
    const struct step *step;
    struct buf text;
    uint32_t cause;
};

static void leave_open(struct printer *p, uint32_t cause)
{
    p->cause = p->cause ? p->cause : cause;
}

static unsigned long read_number(const char **at)
{
    unsigned long number = 0;
    for (; isdigit((unsigned char)**at); ++*at)
        number = MIN(number * 10 + (unsigned long)(**at - '0'), FIELD_MAX + 1);
    return number;
}

static bool skip(const char **at, const char *text)
{
    const bool there = str_starts(*at, text);
    *at += there ? strlen(text) : 0;
    return there;
}

static struct specification read_specification(const char *start)
{
    struct specification c = { .start = start, .n_flags = strspn(start + 1, "-+ #0") };
    const char *at = start + 1 + c.n_flags;
    c.width = read_number(&at);
    c.has_precision = skip(&at, ".");
    c.precision = read_number(&at);
    c.n_common = (size_t)(at - start);
    c.is_vector = skip(&at, "v");
    c.lanes = c.is_vector ? read_number(&at) : 1;
    c.size = skip(&at, "hh")   ? 8
             : skip(&at, "hl") ? 32
             : skip(&at, "h")  ? 16
             : skip(&at, "l")  ? 64
                               : 0;
    c.letter = *at;
    c.end = at + (*at != '\0');
    return c;
}

static bool is_among(const struct specification *c, const char *letters)
{
    return c->letter && strchr(letters, c->letter);
}

static bool has_flag(const struct specification *c, char flag)
{
    return memchr(c->start + 1, flag, c->n_flags);
}

static bool is_defined(const struct specification *c)
{
    if (has_flag(c, '#') && !is_among(c, "oxX" REALS))
        return false;
    if (is_among(c, "csp"))
        return !c->size && !c->is_vector && !has_flag(c, '0') &&
               (!c->has_precision || c->letter == 's');
    if (c->is_vector)
        return is_among(c, INTEGERS REALS) && c->size && c->lanes > 1;
    return is_among(c, INTEGERS) ? c->size != 32 : is_among(c, REALS) && !c->size;
}

static bool fits(const struct specification *c, const struct operand *o)
{
    if (o->lanes != c->lanes || o->is_pointer != is_among(c, "sp") ||
        o->is_real != is_among(c, REALS))
        return false;
    if (c->is_vector)
        return o->width == c->size;
    return o->is_pointer || o->is_real || o->width == MAX(c->size, 32);
}

/* NULL unless it points into a string of the program. */
static const char *literal_at(struct printer *p, const struct lane *pointer)
{
    const struct item *item = p->step->item;
    if (!lane_is_pointer(pointer) ||
        (pointer->extra & OBJECT_MASK) >= item_run(item)->program->n_variables)
        return NULL;
    const struct object *o = pointer_object(item, pointer);
    if (o->space != SPACE_CONSTANT || pointer->bits >= o->size)
        return NULL;
    leave_open(p, lane_cause(pointer));
    const uint8_t *start = o->data + o->start + pointer->bits;
    return memchr(start, '\0', o->size - pointer->bits) ? (const char *)start : NULL;
}

/* With C's length in the place of ours. The caller frees it. */
static char *convert(const struct specification *c, const char *length, ...)
{
    AUTO_FREE char *format = xasprintf("%.*s%s%c", (int)c->n_common, c->start, length, c->letter);
    struct buf text = { 0 };
    va_list args;
    va_start(args, length);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
#pragma GCC diagnostic ignored "-Wmissing-format-attribute"
    buf_addv(&text, format, args);
#pragma GCC diagnostic pop
    va_end(args);
    return buf_take(&text);
}

static char *print_integer(struct printer *p, const struct specification *c, const struct lane *l,
                           uint32_t width)
{
    const uint32_t shown = c->letter == 'c' ? 8 : c->size ? c->size : width;
    const uint64_t bits = l->bits & width_mask(shown);
    if (~lane_known(l, width) & width_mask(shown))
        leave_open(p, lane_cause(l));
    if (c->letter != 'c')
        return convert(c, "j", is_among(c, "di") ? (uintmax_t)sign_extend(bits, shown) : bits);
    if (bits == 0)
        leave_open(p, BECAUSE(p->step->op, KIND_PRINTF, "prints a NUL, where a driver may stop"));
    return convert(c, "", (int)bits);
}

static bool prints_as(const struct specification *c, long double x, const char *text)
{
    AUTO_FREE char *other = convert(c, "L", x);
    return str_eq(other, text);
}

static char *print_real(struct printer *p, const struct specification *c, const struct lane *l,
                        uint32_t width)
{
    const struct op *op = p->step->op;
    const struct real x = real_read(p->step->item, op, l, width);
    char *text = convert(c, "", x.value);
    const long double lo = x.exact || x.lo != 0 ? x.lo : -0.0, hi = x.exact || x.hi != 0 ? x.hi : 0;
    if (x.class == REAL_ANY)
        leave_open(p, x.cause);
    else if (!isfinite(x.value) && (c->width > 0 || has_flag(c, '+') || has_flag(c, ' ')))
        leave_open(p, BECAUSE(op, KIND_PRINTF, "pads a NaN or an infinity, whose length is open"));
    else if (isfinite(x.value) && is_among(c, "aA"))
        leave_open(p, BECAUSE(op, KIND_PRINTF, "chooses its own first digit for %a"));
    else if (x.class == REAL_NUMBER &&
             !(prints_as(c, lo * (1 - copysignl(DIGITS_SLACK, lo)), text) &&
               prints_as(c, hi * (1 + copysignl(DIGITS_SLACK, hi)), text)))
        leave_open(p, x.cause ? x.cause
                              : BECAUSE(op, KIND_PRINTF, "may round the last digits either way"));
    return text;
}

/* NULL for a string that is no literal. */
static char *print_lane(struct printer *p, const struct specification *c, const struct lane *l,
                        uint32_t width)
{
    if (c->letter == 's') {
        const char *string = literal_at(p, l);
        return string ? convert(c, "", string) : NULL;
    }
    if (c->letter == 'p') {
        leave_open(p, BECAUSE(p->step->op, "address-dependent", "prints an address"));
        return xasprintf("0x%" PRIx64, l->bits);
    }
    return is_among(c, REALS) ? print_real(p, c, l, width) : print_integer(p, c, l, width);
}

/* What is wrong with it, or NULL. */
static const char *print_argument(struct printer *p, const struct specification *c, size_t index)
{
    const struct call *call = p->step->call;
    if (!is_defined(c))
        return "is not defined in OpenCL C";
    if (index >= call->n_args)
        return "has no argument";
    if (!fits(c, &call->args[index]))
        return "does not fit its argument";
    for (uint32_t i = 0; i < c->lanes; i++) {
        AUTO_FREE char *text =
            print_lane(p, c, step_arg(p->step, index) + i, call->args[index].width);
        if (!text)
            return "needs a string literal";
        buf_addf(&p->text, "%s%s", i ? "," : "", text);
    }
    return NULL;
}

static bool print_format(struct printer *p, const char *at)
{
    const struct step *s = p->step;
    for (size_t index = 1; *at;) {
        if (*at != '%' || at[1] == '%') {
            buf_addc(&p->text, *at);
            at += *at == '%' ? 2 : 1;
            continue;
        }
        const struct specification c = read_specification(at);
        if (MAX(c.width, c.precision) > FIELD_MAX)
            return unsupported(s->item, s->op, "a field of more than %d characters", FIELD_MAX);
        const char *fault = print_argument(p, &c, index++);
        if (fault)
            return fatal(s->item, s->op, KIND_BAD_ARGUMENT, "printf's %.*s %s", (int)(c.end - at),
                         at, fault);
        at = c.end;
    }
    return true;
}

static void printer_clear(struct printer *p)
{
    buf_free(&p->text);
}

static bool print(const struct step *s)
{
    struct run *run = item_run(s->item);
    AUTO(printer_clear) struct printer p = { .step = s };
    if (s->item->care & (CARE_EXPLORING | CARE_UNSURE))
        leave_open(&p, s->item->unsure);
    const char *format = literal_at(&p, step_arg(s, 0));
    if (!format)
        return fatal(s->item, s->op, KIND_BAD_ARGUMENT, "printf's format is no string literal");
    if (!print_format(&p, format))
        return false;

    run->printed_bytes += CALL_BYTES + p.text.length;
    for (size_t i = 1; i < s->call->n_args; i++)
        run->printed_bytes += LANE_BYTES * (s->call->args[i].lanes + UINT64_C(1));
    if (run->printed.length + p.text.length > ENGINE_MAX_PRINTED)
        leave_open(&p, BECAUSE(s->op, KIND_PRINTF, "prints more than can be compared"));
    else if (!item_explores(s->item))
        buf_add(&run->printed, buf_text(&p.text), p.text.length);
    run->printed_cause = run->printed_cause ? run->printed_cause : p.cause;
    *step_result(s) = lane_exact(0);
    return true;
}

static const struct builtin rows[] = {
    { "printf", .whole = print, .flags = BUILTIN_PRINTS | BUILTIN_NEEDS_SET },
};

BUILTIN_FAMILY(builtins_printf, rows);
