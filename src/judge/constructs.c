#include "judge/constructs.h"

#include "syntax/expression.h"

#define PHRASE_MAX 3

static void list_names(const struct tree *tree, bool with_kernels, struct strings *names)
{
    FOR_NODES (n, tree)
        if (!node_is_expression(n) && *n->name && (with_kernels || !n->is_kernel) &&
            !strings_has(names, n->name))
            strings_add(names, n->name);
}

char *constructs_canonical(const struct tree *tree, bool as_key)
{
    AUTO_STRINGS names = { 0 };
    list_names(tree, as_key, &names);
    const struct tokens *t = &tree->tokens;
    struct buf out = { 0 };
    for (uint32_t i = 0; i < t->count; i++) {
        AUTO_FREE char *word = token_text(t, i);
        size_t number = t->items[i].kind == TOKEN_WORD ? 0 : names.count;
        while (number < names.count && !str_eq(names.items[number], word))
            number++;
        if (number < names.count)
            buf_addf(&out, "$%zu ", number);
        else if (as_key && t->items[i].kind == TOKEN_NUMBER)
            buf_adds(&out, "N ");
        else
            buf_addf(&out, "%s ",
                     as_key && token_is_keyword(t, i) ? word + strspn(word, "_") : word);
    }
    return buf_take(&out);
}

static PRINTF(2, 3) void add(struct strings *list, const char *format, ...)
{
    AUTO_BUF text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);
    if (!strings_has(list, buf_text(&text)))
        strings_take(list, buf_take(&text));
}

static bool is_loop(const struct node *n)
{
    return n->kind == NODE_FOR || n->kind == NODE_WHILE || n->kind == NODE_DO;
}

static bool inside_loop(const struct node *n)
{
    for (n = n->parent; n; n = n->parent)
        if (is_loop(n))
            return true;
    return false;
}

static bool is_integer(const struct type *t)
{
    return t->kind == TYPE_NUMBER && !scalar_is_float(t->number.scalar);
}

static bool is_vector(const struct type *t)
{
    return t->kind == TYPE_NUMBER && t->number.width > 1;
}

/* The lane's type, since a bug rarely cares about the width. */
static const char *lane_name(const struct type *t)
{
    if (t->kind == TYPE_POINTER)
        return lane_name(t->element);
    return t->kind == TYPE_NUMBER ? scalar_name(t->number.scalar) : t->spelling;
}

static void find_in_call(const struct node *call, struct constructs *c)
{
    if (call->declaration) {
        add(&c->marked, "a helper call");
    } else if (str_eq(call->name, "barrier")) {
        const bool conditional = node_enclosing(call, NODE_IF) || node_enclosing(call, NODE_SWITCH);
        add(&c->marked, "a %sbarrier%s", conditional ? "conditional " : "",
            inside_loop(call) ? " in a loop" : "");
    } else if (str_starts(call->name, "get_") && !str_starts(call->name, "get_image")) {
        add(&c->plain, "%s", call->name);
    } else if (str_eq(call->name, "printf") && call->child) {
        const struct type *last = node_child(call, node_count_children(call) - 1)->converted;
        add(&c->marked, "printf on %s", is_vector(last) ? "vectors" : lane_name(last));
    } else if (call->child) {
        const struct type *first = call->child->converted;
        add(&c->marked, "%s on %s%s", call->name, lane_name(first),
            is_vector(first) ? " vectors" : "");
    }
}

/* Sign extension for a comparison; in arithmetic it is too common to say anything. */
static void find_conversion(const struct node *n, struct constructs *c)
{
    if (!is_integer(n->type) || !is_integer(n->converted) || n->kind == NODE_LITERAL)
        return;
    const size_t from = scalar_size(n->type->number.scalar);
    if (from < scalar_size(n->converted->number.scalar) &&
        scalar_is_signed(n->type->number.scalar) &&
        str_has_word("< > <= >= == !=", node_user(n, NULL)->op))
        add(&c->marked, "%s widened to %s", lane_name(n->type), lane_name(n->converted));
}

