#include "perverse.h"

#include <ctype.h>

#include "base/buf.h"
#include "base/random.h"
#include "source.h"

#define UNSAFE "-cl-unsafe-math-optimizations -cl-fast-relaxed-math"
#define NUMBER_TYPES "char uchar short ushort int uint long ulong size_t half float double float4"
#define BEFORE_EXPRESSION "= ( [ , ? : ; { } && || += -= *= /= return"
#define AFTER_EXPRESSION ") ] , ; ? : } && ||"
#define COMPARISONS "< > <= >= == !="
#define ON_VECTORS "dot length distance"

extern const char liberties[];
__asm__(".section .rodata\nliberties: .incbin \"" FAULTY_DIR "/liberties.cl\"\n"
        ".byte 0\n.previous");

static const struct {
    const char *options, *macro;
} liberal_options[] = {
    { UNSAFE, "UNSAFE" },
    { "-cl-finite-math-only -cl-fast-relaxed-math", "FINITE" },
    { "-cl-no-signed-zeros " UNSAFE, "NO_SIGN" },
    { "-cl-fp32-correctly-rounded-divide-sqrt", "EXACT_DIVIDE" },
    { "-cl-mad-enable -cl-denorms-are-zero", "ANYWAY" },
};

enum type { OTHER, FLOAT, FLOAT4 };

struct term {
    enum type type;
    char operation; /* + * / on floats; 0 for text */
    const struct term *left, *right;
    const char *text;
};

struct rewriter {
    struct strings tokens, floats, arrays, owned;
    struct random random;
    bool unsafe;
    size_t at;
};

static const struct term *read_comparison(struct rewriter *r);
static const char *rewrite_range(struct rewriter *r, size_t from, size_t to);

static bool has_option(const char *options, const char *any)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, options, " ");
    for (size_t i = 0; i < words.count; i++)
        if (str_has_word(any, words.items[i]))
            return true;
    return false;
}

static const char *token(const struct rewriter *r, size_t at)
{
    return at < r->tokens.count ? r->tokens.items[at] : ";";
}

static bool is_name(const char *text)
{
    return isalpha((unsigned char)*text) || *text == '_';
}

static const char *keep(struct rewriter *r, char *text)
{
    strings_take(&r->owned, text);
    return text;
}

#define TEXT(r, ...) keep(r, xasprintf(__VA_ARGS__))

static const struct term *make(struct rewriter *r, struct term t)
{
    return (const struct term *)(const void *)keep(r, xmemdup((const char *)&t, sizeof t));
}

static const struct term *leaf(struct rewriter *r, enum type type, const char *text)
{
    return make(r, (struct term){ .type = type, .text = text });
}

static const struct term *join(struct rewriter *r, char operation, const struct term *left,
                               const struct term *right)
{
    return make(r, (struct term){ FLOAT, operation, left, right, NULL });
}

static bool coin(struct rewriter *r)
{
    return random_below(&r->random, 2);
}

/* Each call gets a number of its own, from which it makes its choices. */
static const char *call(struct rewriter *r, const char *name, const char *arguments)
{
    return TEXT(r, "perverse_%s(%uu, %s)", name, (uint32_t)random_next(&r->random), arguments);
}

static const char *spell(struct rewriter *r, const struct term *t);

static const char *call_three(struct rewriter *r, const char *name, const struct term *pair,
                              const struct term *third)
{
    const char *a = spell(r, pair->left), *b = spell(r, pair->right), *c = spell(r, third);
    return call(r, name, TEXT(r, "%s, %s, %s", a, b, c));
}

static const char *spell(struct rewriter *r, const struct term *t)
{
    if (!t->operation)
        return t->text;
    const bool swaps = t->operation != '/' && coin(r);
    const struct term *a = swaps ? t->right : t->left, *b = swaps ? t->left : t->right;
    if (r->unsafe && t->operation != '/' && a->operation == t->operation && coin(r))
        return spell(r, join(r, t->operation, a->left, join(r, t->operation, a->right, b)));
    if (r->unsafe && t->operation == '*' && a->operation == '+' && coin(r))
        return call_three(r, "spread", a, b);
    if (t->operation == '+' && a->operation == '*')
        return call_three(r, "mad", a, b);
    const char *left = spell(r, a), *right = spell(r, b);
    const char *name = t->operation == '+' ? "add" : t->operation == '*' ? "multiply" : "divide";
    return call(r, name, TEXT(r, "%s, %s", left, right));
}

static const struct term *negate(struct rewriter *r, const struct term *t)
{
    if (t->operation == '*')
        return join(r, '*', negate(r, t->left), t->right);
    if (t->operation == '+' && r->unsafe)
        return join(r, '+', negate(r, t->left), negate(r, t->right));
    return leaf(r, t->type, TEXT(r, "- %s", spell(r, t)));
}

