#include "culprit/canonical.h"

static void list_names(const struct tree *tree, bool with_kernels, struct strings *names)
{
    FOR_NODES (n, tree)
        if (!node_is_expression(n) && *n->name && (with_kernels || !n->is_kernel) &&
            !strings_has(names, n->name))
            strings_add(names, n->name);
}

char *canonical_form(const struct tree *tree, bool as_key)
{
    AUTO_STRINGS names = { 0 };
    /* A module says by its tokens which names mean nothing. */
    if (!tree->module)
        list_names(tree, as_key, &names);
    const struct tokens *t = &tree->tokens;
    struct buf out = { 0 };
    for (uint32_t i = 0; i < t->count; i++) {
        AUTO_FREE char *word = token_text(t, i);
        size_t number = t->items[i].kind == TOKEN_WORD ? 0 : names.count;
        while (number < names.count && !str_eq(names.items[number], word))
            number++;
        if (t->items[i].kind == TOKEN_ID)
            buf_addf(&out, "%%%u ", t->items[i].partner);
        else if (as_key && tree->module &&
                 (t->items[i].kind == TOKEN_STRING || t->items[i].directive))
            continue;
        else if (number < names.count)
            buf_addf(&out, "$%zu ", number);
        else if (as_key && t->items[i].kind == TOKEN_NUMBER)
            buf_adds(&out, "N ");
        else
            buf_addf(&out, "%s ",
                     as_key && token_is_keyword(t, i) ? word + strspn(word, "_") : word);
    }
    return buf_take(&out);
}
