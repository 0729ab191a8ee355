#include "base/suggest.h"

#include <ctype.h>

enum { MAX_EDITS = 2 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Whether so many insertions, deletions, changes or swaps of neighbours turn `a` into `b`. */
static bool within(const char *a, const char *b, uint32_t edits)
{
    while (*a && same_letter(*a, *b))
        a++, b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= edits;
    if (edits == 0)
        return false;
    const bool swapped = same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
    return within(a + 1, b, edits - 1) || within(a, b + 1, edits - 1) ||
           within(a + 1, b + 1, edits - 1) || (swapped && within(a + 2, b + 2, edits - 1));
}

char *suggest(const char *word, const struct strings *known)
{
    /* Two edits turn any short word into any other. */
    const size_t letters = strlen(word + strspn(word, "-"));
    const size_t limit = MIN(MAX_EDITS, letters / 2);
    for (uint32_t edits = 0; edits <= limit; edits++)
        for (size_t i = 0; i < known->count; i++)
            if (within(word, known->items[i], edits))
                return xasprintf("; did you mean '%s'?", known->items[i]);
    return xstrdup("");
}
