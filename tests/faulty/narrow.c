/* Products are found by their tokens; the real compiler then tells which of them have 64 bits. */
#include "narrow.h"

#include <ctype.h>

#include "source.h"

#define SMALLEST_FACTOR 256
#define TYPE_WORDS "char uchar short ushort int uint long ulong unsigned signed ( )"
#define LOOSER_THAN_PRODUCT                                                                       \
    "+ - << >> < > <= >= == != & ^ | && || ? : , ; = += -= *= /= %= &= |= ^= <<= >>= { } return " \
    "else do case"

static const char prelude[] =
    "#define FAULTY_IS(e, type) __builtin_types_compatible_p(__typeof__(e), type)\n"
    "#define FAULTY_WIDE(e) (FAULTY_IS(e, ulong) || FAULTY_IS(e, long))\n"
    "#define FAULTY_NARROW(e) __builtin_choose_expr(FAULTY_WIDE(e), "
    "(__typeof__(e))(uint)__builtin_choose_expr(FAULTY_WIDE(e), (e), 0), (e))\n";

struct function {
    struct strings *tokens;
    size_t start, end;
};

static bool is(const struct function *f, size_t at, const char *words)
{
    return at >= f->start && at < f->end && str_has_word(words, f->tokens->items[at]);
}

/* Whether the tokens are a number of at least `least`, with any casts and parentheses. */
static bool is_constant(const struct function *f, size_t from, size_t to, uint64_t least)
{
    bool found = false;
    for (size_t i = from; i < to; i++) {
        if (isdigit((unsigned char)f->tokens->items[i][0]))
            found |= strtoull(f->tokens->items[i], NULL, 0) >= least;
        else if (!is(f, i, TYPE_WORDS) && !(i == from && is(f, i, "-")))
            return false;
    }
    return found;
}

/* Where the operands that end before `at` start. */
static size_t left_end(const struct function *f, size_t at)
{
    while (at > f->start && !is(f, at - 1, LOOSER_THAN_PRODUCT " ( [") &&
           f->tokens->items[at - 1][0] != '#') {
        const size_t opener = source_partner(f->tokens, at - 1);
        if (is(f, opener - 1, "if for while"))
            break;
        at = opener;
    }
    return at;
}

/* Where the one operand that starts at `at` ends. */
static size_t right_end(const struct function *f, size_t at)
{
    while (is(f, at, "+ - * & ~ ! ++ --"))
        at++;
    while (at < f->end && !is(f, at, LOOSER_THAN_PRODUCT " * / % ) ]"))
        at = source_partner(f->tokens, at) + 1;
    return at;
}

static void list_global_pointers(const struct function *f, struct strings *names)
{
    for (size_t i = f->start; i < f->end; i++) {
        if (!is(f, i, "global __global"))
            continue;
        size_t last = i;
        while (last + 1 < f->end && !is(f, last + 1, ", ) ; = ["))
            last++;
        strings_add(names, f->tokens->items[last]);
    }
}

/* p[...] = 1 or *p = 1, for a global pointer p. */
static bool stores_constant(const struct function *f)
{
    AUTO_STRINGS pointers = { 0 };
    list_global_pointers(f, &pointers);
    for (size_t i = f->start; i < f->end; i++) {
        if (!is(f, i, "="))
            continue;
        const size_t end = right_end(f, i + 1);
        if (!is_constant(f, i + 1, end, 0) || !is(f, end, "; , )"))
            continue;
        const size_t start = left_end(f, i);
        size_t name = start;
        while (is(f, name, "( *"))
            name++;
        const bool through = name > start || is(f, name + 1, "[ ->");
        if (through && strings_has(&pointers, f->tokens->items[name]))
            return true;
    }
    return false;
}

static void surround(const char *before, char **token, const char *after)
{
    AUTO_FREE char *old = *token;
    *token = xasprintf("%s%s%s", before, old, after);
}

/* From right to left, leaving alone the products inside one that is narrowed. */
static void narrow_function(const struct function *f)
{
    AUTO_FREE size_t *ends = xcalloc(f->end, sizeof *ends);
    for (size_t i = f->end; i-- > f->start;) {
        if (!is(f, i, "*"))
            continue;
        const size_t start = left_end(f, i), end = right_end(f, i + 1);
        if (start == i || end == i + 1 ||
            is_constant(f, start, i, SMALLEST_FACTOR) ==
                is_constant(f, i + 1, end, SMALLEST_FACTOR))
            continue;
        ends[start] = end;
        i = start;
    }
    for (size_t i = f->start; i < f->end; i++) {
        if (ends[i] == 0)
            continue;
        surround("FAULTY_NARROW((", &f->tokens->items[i], "");
        surround("", &f->tokens->items[ends[i] - 1], "))");
    }
}

char *narrow_products(const char *source)
{
    AUTO_STRINGS tokens = { 0 };
    source_tokens(source, &tokens);
    for (struct function f = { &tokens, 0, 0 }; f.start < tokens.count; f.start = f.end) {
        f.end = source_item_end(&tokens, f.start);
        if (stores_constant(&f))
            narrow_function(&f);
    }
    AUTO_FREE char *text = source_join(&tokens);
    return xasprintf("%s%s", prelude, text);
}
