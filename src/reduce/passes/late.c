/*
 * Where a loop goes wrong only in a later round, the values of its first round lose the failure. So
 * this offers those of its last, as literals and as new arguments.
 */
#include "reduce/passes/list.h"

/* So that even a name is replaced, for the statements that this may free. */
#define FREED_TOKENS 4

static void propose(const struct analysis *s, struct edits *out)
{
    const struct node *kernel = s->finishing && s->spot.in_argument ? edit_open_kernel(s) : NULL;
    if (!kernel)
        return;
    AUTO_FREE char *name = analysis_fresh_name(s, "value");
    uint8_t bytes[128];
    FOR_SUBTREE (n, kernel->body) {
        /* It may have been needed only for the values that have now been put in. */
        if (node_is_loop(n) && !n->in_macro)
            edits_unwrap_loop(s, out, n);
        if (!node_is_number_value(n) || n->kind == NODE_PAREN || node_is_loop(node_holder(n)) ||
            !analysis_last_value(s, n, bytes))
            continue;
        const uint32_t anchor = n->at != NO_TOKEN ? n->at : n->last;
        struct edit *e = edit_new(out, anchor, 0);
        edit_make_literal(e, n, bytes, 0);
        e->swept = FREED_TOKENS;
        e = edit_new(out, anchor, 1);
        edit_splice(e, n->first, n->last, "%s", name);
        edit_add_parameter(s, e, kernel, n->type, name, bytes);
        e->swept = FREED_TOKENS;
    }
}

const struct pass pass_late = { "late",       propose,           NEEDS_TREE,     .hazard = 0.6,
                                .density = 2, .max_tokens = 300, .insists = true };
