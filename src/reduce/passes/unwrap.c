/* Replaces a branch, a loop or a switch by what is inside it. A loop's body then runs once. */
#include "reduce/passes/list.h"

static void delete_jumps(const struct analysis *s, struct edit *e, const struct node *construct)
{
    FOR_SUBTREE (n, construct) {
        if (n->kind == NODE_CASE && n->body && jump_target(n) == construct)
            edit_delete(e, n->first, n->body->first - 1);
        else if ((n->kind == NODE_BREAK || n->kind == NODE_CONTINUE) && jump_target(n) == construct)
            edit_delete_statement(e, s->tokens, n);
    }
}

static void unwrap_if(const struct analysis *s, struct edits *out, const struct node *n)
{
    const struct node *branches[] = { n->body, n->otherwise };
    for (uint32_t i = 0; i < 2 && branches[i]; i++) {
        struct edit *e = edit_new(out, n->first, i);
        edit_keep(e, n, branches[i]);
        e->risk = analysis_never_ran(s, branches[i]) ? 4 : 1;
    }
    /* `if (c) ; else S` */
    if (n->otherwise && node_size(n->body) < 3) {
        struct edit *e = edit_new(out, n->first, 2);
        edit_delete(e, n->body->first, n->otherwise->first - 1);
    }
}

static bool declares(const struct node *statement, const char *name)
{
    const struct node *declaration = statement->kind == NODE_FOR ? statement->init : statement;
    if (declaration && declaration->kind == NODE_DECLARATION)
        FOR_CHILDREN (v, declaration)
            if (str_eq(v->name, name))
                return true;
    return false;
}

/* Whether the loop's variables can stand in its block, whatever becomes of the loops beside it. */
static bool may_join_block(const struct node *loop)
{
    if (loop->parent->kind != NODE_BLOCK)
        return false;
    FOR_CHILDREN (v, loop->init)
        FOR_CHILDREN (other, loop->parent)
            if (v->kind == NODE_VARIABLE && other != loop && declares(other, v->name))
                return false;
    return true;
}

void edits_unwrap_loop(const struct analysis *s, struct edits *out, const struct node *n)
{
    const bool braces = n->init && !may_join_block(n);
    AUTO_FREE char *init = n->init ? node_text(s->tree, n->init) : xstrdup("");
    const char *semicolon = n->init && node_is_expression(n->init) ? ";" : "";
    AUTO_FREE char *body = node_text(s->tree, n->body);
    AUTO_FREE char *step = n->step ? node_text(s->tree, n->step) : xstrdup("");
    for (uint32_t twice = 0; twice < 2; twice++) {
        struct edit *e = edit_new(out, n->first, twice);
        edit_splice(e, n->first, n->body->first - 1, "%s %s%s %s %s%s", braces ? "{" : "", init,
                    semicolon, twice ? body : "", twice ? step : "", twice ? ";" : "");
        if (n->last > n->body->last)
            edit_delete(e, n->body->last + 1, n->last);
        else if (braces)
            edit_splice(e, n->last, n->last, "%s }", token_is(s->tokens, n->last, "}") ? "}" : ";");
        delete_jumps(s, e, n);
        e->risk = twice ? 4 : 1;
    }
}

static void unwrap_switch(const struct analysis *s, struct edits *out, const struct node *n)
{
    struct edit *e = edit_new(out, n->first, 0);
    edit_keep(e, n, n->body);
    delete_jumps(s, e, n);
}

/* A failure of the compiler may need only the expression. */
static void keep_condition(struct edits *out, const struct node *n)
{
    struct edit *e = edit_new(out, n->first, 3);
    edit_delete(e, n->first, n->condition->first - 1);
    edit_splice(e, n->condition->last + 1, n->last, ";");
    e->risk = 3;
}

static void propose(const struct analysis *s, struct edits *out)
{
    FOR_NODES (n, s->tree) {
        if (n->in_macro || node_is_expression(n))
            continue;
        if (n->kind == NODE_BLOCK && n->parent->kind == NODE_BLOCK) {
            struct edit *e = edit_new(out, n->first, 0);
            edit_delete(e, n->first, n->first);
            edit_delete(e, n->last, n->last);
        }
        if (!n->body || n->kind == NODE_FUNCTION || n->kind == NODE_LABEL)
            continue;
        if (n->kind == NODE_IF)
            unwrap_if(s, out, n);
        else if (node_is_loop(n))
            edits_unwrap_loop(s, out, n);
        else if (n->kind == NODE_SWITCH)
            unwrap_switch(s, out, n);
        else
            edit_keep(edit_new(out, n->first, 0), n, n->body);
        if (n->condition && n->kind != NODE_CASE && (s->spot.in_build || !s->spot.in_argument))
            keep_condition(out, n);
    }
}

const struct pass pass_unwrap = { "unwrap", propose, NEEDS_TREE, .hazard = 0.3, .density = 2 };
