#include "reduce/candidate.h"

struct candidate *candidate_new(struct kernel_case *c)
{
    struct candidate *k = xcalloc(1, sizeof *k);
    k->c = c;
    return k;
}

void candidate_free(struct candidate *k)
{
    if (!k)
        return;
    case_free(k->c);
    free(k->ids);
    check_free(k->check);
    tree_free(k->own_tree);
    free(k->got);
    candidate_free(k->grown);
    free(k);
}

uint32_t candidate_number(struct candidate *k)
{
    const uint32_t count = case_count_tokens(k->c) + 1;
    free(k->ids);
    k->ids = xcalloc(count, sizeof *k->ids);
    for (uint32_t i = 0; i < count; i++)
        k->ids[i] = i;
    return count;
}

const struct tree *candidate_tree(const struct candidate *k)
{
    const struct tree *tree = k->own_tree ? k->own_tree : k->check ? k->check->tree : NULL;
    return tree && !tree->has_errors && str_eq(tree->tokens.text, k->c->source) ? tree : NULL;
}

void candidate_analysis(const struct candidate *k, const struct tokens *tokens,
                        struct analysis *ret)
{
    const struct check *v = k->check;
    const struct tree *tree = candidate_tree(k);
    *ret = (struct analysis){ .c = k->c,
                              .tokens = tokens,
                              .tree = k->c->language->is_source ? tree : NULL,
                              .module = tree ? tree->module : NULL,
                              .ids = k->ids,
                              .spot = k->spot,
                              .steps = v ? v->steps : 0,
                              .launch = v && v->execution ? v->launches : NULL };
    analysis_index(ret, k->own_tree ? NULL : v);
}

size_t candidate_count_blemishes(const struct check *v)
{
    size_t count = 0;
    for (size_t i = 0; i < v->n_problems; i++)
        count += v->problems[i].severity == SEVERITY_DOUBTFUL || v->problems[i].excuses;
    count += (v->depends & DEPENDS_ON_EQUAL_WRITES) != 0;
    for (size_t i = 0; v->tree && i < v->tree->n_diagnostics; i++)
        count += str_has_word("-Wreturn-type -Wuninitialized -Wincompatible-pointer-types "
                              "-Wdivision-by-zero -Warray-bounds -Wreturn-stack-address "
                              "-Wincompatible-pointer-types-discards-qualifiers "
                              "-Wpointer-type-mismatch -Wconditional-type-mismatch "
                              "-Wcompare-distinct-pointer-types "
                              "-Wexcess-initializers -Wmissing-declarations -Wnull-dereference",
                              v->tree->diagnostics[i].option);
    return count;
}
