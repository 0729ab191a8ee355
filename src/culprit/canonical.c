#include "culprit/canonical.h"

#include <jansson.h>

static void number_names(const struct tree *tree, bool with_kernels, json_t *names)
{
    FOR_NODES (n, tree)
        if (!node_is_expression(n) && *n->name && (with_kernels || !n->is_kernel) &&
            !json_object_get(names, n->name))
            json_object_set_new_nocheck(names, n->name,
                                        json_integer((json_int_t)json_object_size(names)));
}

char *canonical_form(const struct tree *tree, bool as_key)
{
    json_auto_t *names = json_object();
    /* A module says by its tokens which names mean nothing. */
    if (!tree->module)
        number_names(tree, as_key, names);
    const struct tokens *t = &tree->tokens;
    struct buf out = { 0 };
    for (uint32_t i = 0; i < t->count; i++) {
        AUTO_FREE char *word = token_text(t, i);
        const json_t *number = t->items[i].kind == TOKEN_WORD ? json_object_get(names, word) : NULL;
        if (t->items[i].kind == TOKEN_ID)
            buf_addf(&out, "%%%u ", t->items[i].partner);
        else if (as_key && tree->module &&
                 (t->items[i].kind == TOKEN_STRING || t->items[i].directive))
            continue;
        else if (number)
            buf_addf(&out, "$%zu ", (size_t)json_integer_value(number));
        else if (as_key && t->items[i].kind == TOKEN_NUMBER)
            buf_adds(&out, "N ");
        else
            buf_addf(&out, "%s ",
                     as_key && token_is_keyword(t, i) ? word + strspn(word, "_") : word);
    }
    return buf_take(&out);
}
