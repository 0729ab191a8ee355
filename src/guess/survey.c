/*
 * One walk over all that the kernel reaches. Attributes have no nodes, nor have the templates and
 * classes of C++, so those are read as tokens, and so are the calls of builtins.
 */
#include "guess/survey.h"

#include "check/inspect.h"
#include "lang/expression.h"

#define SIZE_CALLS "get_global_size get_local_size get_num_groups get_global_offset"
#define BRACKETS_MAX 32

struct walk {
    const struct tree *tree;
    struct survey *survey;
    bool *seen; /* for each node */
    uint64_t tile_bytes;
};

static uint64_t token_number(const struct tokens *t, uint32_t i)
{
    return t->items[i].kind == TOKEN_NUMBER ? strtoull(t->text + t->items[i].begin, NULL, 0) : 0;
}

static uint64_t operate(char op, uint64_t a, uint64_t b)
{
    switch (op) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return b ? a / b : 0;
    default:
        return a << (b & 63);
    }
}

/* constant = NUMBER | "(" constant ")" | constant OPERATOR constant. Anything else counts as 0. */
static uint64_t read_constant(const struct tokens *t, uint32_t *at, size_t level, uint32_t depth)
{
    static const char *const levels[] = { "<<", "+ -", "* /" };
    if (*at >= t->count || depth > BRACKETS_MAX)
        return 0;
    if (level == ARRAY_SIZE(levels)) {
        const uint32_t first = (*at)++;
        if (!token_is(t, first, "("))
            return token_number(t, first);
        const uint64_t inner = read_constant(t, at, 0, depth + 1);
        *at += token_is(t, *at, ")");
        return inner;
    }
    uint64_t value = read_constant(t, at, level + 1, depth);
    while (token_in(t, *at, levels[level])) {
        const char op = t->text[t->items[(*at)++].begin];
        value = operate(op, value, read_constant(t, at, level + 1, depth));
    }
    return value;
}

static void read_required_size(const struct tokens *t, struct survey *s)
{
    uint32_t at = s->kernel->body->first;
    while (at > 0 && !token_in(t, at, "; } reqd_work_group_size __reqd_work_group_size__"))
        at--;
    if (!token_in(t, at++, "reqd_work_group_size __reqd_work_group_size__"))
        return;
    uint64_t sizes[3];
    for (size_t d = 0; d < 3; d++) {
        at++;
        sizes[d] = read_constant(t, &at, 0, 0);
        if (sizes[d] == 0 || sizes[d] > UINT16_MAX)
            return;
    }
    memcpy(s->required, sizes, sizeof sizes);
}

static void read_required_sub_group(const struct tokens *t, struct survey *s)
{
    uint32_t at = s->kernel->body->first;
    while (at > 0 && !token_in(t, at, "; } intel_reqd_sub_group_size"))
        at--;
    if (token_is(t, at++, "intel_reqd_sub_group_size"))
        s->required_sub_group = read_constant(t, &at, 0, 0);
}

static bool is_cooperative(const char *name)
{
    static const char *const starts[] = { "atom_",        "atomic_",          "work_group_",
                                          "sub_group_",   "async_work_group", "intel_sub_group_",
                                          "get_sub_group" };
    for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
        if (str_starts(name, starts[i]))
            return true;
    return str_has_word("barrier mem_fence read_mem_fence write_mem_fence get_local_size "
                        "get_global_size get_enqueued_local_size get_num_sub_groups",
                        name);
}

/* `first` is the first word of its first argument. */
static void note_builtin(struct survey *s, const char *name, const char *first)
{
    const bool global = str_has_word("get_global_id get_global_linear_id", name);
    const bool local = str_has_word(
        "get_local_id get_local_linear_id get_sub_group_local_id get_sub_group_id", name);
    const bool group = str_eq(name, "get_group_id");
    s->tells_items |= global || local;
    s->tells_groups |= global || group;
    s->names_groups |= group;
    s->cooperates |= is_cooperative(name);
    s->has_sub_groups |= is_cooperative(name) && strstr(name, "sub_group");
    s->prints |= str_eq(name, "printf");
    s->needs_12 |= builtin_needs_12(name);
    if (str_starts(name, "atom"))
        strings_add(&s->counters, first);
    const uint64_t dimension = strtoull(first, NULL, 0);
    if ((global || local || group || str_has_word(SIZE_CALLS, name)) && dimension < 3)
        s->dimensions = MAX(s->dimensions, (uint32_t)dimension + 1);
    if (str_starts(name, "read_image") || str_starts(name, "write_image"))
        strings_take(&s->image_calls, xasprintf("%s %s", name, first));
}

