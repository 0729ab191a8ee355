/*
 * Loading starts no compiler, so this reads the declaration's words, and looks through the plain
 * forms of typedef and #define.
 */
#include "case/parameters.h"

#include "case/directive.h"
#include "case/formats/reader.h"
#include "case/limits.h"
#include "case/source.h"

#define ALIAS_DEPTH_MAX 4
#define ALIAS_LOOKUPS_MAX 256

struct declaration {
    const char *mask;
    uint32_t *lookups;
    bool is_pointer, is_local, is_unsigned, is_image, is_sampler, typed;
    struct value_type type;
};

static void read_words(struct declaration *d, const char *text, uint32_t depth);

/* What `name` stands for, or NULL. The caller frees it. */
static char *find_alias(const char *mask, const char *name)
{
    for (const char *line = mask; *line;) {
        const struct directive d = directive_at(line);
        if (directive_is(&d, "define", name))
            return xmemdup(d.operand + strlen(name), (size_t)(d.next - d.operand) - strlen(name));
        const char *first = line + strspn(line, " \t");
        if (str_starts(first, "typedef")) {
            AUTO_FREE char *text = xmemdup(first, strcspn(first, ";{\n"));
            const char *use = source_find_word(text, name);
            if (use && !use[strlen(name) + strspn(use + strlen(name), BLANKS)])
                return xmemdup(text, (size_t)(use - text));
        }
        line = d.next;
    }
    return NULL;
}

static void read_word(struct declaration *d, const char *word, uint32_t depth)
{
    static const char qualifiers[] = "global __global constant __constant private __private const "
                                     "volatile restrict __restrict typedef signed struct";
    if (str_has_word("local __local", word)) {
        d->is_local = true;
    } else if (str_eq(word, "unsigned")) {
        d->is_unsigned = true;
    } else if (str_eq(word, "sampler_t")) {
        d->is_sampler = true;
    } else if (str_starts(word, "image") && str_ends(word, "_t")) {
        d->is_image = true;
    } else if (d->typed || str_has_word(qualifiers, word)) {
        return;
    } else if (value_type_parse(word, &d->type) == 0) {
        d->typed = true;
    } else if (depth < ALIAS_DEPTH_MAX && ++*d->lookups <= ALIAS_LOOKUPS_MAX) {
        AUTO_FREE char *meaning = find_alias(d->mask, word);
        if (meaning)
            read_words(d, meaning, depth + 1);
    }
}

static void read_words(struct declaration *d, const char *text, uint32_t depth)
{
    AUTO_WORDS w = { 0 };
    words_split(text, BLANKS "*[]()", &w);
    d->is_pointer |= strpbrk(text, "*[") != NULL;
    while (words_peek(&w))
        read_word(d, words_next(&w), depth);
}

static struct parameter read_parameter(struct declaration d, const char *text)
{
    d.type = (struct value_type){ SCALAR_INT, 1 };
    read_words(&d, text, 0);
    struct parameter p = { ARG_VALUE, d.typed || d.is_unsigned, d.type };
    if (d.is_unsigned)
        p.type.scalar = scalar_unsigned(p.type.scalar);
    if (d.is_pointer)
        p.kind = d.is_local ? ARG_LOCAL : ARG_BUFFER;
    else if (d.is_image || d.is_sampler)
        p.kind = d.is_image ? ARG_IMAGE : ARG_SAMPLER;
    return p;
}

/* A definition has `void` or an attribute before its name; a call has neither. */
static const char *find_list(const char *mask, const char *kernel)
{
    for (const char *at = mask; (at = source_find_word(at, kernel));) {
        const char *before = at;
        while (before > mask && strchr(BLANKS, before[-1]))
            before--;
        at += strlen(kernel);
        at += strspn(at, BLANKS);
        if (*at == '(' && before - mask >= 4 &&
            (str_starts(before - 4, "void") || str_starts(before - 2, "))")))
            return at + 1;
    }
    return NULL;
}

static const char *parameter_end(const char *at)
{
    for (size_t depth = 0; *at && (depth > 0 || (*at != ',' && *at != ')')); at++)
        depth = depth + (*at == '(') - (*at == ')');
    return at;
}

int parameters_find(const char *source, const char *kernel, struct parameters *ret)
{
    AUTO_FREE char *mask = source_mask(source);
    const char *at = find_list(mask, kernel);
    if (!at)
        return -ENOENT;
    uint32_t lookups = 0;
    const struct declaration blank = { .mask = mask, .lookups = &lookups };
    *ret = (struct parameters){ 0 };
    for (bool more = true; more && ret->count < CASE_ARGS_MAX;) {
        const char *end = parameter_end(at);
        AUTO_FREE char *owned = xmemdup(at, (size_t)(end - at));
        const char *text = str_trim(owned);
        if (*text && !str_eq(text, "void"))
            *PUSH(ret->items, ret->count) = read_parameter(blank, text);
        more = *end == ',';
        at = end + more;
    }
    return 0;
}

void parameters_free(struct parameters *p)
{
    free(p->items);
    *p = (struct parameters){ 0 };
}
