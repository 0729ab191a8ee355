/*
 * Replaces a statement by a variable that holds one of its operands. A compiler that fails on an
 * expression needs it computed, and skips one that stands alone.
 */
#include "reduce/passes/list.h"

static void propose(const struct analysis *s, struct edits *out)
{
    if (s->spot.in_argument)
        return;
    AUTO_FREE char *name = analysis_fresh_name(s, "kept");
    FOR_NODES (n, s->tree) {
        const struct node *statement = node_statement(n);
        if (!statement || statement->in_macro || !node_is_number_value(n) || !n->child ||
            n->kind == NODE_PAREN || n->last == statement->last)
            continue;
        struct edit *e = edit_new(out, n->last, n->kind);
        edit_splice(e, statement->first, n->first - 1, "%s %s =", n->type->spelling, name);
        edit_splice(e, n->last + 1, statement->last, ";");
        e->risk = n->kind == NODE_CALL && !str_starts(n->name, "get_") ? 1 : 3;
    }
}

const struct pass pass_isolate = { "isolate",     propose,      NEEDS_TREE,
                                   .hazard = 0.8, .density = 1, .max_tokens = 300 };
