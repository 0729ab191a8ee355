/* No condition is evaluated: its answer may differ from driver to driver. */
#include "case/directive.h"

#include "case/source.h"

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t\f\v");
}

struct directive directive_at(const char *line)
{
    struct directive d = { .operand = line };
    const char *end = strchrnul(line, '\n');
    while (*end && end > line && end[-1] == '\\')
        end = strchrnul(end + 1, '\n');
    d.next = end + (*end == '\n');

    const char *first = skip_blanks(line);
    if (*first != '#')
        return d;
    const char *name = skip_blanks(first + 1);
    const size_t length = source_word_length(name);
    d.hash = first;
    memcpy(d.name, name, MIN(length, sizeof d.name - 1));
    d.operand = skip_blanks(name + length);
    return d;
}

int directive_nesting(const struct directive *d)
{
    return str_starts(d->name, "if") - str_eq(d->name, "endif");
}

bool directive_is(const struct directive *d, const char *name, const char *word)
{
    return str_eq(d->name, name) && str_starts(d->operand, word) &&
           source_word_length(d->operand) == strlen(word);
}

static const char *skip_blank_lines(const char *at)
{
    return at + strspn(at, " \t\f\v\n");
}

/* "#ifndef" MACRO | "#if" "!" "defined" [ "(" ] MACRO [ ")" ] */
static char *negated_macro(const struct directive *d)
{
    const char *at = d->operand;
    if (str_eq(d->name, "if") && *at == '!' && str_starts(skip_blanks(at + 1), "defined")) {
        at = skip_blanks(at + 1) + strlen("defined");
        at += strspn(at, " \t(");
    } else if (!str_eq(d->name, "ifndef")) {
        return NULL;
    }
    const size_t length = source_word_length(at);
    const char after = at[length + strspn(at + length, " \t)")];
    return length > 0 && after == '\n' ? xmemdup(at, length) : NULL;
}

char *directive_find_guard(const char *mask)
{
    struct directive d = directive_at(skip_blank_lines(mask));
    AUTO_FREE char *macro = negated_macro(&d);
    d = directive_at(skip_blank_lines(d.next));
    if (!macro || !directive_is(&d, "define", macro))
        return NULL;
    int depth = 1;
    while (depth > 0 && *d.next) {
        d = directive_at(d.next);
        if (depth == 1 && str_starts(d.name, "el"))
            return NULL;
        depth += directive_nesting(&d);
    }
    return depth == 0 && !*skip_blank_lines(d.next) ? MOVE(macro) : NULL;
}
