#include "base/diff.h"

#include "base/buf.h"
#include "base/str.h"

/* How far to look for the line where the two meet again. */
#define LOOKAHEAD 64

static void split_lines(const char *text, struct strings *lines)
{
    *lines = (struct strings){ xcalloc(1, sizeof(char *)), 0 };
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        strings_take(lines, xmemdup(text, length));
    }
}

/* The fewest lines to skip on both sides until they are equal again, or both at their ends. */
static void resynchronise(const struct strings *a, size_t i, const struct strings *b, size_t k,
                          size_t *ret_removed, size_t *ret_added)
{
    *ret_removed = a->count - i;
    *ret_added = b->count - k;
    for (size_t total = 0; total < LOOKAHEAD; total++) {
        for (size_t removed = 0; removed <= total; removed++) {
            const size_t x = i + removed, y = k + total - removed;
            if (x < a->count && y < b->count && str_eq(a->items[x], b->items[y])) {
                *ret_removed = removed;
                *ret_added = total - removed;
                return;
            }
        }
    }
}

char *diff_unified(const char *before, const char *after, const char *before_name,
                   const char *after_name)
{
    AUTO_STRINGS a = { 0 };
    AUTO_STRINGS b = { 0 };
    split_lines(before, &a);
    split_lines(after, &b);
    struct buf out = { 0 };
    buf_addf(&out, "--- %s\n+++ %s\n@@ -%d,%zu +%d,%zu @@\n", before_name, after_name, a.count > 0,
             a.count, b.count > 0, b.count);
    for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
        size_t removed, added;
        resynchronise(&a, i, &b, k, &removed, &added);
        for (; removed > 0; removed--)
            buf_addf(&out, "-%s\n", a.items[i++]);
        for (; added > 0; added--)
            buf_addf(&out, "+%s\n", b.items[k++]);
        if (i < a.count && k < b.count) {
            buf_addf(&out, " %s\n", a.items[i++]);
            k++;
        }
    }
    return buf_take(&out);
}
