#include "reduce/batch.h"

#include <jansson.h>

/* Turning doubles on does the kernels after it no harm. */
static bool has_other_directive(const char *source)
{
    for (const char *at = strchr(source, '#'); at; at = strchr(at + 1, '#'))
        if (!str_starts(at, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"))
            return true;
    return false;
}

static bool is_plain(const struct candidate *k)
{
    const bool defines = k->own_tree && k->c->options && strstr(k->c->options, "-D");
    return k->c->language->is_source && candidate_tree(k) && !defines && k->c->n_launches > 0 &&
           !has_other_directive(k->c->source);
}

bool batch_accepts(const struct candidate *first, const struct candidate *next)
{
    return is_plain(first) && is_plain(next) && str_eq(first->c->options, next->c->options) &&
           str_eq(first->c->settings, next->c->settings);
}

/* A local or a field that shares such a name is renamed with it, which does no harm. */
static void list_outer_names(const struct tree *tree, json_t *names)
{
    FOR_NODES (n, tree) {
        const bool declares = !node_is_expression(n) && n->kind != NODE_FIELD && *n->name;
        if (declares && !node_enclosing(n, NODE_FUNCTION))
            json_object_set_new_nocheck(names, n->name, json_true());
    }
}

static void add_renamed(const struct tree *tree, size_t number, struct buf *out)
{
    json_auto_t *names = json_object();
    list_outer_names(tree, names);
    const struct tokens *t = &tree->tokens;
    uint32_t copied = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        AUTO_FREE char *word = t->items[i].kind == TOKEN_WORD ? token_text(t, i) : NULL;
        if (!word || !json_object_get(names, word))
            continue;
        buf_add(out, t->text + copied, t->items[i].end - copied);
        buf_addf(out, "_in%zu", number);
        copied = t->items[i].end;
    }
    buf_addf(out, "%s\n", t->text + copied);
}

struct kernel_case *batch_join(struct candidate *const *batch, size_t count)
{
    struct kernel_case *joined = case_copy(batch[0]->c);
    struct buf source = { 0 };
    buf_adds(&source, joined->source);
    for (size_t i = 1; i < count; i++) {
        add_renamed(candidate_tree(batch[i]), i, &source);
        for (size_t k = 0; k < batch[i]->c->n_launches; k++) {
            struct launch *l = PUSH(joined->launches, joined->n_launches);
            launch_copy(l, &batch[i]->c->launches[k]);
            free(l->kernel);
            l->kernel = xasprintf("%s_in%zu", batch[i]->c->launches[k].kernel, i);
        }
    }
    case_set_source(joined, buf_take(&source));
    return joined;
}
