/* One walk over all that the kernel reaches. Attributes have no nodes, so those are read as tokens.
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
    s->dimensions = MAX(s->dimensions, sizes[2] > 1 ? 3U : sizes[1] > 1 ? 2U : 1U);
}

static void note_builtin(const struct walk *w, const struct node *call)
{
    struct survey *s = w->survey;
    const char *name = call->name;
    const bool global = str_has_word("get_global_id get_global_linear_id", name);
    const bool local = str_has_word("get_local_id get_local_linear_id", name);
    const bool group = str_eq(name, "get_group_id");
    s->tells_items |= global || local;
    s->tells_groups |= global || group;
    s->prints |= str_eq(name, "printf");
    s->needs_12 |= builtin_needs_12(name);
    if (!call->child)
        return;
    const struct node *first = node_bare(call->child);
    const uint64_t dimension = token_number(&w->tree->tokens, first->first);
    if ((global || local || group || str_has_word(SIZE_CALLS, name)) && dimension < 3)
        s->dimensions = MAX(s->dimensions, (uint32_t)dimension + 1);
    if (str_starts(name, "read_image") || str_starts(name, "write_image"))
        strings_take(&s->image_calls, xasprintf("%s %s", name, first->name));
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
    if (n->kind == NODE_VARIABLE && n->type->kind == TYPE_ARRAY && n->type->space == SPACE_LOCAL)
        note_local_array(w, n->type);
    if (*n->op && strchr("/%", *n->op) && node_child(n, 1))
        strings_add(&w->survey->divisors, node_bare(node_child(n, 1))->name);
    if (n->kind != NODE_CALL)
        return NULL;
    if (!n->declaration || !n->declaration->body) {
        note_builtin(w, n);
        return NULL;
    }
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
        FOR_SUBTREE (n, function) {
            const struct node *callee = note_node(&w, n);
            if (callee)
                *PUSH(reached, count) = (size_t)(callee - tree->nodes);
        }
    }
    if (kernel->body)
        read_required_size(&tree->tokens, ret);
}

void survey_free(struct survey *s)
{
    strings_free(&s->divisors);
    strings_free(&s->image_calls);
}

void survey_require(const struct survey *s, struct kernel_case *c)
{
    if (s->needs_12)
        c->clc_version_min = MAX(c->clc_version_min, 12);
    FOR_CHILDREN (parameter, s->kernel)
        c->needs_images |= parameter->type->kind == TYPE_IMAGE;
}