static void find_in_expression(const struct node *n, struct constructs *c)
{
    find_conversion(n, c);
    if (n->kind == NODE_CALL)
        find_in_call(n, c);
    else if (n->kind == NODE_NAME && n->type->kind == TYPE_RECORD &&
             n->parent->kind != NODE_MEMBER && !node_is_written(n))
        add(&c->marked, "a struct copy");
    else if (n->kind == NODE_LIST && n->parent->kind == NODE_VARIABLE &&
             n->type->kind == TYPE_ARRAY && n->parent->type->space == SPACE_PRIVATE)
        add(&c->marked, "an array initialiser");
    else if (n->kind == NODE_SWIZZLE && n->type->number.width > 1)
        add(&c->marked, "a swizzle");
    else if (n->kind == NODE_CONDITIONAL)
        add(&c->plain, "?:");
    else if (n->kind == NODE_CAST)
        add(&c->plain, "a cast from %s to %s", lane_name(n->child->type), lane_name(n->type));
    else if (n->kind == NODE_BINARY || (n->kind == NODE_ASSIGN && strlen(n->op) > 1))
        add(&c->plain, "%.*s on %s%s", (int)strlen(n->op) - (n->kind == NODE_ASSIGN), n->op,
            lane_name(n->child->converted), n->type->number.width > 1 ? " vectors" : "");
    else if (n->kind == NODE_UNARY && str_has_word("- ~ !", n->op))
        add(&c->plain, "unary %s on %s", n->op, lane_name(n->child->converted));
}

static const char *table_contents(const struct type *t)
{
    if (t->kind == TYPE_ARRAY)
        return table_contents(t->element);
    if (t->kind != TYPE_NUMBER)
        return t->kind == TYPE_RECORD ? " of structs" : "";
    return t->number.width == 3 ? " of 3-vectors" : t->number.width > 1 ? " of vectors" : "";
}

static void find_in_statement(const struct tree *tree, const struct node *n, struct constructs *c)
{
    if (is_loop(n))
        add(&c->marked, inside_loop(n) ? "nested loops" : "a loop");
    else if (n->kind == NODE_SWITCH)
        add(&c->marked, "a switch");
    else if (n->kind == NODE_GOTO)
        add(&c->marked, "a goto");
    else if (n->kind == NODE_RECORD && token_is(&tree->tokens, n->at, "union"))
        add(&c->marked, "a union");
    else if (n->kind == NODE_VARIABLE && n->type->space == SPACE_CONSTANT)
        add(&c->marked, "a constant table%s", table_contents(n->type));
    else if (n->kind == NODE_VARIABLE && n->type->space == SPACE_LOCAL)
        add(&c->plain, "local memory");
    else if (n->kind == NODE_IF)
        add(&c->plain, "a branch");
    else if (n->kind == NODE_BREAK || n->kind == NODE_CONTINUE)
        add(&c->plain, n->kind == NODE_BREAK ? "break" : "continue");
}

void constructs_find(const struct tree *tree, struct constructs *ret)
{
    AUTO(constructs_clear) struct constructs all = { 0 };
    FOR_NODES (n, tree) {
        if (node_is_expression(n))
            find_in_expression(n, &all);
        else
            find_in_statement(tree, n, &all);
    }
    *ret = (struct constructs){ .plain = all.plain };
    all.plain = (struct strings){ 0 };
    for (size_t i = 0; i < all.marked.count; i++)
        if (!str_eq(all.marked.items[i], "a loop") || !strings_has(&all.marked, "nested loops"))
            strings_add(&ret->marked, all.marked.items[i]);
    strings_sort(&ret->marked);
    strings_sort(&ret->plain);
}

void constructs_clear(struct constructs *c)
{
    strings_free(&c->marked);
    strings_free(&c->plain);
}

char *constructs_phrase(const struct constructs *c)
{
    AUTO_STRINGS parts = { 0 };
    /* Builtins say most, and their phrases have an " on ". */
    for (uint32_t builtins = 2; builtins-- > 0;)
        for (size_t i = 0; i < c->marked.count && parts.count < PHRASE_MAX; i++)
            if ((strstr(c->marked.items[i], " on ") != NULL) == builtins)
                strings_add(&parts, c->marked.items[i]);
    for (size_t i = 0; c->marked.count == 0 && i < c->plain.count && parts.count < PHRASE_MAX; i++)
        if (!str_starts(c->plain.items[i], "get_"))
            strings_add(&parts, c->plain.items[i]);
    struct buf out = { 0 };
    for (size_t i = 0; i < parts.count; i++)
        buf_join(&out, i + 1 == parts.count ? " and " : ", ", parts.items[i]);
    return out.data;
}

/* Loops and helper calls alone are in too many kernels; then the operators must match as well. */
char *constructs_key(const struct constructs *c)
{
    bool telling = false;
    for (size_t i = 0; i < c->marked.count; i++)
        telling |= !str_eq(c->marked.items[i], "a loop") &&
                   !str_eq(c->marked.items[i], "nested loops") &&
                   !str_eq(c->marked.items[i], "a helper call") &&
                   !str_eq(c->marked.items[i], "a barrier");
    AUTO_FREE char *marked = strings_join(&c->marked, "; ");
    if (telling || (strings_has(&c->marked, "a barrier") && c->marked.count > 1))
        return MOVE(marked);
    AUTO_FREE char *plain = strings_join(&c->plain, "; ");
    return c->marked.count + c->plain.count > 0 ? xasprintf("%s | %s", marked, plain) : NULL;
}