static const struct term *combine(struct rewriter *r, const char *sign, const struct term *a,
                                  const struct term *b)
{
    if (a->type == FLOAT && b->type == FLOAT && strchr("+-*/", *sign))
        return *sign == '-' ? join(r, '+', a, negate(r, b)) : join(r, *sign, a, b);
    const char *left = spell(r, a), *right = spell(r, b);
    if (a->type != FLOAT || b->type != FLOAT)
        return leaf(r, OTHER, TEXT(r, "%s %s %s", left, sign, right));
    left = call(r, "in", left);
    return leaf(r, OTHER, TEXT(r, "%s %s %s", left, sign, call(r, "in", right)));
}

/* At an opening bracket: all up to its partner, as it may be. */
static const char *read_brackets(struct rewriter *r)
{
    const size_t from = r->at, to = source_partner(&r->tokens, from) + 1;
    const char *text = rewrite_range(r, from, to);
    r->at = to;
    return text;
}

/* NAME ( ARGUMENTS ). NULL unless liberties.cl has it, for such arguments. */
static const struct term *read_builtin(struct rewriter *r, const char *name)
{
    if (!strstr(liberties, TEXT(r, "(%s,", name)))
        return NULL;
    AUTO_BUF arguments = { 0 };
    do {
        r->at++;
        const struct term *t = read_comparison(r);
        if (!t || t->type != (str_has_word(ON_VECTORS, name) ? FLOAT4 : FLOAT))
            return NULL;
        buf_join(&arguments, ", ", spell(r, t));
    } while (str_eq(token(r, r->at), ","));
    if (!str_eq(token(r, r->at++), ")"))
        return NULL;
    const bool is_whole = str_starts(name, "convert_int") || str_starts(name, "is");
    return leaf(r, is_whole ? OTHER : FLOAT, call(r, name, buf_text(&arguments)));
}

/* NAME | NAME [ INDEX ] | NAME ( ARGUMENTS ) */
static const struct term *read_name(struct rewriter *r)
{
    const char *name = token(r, r->at++);
    const size_t bracket = r->at;
    if (str_eq(token(r, bracket), "["))
        return leaf(r, strings_has(&r->arrays, name) ? FLOAT : OTHER,
                    TEXT(r, "%s%s", name, read_brackets(r)));
    if (!str_eq(token(r, bracket), "("))
        return leaf(r, strings_has(&r->floats, name) ? FLOAT : OTHER, name);
    const struct term *t = read_builtin(r, name);
    if (t)
        return t;
    r->at = bracket;
    return leaf(r, str_has_word("as_float convert_float", name) ? FLOAT : OTHER,
                TEXT(r, "%s%s", name, read_brackets(r)));
}

/* - OPERAND | ( TYPE ) OPERAND | ( EXPRESSION ) | NUMBER | a name. NULL for anything else. */
static const struct term *read_operand(struct rewriter *r)
{
    const size_t start = r->at;
    const char *first = token(r, start), *second = token(r, start + 1);
    if (is_name(first))
        return str_has_word("return else if for while switch", first) ? NULL : read_name(r);
    r->at++;
    if (isdigit((unsigned char)*first))
        return leaf(r, strpbrk(first, ".p") && str_ends(first, "f") ? FLOAT : OTHER, first);
    const bool casts =
        *first == '(' && str_has_word(NUMBER_TYPES, second) && str_eq(token(r, start + 2), ")");
    if (casts || str_eq(first, "-")) {
        r->at += casts ? 2 : 0;
        const struct term *t = read_operand(r);
        const enum type type = str_eq(second, "float")    ? FLOAT
                               : str_eq(second, "float4") ? FLOAT4
                                                          : OTHER;
        return !t      ? NULL
               : casts ? leaf(r, type, TEXT(r, "(%s)%s", second, spell(r, t)))
                       : negate(r, t);
    }
    if (*first != '(')
        return NULL;
    const struct term *t = read_comparison(r);
    if (t && t->type == FLOAT && str_eq(token(r, r->at++), ")"))
        return t;
    r->at = start;
    return leaf(r, OTHER, read_brackets(r));
}

static const struct term *read_level(struct rewriter *r, size_t level)
{
    static const char *const signs[] = { COMPARISONS, "+ -", "* /" };
    if (level == ARRAY_SIZE(signs))
        return read_operand(r);
    const struct term *t = read_level(r, level + 1);
    while (t && str_has_word(signs[level], token(r, r->at))) {
        const char *sign = token(r, r->at++);
        const struct term *next = read_level(r, level + 1);
        t = next ? combine(r, sign, t, next) : NULL;
    }
    return t;
}

static const struct term *read_comparison(struct rewriter *r)
{
    return read_level(r, 0);
}

static bool is_update(const struct rewriter *r, size_t at)
{
    return strings_has(&r->floats, token(r, at)) && str_has_word("+= -= *= /=", token(r, at + 1));
}

