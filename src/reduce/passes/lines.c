/* Deletes a line, or a run of lines that ends at the outermost level, such as a function. */
#include "reduce/passes/list.h"

static void propose(const struct analysis *s, struct edits *out)
{
    const struct tokens *t = s->tokens;
    for (uint32_t first = 0, end; first < t->count; first = end) {
        end = tokens_line_end(t, first);
        /* A line that opens a bracket takes all up to the line that closes it. */
        uint32_t balanced = token_is(t, end, "{") ? tokens_line_end(t, end) : end;
        for (uint32_t i = first; i < balanced; i++)
            if (t->items[i].partner != NO_TOKEN && t->items[i].partner >= balanced)
                balanced = tokens_line_end(t, t->items[i].partner);
        bool closes = false;
        for (uint32_t i = first; i < end; i++)
            closes |= t->items[i].partner < first;
        if (!closes)
            edit_delete(edit_new(out, first, 0), first, balanced - 1);
    }
}

const struct pass pass_lines = { "lines", propose, NEEDS_NO_TREE, .hazard = 0.05, .density = 2 };
