/* Deletes a pair of brackets, what is between them, or both. */
#include "reduce/passes/list.h"

static void propose(const struct analysis *s, struct edits *out)
{
    const struct tokens *t = s->tokens;
    for (uint32_t open = 0; open < t->count; open++) {
        const uint32_t close = t->items[open].partner;
        if (close == NO_TOKEN || close < open)
            continue;
        edit_delete(edit_new(out, open, 0), open + 1, close - 1);
        edit_delete(edit_new(out, open, 1), open, close);
        if (token_in(t, open, "( ["))
            edit_splice(edit_new(out, open, 2), open + 1, MAX(close - 1, open + 1), "0");

        /* With the name or the keyword before it, and its condition. */
        uint32_t head = open;
        if (token_is(t, open, "{") && token_is(t, open - 1, ")"))
            head = t->items[open - 1].partner;
        if (head != NO_TOKEN && head > 0 && t->items[head - 1].kind == TOKEN_WORD)
            head--;
        struct edit *e = edit_new(out, open, 3);
        edit_delete(e, MIN(head, open), open);
        edit_delete(e, close, close);
    }
}

const struct pass pass_brackets = { "brackets", propose, NEEDS_NO_TREE, .hazard = 0.7,
                                    .density = 2 };
