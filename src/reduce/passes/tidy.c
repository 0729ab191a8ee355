/* Removes what changes nothing for a compiler: spare parentheses, casts, braces, labels and `;`. */
#include "reduce/passes/list.h"

static bool same_number(const struct type *a, const struct type *b)
{
    return a->kind == TYPE_NUMBER && b->kind == TYPE_NUMBER &&
           a->number.scalar == b->number.scalar && a->number.width == b->number.width;
}

static bool is_idle_cast(const struct node *n)
{
    return n->kind == NODE_CAST && n->child && same_number(n->type, n->child->type);
}

static const struct node *core_of(const struct node *n)
{
    while ((n->kind == NODE_PAREN && n->child) || is_idle_cast(n))
        n = n->child;
    return n;
}

/* Readers and compilers' warnings want these, whatever the precedence. */
static bool parentheses_help(const struct node *outer, const struct node *core)
{
    return core->kind == NODE_ASSIGN && outer->parent->condition == outer;
}

/* One edit for a whole nest of them, since each level's need depends on the others. */
static void tidy_expression(const struct node *n, struct edits *out)
{
    const struct node *core = core_of(n);
    if (core == n || core_of(n->parent) == core || core->in_macro || parentheses_help(n, core))
        return;
    struct edit *e = edit_new(out, n->first, 0);
    if (node_precedence(core) >= node_slot_precedence(n)) {
        edit_keep(e, n, core);
    } else if (core->parent->kind == NODE_PAREN) {
        edit_keep(e, n, core->parent);
    }
}

static bool has_dangling_if(const struct node *statement)
{
    for (const struct node *n = statement; n; n = n->otherwise ? n->otherwise : n->body)
        if (n->kind == NODE_IF && !n->otherwise)
            return true;
    return false;
}

static bool braces_are_spare(const struct node *block)
{
    const struct node *parent = block->parent, *only = block->child;
    if (parent->kind == NODE_FUNCTION || parent->kind == NODE_SWITCH || node_is_expression(parent))
        return false;
    FOR_CHILDREN (c, block)
        if (c->kind == NODE_DECLARATION)
            return false;
    if (parent->kind == NODE_BLOCK)
        return true;
    for (const struct node *n = block; n->parent->kind != NODE_BLOCK && n->parent->parent;
         n = n->parent)
        if (n->parent->otherwise && n->parent->body == n && only && has_dangling_if(only))
            return false;
    return only && !only->next;
}

/* It also takes up the end of a body's one statement, so that no other edit deletes that. */
static void unbrace(const struct analysis *s, struct edit *e, const struct node *block)
{
    const bool body = block->parent->kind != NODE_BLOCK;
    AUTO_FREE char *end = body ? token_text(s->tokens, block->last - 1) : xstrdup("");
    edit_delete(e, block->first, block->first);
    edit_splice(e, block->last - body, block->last, "%s", end);
}

static bool takes_address_and_back(const struct node *n)
{
    return str_eq(n->op, "*") && n->kind == NODE_UNARY && node_bare(n->child)->kind == NODE_UNARY &&
           str_eq(node_bare(n->child)->op, "&");
}

/* Between the declarations of a file they have no node. */
static void drop_stray_semicolons(const struct analysis *s, struct edits *out)
{
    const struct node *next = s->tree->nodes->child;
    for (uint32_t i = 0; i < s->tokens->count; i++) {
        while (next && next->last < i)
            next = next->next;
        if ((!next || i < next->first) && token_is(s->tokens, i, ";") &&
            !s->tokens->items[i].directive && !analysis_is_pinned(s, i))
            edit_delete(edit_new(out, i, 5), i, i);
    }
}

static void propose(const struct analysis *s, struct edits *out)
{
    drop_stray_semicolons(s, out);
    FOR_NODES (n, s->tree) {
        if (n->in_macro || !n->parent || analysis_is_pinned(s, n->first))
            continue;
        if (takes_address_and_back(n)) {
            edit_keep(edit_new(out, n->first, 1), n, node_bare(n->child)->child);
        } else if (n->kind == NODE_INDEX && node_size(n->child->next) == 1 &&
                   token_in(s->tokens, n->last - 1, "0 0U 0L 0UL") && n->child->kind == NODE_NAME &&
                   node_slot_precedence(n) <= PRECEDENCE_PREFIX &&
                   !analysis_is_pinned(s, n->last)) {
            edit_splice(edit_new(out, n->last, 2), n->first, n->last, "*%s", n->child->name);
        } else if (node_is_expression(n)) {
            tidy_expression(n, out);
        } else if (n->kind == NODE_BLOCK && braces_are_spare(n)) {
            unbrace(s, edit_new(out, n->first, 3), n);
        } else if (n->kind == NODE_LABEL && n->body && analysis_count_uses(s, n) == 0) {
            edit_keep(edit_new(out, n->first, 4), n, n->body);
        }
    }
}

const struct pass pass_tidy = { "tidy", propose, NEEDS_TREE, .hazard = 0.0005, .sweeps = true };
