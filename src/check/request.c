#include "check/request.h"

#include "lang/kinds.h"

static bool is_signed_vector_operation(const struct node *n)
{
    return type_is_vector(n->type) && scalar_is_signed(n->type->number.scalar) &&
           str_has_word("+ - * ++ -- += -= *=", n->op);
}

static bool is_reinterpretation(const struct node *n)
{
    return n->kind == NODE_CALL && !n->declaration && str_starts(n->name, "as_");
}

void request_describe(const struct tree *tree, struct buf *request)
{
    FOR_NODES (n, tree)
        if (is_signed_vector_operation(n) && n->at != NO_TOKEN)
            buf_addf(request, "signed %u %u\n", tree->tokens.items[n->at].line,
                     tree->tokens.items[n->at].column);
}

static bool macro_hides_signed_operation(const struct tree *tree)
{
    FOR_NODES (n, tree)
        if (is_signed_vector_operation(n))
            for (const struct node *above = n->parent; above; above = above->parent)
                if (is_reinterpretation(above))
                    return true;
    return false;
}

/* Clang leaves an expression in each lane of such a constant, and Oclgrind crashes on that. */
static bool regroups_a_constant(const struct node *n)
{
    if (!is_reinterpretation(n) || !n->child ||
        n->type->number.width == n->child->converted->number.width)
        return false;
    FOR_SUBTREE (part, n->child)
        if ((part->kind == NODE_NAME && !part->type->is_const) ||
            (part->kind == NODE_CALL && !is_reinterpretation(part)))
            return false;
    return true;
}

/*
 * Debug information puts all that is inside a macro at the macro's name, and as_TYPE is one. A
 * compound literal takes a constant through memory.
 */
char *request_unmask(const struct tree *tree)
{
    const bool all = macro_hides_signed_operation(tree);
    const struct tokens *t = &tree->tokens;
    AUTO_STRINGS owned = { 0 };
    AUTO_FREE const char **replacements = xcalloc(t->count, sizeof *replacements);
    FOR_NODES (n, tree) {
        const bool spills = regroups_a_constant(n);
        if (!is_reinterpretation(n) || !token_is(t, n->first, n->name) || !(all || spills))
            continue;
        replacements[n->first] = "__builtin_astype";
        strings_take(&owned,
                     spills ? xasprintf("((%s){", n->child->converted->spelling) : xstrdup("("));
        replacements[n->first + 1] = owned.items[owned.count - 1];
        strings_take(&owned, xasprintf("%s, %s)", spills ? "}" : "", n->name + strlen("as_")));
        replacements[n->last] = owned.items[owned.count - 1];
    }
    if (owned.count == 0)
        return NULL;

    struct buf out = { 0 };
    uint32_t copied = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        if (!replacements[i])
            continue;
        buf_add(&out, t->text + copied, t->items[i].begin - copied);
        buf_adds(&out, replacements[i]);
        copied = t->items[i].end;
    }
    buf_adds(&out, t->text + copied);
    return buf_take(&out);
}