static void note_tokens(const struct walk *w, uint32_t first, uint32_t end)
{
    const struct tokens *t = &w->tree->tokens;
    for (uint32_t i = first; i < end; i++) {
        if (t->items[i].kind != TOKEN_WORD || t->items[i].directive || !token_is(t, i + 1, "("))
            continue;
        uint32_t at = i + 1;
        while (token_in(t, at, "( &"))
            at++;
        AUTO_FREE char *name = token_text(t, i);
        AUTO_FREE char *word = token_text(t, at);
        note_builtin(w->survey, name, word);
    }
}

/* For a call that its tokens do not show as one. */
static void note_call(const struct walk *w, const struct node *call)
{
    const struct node *first = call;
    while (first->child)
        first = first->child;
    note_builtin(w->survey, call->name, first->name);
}

/* The bodies that lie in no function of the tree. Any of them may be called. */
static void note_unseen_functions(const struct walk *w)
{
    const struct tokens *t = &w->tree->tokens;
    uint32_t at = 0;
    for (const struct node *n = w->tree->nodes->child;; n = n->next) {
        if (n && n->kind != NODE_FUNCTION)
            continue;
        for (; at < (n ? n->first : t->count); at++) {
            if (token_is(t, at, "{") && t->items[at].partner != NO_TOKEN) {
                note_tokens(w, at, t->items[at].partner);
                at = t->items[at].partner;
            }
        }
        if (!n)
            return;
        at = MAX(at, n->last + 1);
    }
}

static void note_local_array(struct walk *w, const struct type *type)
{
    if (type->size <= w->tile_bytes)
        return;
    w->tile_bytes = type->size;
    while (type->element->kind == TYPE_ARRAY)
        type = type->element;
    w->survey->tile = type->length;
}

/* Returns a function that it calls and that is not yet walked, or NULL. */
static const struct node *note_node(struct walk *w, const struct node *n)
{
    if ((n->kind == NODE_VARIABLE || n->kind == NODE_NAME) && n->type->kind == TYPE_ARRAY &&
        n->type->space == SPACE_LOCAL)
        note_local_array(w, n->type);
    if (n->kind == NODE_CALL && !n->declaration && !token_is(&w->tree->tokens, n->at + 1, "("))
        note_call(w, n);
    if (n->kind == NODE_NAME)
        w->survey->cooperates |= (n->type->element ?: n->type)->space == SPACE_LOCAL;
    if (*n->op && strchr("/%", *n->op) && node_child(n, 1))
        strings_add(&w->survey->divisors, node_bare(node_child(n, 1))->name);
    if (node_is_ordering(n) || str_eq(n->op, "==") || str_eq(n->op, "!="))
        FOR_CHILDREN (side, n)
            strings_add(&w->survey->bounds, node_bare(side)->name);
    if (n->kind != NODE_CALL || !n->declaration || !n->declaration->body)
        return NULL;
    bool *seen = &w->seen[n->declaration - w->tree->nodes];
    const struct node *callee = *seen ? NULL : n->declaration;
    *seen = true;
    return callee;
}

void survey_kernel(const struct tree *tree, const struct node *kernel, struct survey *ret)
{
    *ret = (struct survey){ .kernel = kernel, .dimensions = 1 };
    AUTO_FREE bool *seen = xcalloc(tree->n_nodes, sizeof *seen);
    struct walk w = { .tree = tree, .survey = ret, .seen = seen };
    AUTO_FREE size_t *reached = NULL;
    size_t count = 0;
    *PUSH(reached, count) = (size_t)(kernel - tree->nodes);
    for (size_t i = 0; i < count; i++) {
        const struct node *function = &tree->nodes[reached[i]];
        note_tokens(&w, function->body ? function->body->first : function->last, function->last);
        FOR_SUBTREE (n, function) {
            const struct node *callee = note_node(&w, n);
            if (callee)
                *PUSH(reached, count) = (size_t)(callee - tree->nodes);
        }
    }
    note_unseen_functions(&w);
    if (!kernel->body)
        return;
    read_required_size(&tree->tokens, ret);
    read_required_sub_group(&tree->tokens, ret);
    if (kernel->required) {
        memcpy(ret->required, kernel->required, sizeof ret->required);
        ret->required_sub_group = kernel->required[3];
    }
    ret->dimensions = MAX(ret->dimensions, ret->required[2] > 1   ? 3U
                                           : ret->required[1] > 1 ? 2U
                                                                  : 1U);
}

void survey_free(struct survey *s)
{
    strings_free(&s->divisors);
    strings_free(&s->bounds);
    strings_free(&s->counters);
    strings_free(&s->image_calls);
}

void survey_require(const struct survey *s, struct kernel_case *c)
{
    if (s->needs_12)
        c->clc_version_min = MAX(c->clc_version_min, 12);
    FOR_CHILDREN (parameter, s->kernel)
        c->needs_images |= parameter->type->kind == TYPE_IMAGE;
}
