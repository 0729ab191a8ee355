/* Puts a helper's body in the place of its only call. */
#include "reduce/passes/list.h"

/* NULL if it has none. False if it returns from anywhere but its end. */
static bool final_return(const struct node *function, const struct node **ret)
{
    *ret = NULL;
    FOR_SUBTREE (n, function->body) {
        if (n->kind == NODE_RETURN && (n->parent != function->body || n->next))
            return false;
        if (n->kind == NODE_RETURN)
            *ret = n;
    }
    return true;
}

static bool names(const struct node *function, const char *name)
{
    FOR_SUBTREE (n, function)
        if (n->kind != NODE_MEMBER && str_eq(n->name, name))
            return true;
    return false;
}

static bool is_ever_written(const struct analysis *s, const struct node *declared)
{
    FOR_USES (use, s, declared)
        if (node_is_written(use))
            return true;
    return false;
}

/* An argument goes in the place of its parameter if it is simple, or is used once. */
static char *replacement_for(const struct analysis *s, const struct node *call,
                             const struct node *local, struct buf *declarations)
{
    const struct node *argument =
        local->kind == NODE_PARAMETER ? node_child(call, node_position(local)) : NULL;
    AUTO_FREE char *text = argument ? node_text(s->tree, argument) : NULL;
    if (argument && !is_ever_written(s, local) &&
        (node_size(argument) <= 2 || analysis_count_uses(s, local) <= 1))
        return node_size(argument) == 1 ? MOVE(text) : xasprintf("(%s)", text);

    AUTO_FREE char *stem = xasprintf("%s_%s", local->name, call->name);
    const bool taken = names(node_enclosing(call, NODE_FUNCTION), local->name);
    char *name = taken ? analysis_fresh_name(s, stem) : xstrdup(local->name);
    if (argument)
        buf_addf(declarations, "%s %s = %s; ", local->type->spelling, name, text);
    return name;
}

static void add_renamed(const struct analysis *s, char *const *renamed, uint32_t first,
                        uint32_t end, struct buf *out)
{
    for (uint32_t i = first; i < end; i++) {
        AUTO_FREE char *text = token_text(s->tokens, i);
        const struct token *t = &s->tokens->items[i];
        const bool breaks = t->line_start && (t->directive || t[-1].directive);
        buf_addf(out, "%s%s ", breaks ? "\n" : "", renamed[i] ? renamed[i] : text);
    }
}

static void inline_call(const struct analysis *s, struct edits *out, const struct node *call,
                        const struct node *result)
{
    const struct node *function = call->declaration, *statement = node_holder(call);
    /* The lone body of a loop or a branch gets braces. */
    const bool braces = statement->kind == NODE_STATEMENT && statement->parent->kind != NODE_BLOCK;
    statement = braces ? statement : node_statement(call);
    AUTO_FREE char **renamed = xcalloc(s->tokens->count, sizeof(char *));
    AUTO_STRINGS owned = { 0 };
    AUTO_BUF text = { 0 };
    buf_adds(&text, braces ? "{ " : "");
    FOR_SUBTREE (local, function) {
        if ((local->kind != NODE_PARAMETER && local->kind != NODE_VARIABLE &&
             local->kind != NODE_LABEL) ||
            local->at == NO_TOKEN)
            continue;
        strings_take(&owned, replacement_for(s, call, local, &text));
        renamed[local->at] = owned.items[owned.count - 1];
        FOR_USES (use, s, local)
            renamed[use->at] = renamed[local->at];
    }
    add_renamed(s, renamed, function->body->first + 1, result ? result->first : function->last,
                &text);

    AUTO_FREE char *before = tokens_text(s->tokens, statement->first, call->first - 1);
    buf_adds(&text, before);
    if (result && result->child) {
        buf_addc(&text, '(');
        add_renamed(s, renamed, result->child->first, result->child->last + 1, &text);
        buf_addc(&text, ')');
    }
    struct edit *e = edit_new(out, function->at, 0);
    edit_splice(e, statement->first, call->last, "%s", buf_text(&text));
    if (braces)
        edit_splice(e, statement->last, statement->last, "; }");
    FOR_CHILDREN (top, s->tree->nodes)
        if (top->kind == NODE_FUNCTION && str_eq(top->name, function->name))
            edit_delete(e, top->first, top->last);
}

static void propose(const struct analysis *s, struct edits *out)
{
    const struct node *result;
    FOR_CHILDREN (function, s->tree->nodes)
        if (function->kind == NODE_FUNCTION && function->body && !function->in_macro &&
            !analysis_is_entry(s, function) && analysis_count_uses(s, function) == 1 &&
            final_return(function, &result))
            FOR_USES (call, s, function)
                if (call->kind == NODE_CALL && !call->in_macro && node_statement(call))
                    inline_call(s, out, call, result);
}

const struct pass pass_inline = { "inline", propose, NEEDS_TREE, .hazard = 0.3,
                                  .max_tokens = 4000 };