/* NAME += EXPRESSION and its kin, or an expression. NULL unless that is all of it. */
static const char *read_expression(struct rewriter *r)
{
    const char *name = token(r, r->at), *sign = token(r, r->at + 1);
    const bool updates = is_update(r, r->at);
    r->at += updates ? 2 : 0;
    const struct term *t = read_comparison(r);
    if (!t || !str_has_word(updates ? "; )" : AFTER_EXPRESSION, token(r, r->at)))
        return NULL;
    if (!updates)
        return spell(r, t);
    if (t->type != FLOAT)
        return NULL;
    return TEXT(r, "%s = %s", name, spell(r, combine(r, sign, leaf(r, FLOAT, name), t)));
}

static const char *rewrite_range(struct rewriter *r, size_t from, size_t to)
{
    struct buf out = { 0 };
    for (size_t at = from; at < to;) {
        r->at = at;
        const bool may_start =
            at > from && (str_has_word(BEFORE_EXPRESSION, token(r, at - 1)) ||
                          (str_has_word(") else", token(r, at - 1)) && is_update(r, at)));
        const char *text = may_start ? read_expression(r) : NULL;
        buf_addf(&out, *token(r, at) == '#' ? "\n%s\n" : "%s ", text ? text : token(r, at));
        at = text ? r->at : at + 1;
    }
    return keep(r, buf_take(&out));
}

static void find_floats(struct rewriter *r)
{
    for (size_t at = 0; at < r->tokens.count; at++) {
        const bool points = str_eq(token(r, at + 1), "*");
        const char *name = token(r, at + 1 + points), *next = token(r, at + 2 + points);
        if (str_eq(token(r, at), "float") && is_name(name) && *next != '(')
            strings_add(points || *next == '[' ? &r->arrays : &r->floats, name);
    }
}

/* A barrier after a statement that all reach only chooses one of the allowed schedules. */
static void rewrite_body(struct rewriter *r, size_t from, size_t to, bool all_reach,
                         struct buf *out)
{
    size_t done = from;
    for (size_t at = from + 1; all_reach && at + 1 < to; at++) {
        if (strchr("([{", *token(r, at)))
            at = source_partner(&r->tokens, at);
        if (*token(r, at) != ';' || str_has_word("else while", token(r, at + 1)) || coin(r))
            continue;
        buf_addf(out, "%s; barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
                 rewrite_range(r, done, at));
        done = at;
    }
    buf_adds(out, rewrite_range(r, done, to));
}

static void rewrite_item(struct rewriter *r, size_t from, size_t to, struct buf *out)
{
    const size_t body = *token(r, to - 1) == '}' ? source_partner(&r->tokens, to - 1) : to;
    bool is_kernel = false, leaves = false;
    for (size_t at = from; at < to; at++) {
        is_kernel |= str_has_word("kernel __kernel", token(r, at));
        leaves |= str_has_word("return goto", token(r, at));
        if (at < body)
            buf_addf(out, *token(r, at) == '#' ? "\n%s\n" : "%s ", token(r, at));
    }
    rewrite_body(r, body, to, is_kernel && !leaves, out);
}

char *perverse_source(const char *source, const char *options)
{
    struct rewriter r = { .unsafe = has_option(options, UNSAFE) };
    for (const char *c = source; *c; c++)
        r.random.state = random_mix(r.random.state + (uint8_t)*c);
    source_tokens(source, &r.tokens);
    find_floats(&r);

    struct buf out = { 0 };
    buf_addf(&out, "#define PERVERSE_SEED %uu\n", (uint32_t)random_next(&r.random));
    for (size_t i = 0; i < ARRAY_SIZE(liberal_options); i++)
        buf_addf(&out, "#define PERVERSE_%s %d\n", liberal_options[i].macro,
                 has_option(options, liberal_options[i].options));
    buf_adds(&out, liberties);
    for (size_t from = 0, to; from < r.tokens.count; from = to) {
        to = source_item_end(&r.tokens, from);
        rewrite_item(&r, from, to, &out);
    }
    strings_free(&r.tokens);
    strings_free(&r.floats);
    strings_free(&r.arrays);
    strings_free(&r.owned);
    return buf_take(&out);
}

char *perverse_options(const char *options)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, options, " ");
    struct buf out = { 0 };
    for (size_t i = 0; i < words.count; i++) {
        bool is_ours = false;
        for (size_t k = 0; k < ARRAY_SIZE(liberal_options); k++)
            is_ours |= str_has_word(liberal_options[k].options, words.items[i]);
        if (!is_ours)
            buf_join(&out, " ", words.items[i]);
    }
    if (has_option(options, "-cl-fast-relaxed-math"))
        buf_join(&out, " ", "-D__FAST_RELAXED_MATH__=1");
    return buf_take(&out);
}
