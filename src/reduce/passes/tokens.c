/* Deletes a few tokens in a row. */
#include "reduce/passes/list.h"

#define RUN_MAX 4

static void propose(const struct analysis *s, struct edits *out)
{
    const struct tokens *t = s->tokens;
    for (uint32_t first = 0; first < t->count; first++)
        for (uint32_t last = first;
             last < MIN(first + RUN_MAX, t->count) && t->items[last].partner == NO_TOKEN; last++)
            edit_delete(edit_new(out, first, last - first), first, last);
}

const struct pass pass_tokens = { "tokens", propose, NEEDS_NO_TREE, .hazard = 1.2,
                                  .max_tokens = 400 };
