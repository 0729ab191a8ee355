/*
 * Clang gives one place to an expression, to its implicit conversions, and to some of the
 * expressions that begin with it. The token at that place tells which instruction is its own.
 */
#include "check/engine/decode/samples.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"

enum start {
    START_NAME,
    START_CAST,
    START_STAR,
    START_ARITHMETIC,
    START_TRUTH,
    START_INSTRUCTION,
    START_OTHER
};

static enum start start_at(const struct decoder *d, const struct site *site)
{
    if (d->source->is_module)
        return site->column ? START_INSTRUCTION : START_OTHER;
    if (site->line == 0 || site->line >= d->n_lines || site->column == 0 ||
        site->column > (size_t)(d->lines[site->line] - d->lines[site->line - 1]))
        return START_OTHER;
    const char *text = d->lines[site->line - 1] + site->column - 1;
    if (isalpha((unsigned char)*text) || *text == '_')
        return START_NAME;
    if (*text == '(' || *text == '*')
        return *text == '(' ? START_CAST : START_STAR;
    if (str_starts(text, "&&") || str_starts(text, "||"))
        return START_TRUTH;
    if (str_starts(text, "<<") || str_starts(text, ">>") || (*text && strchr("+-/%&|^~", *text)))
        return START_ARITHMETIC;
    return *text && strchr("<>=!", *text) ? START_TRUTH : START_OTHER;
}

static bool is_truth(const struct decoder *d, LLVMValueRef value)
{
    return operand_of_type(d, LLVMTypeOf(value)).width == 1;
}

static bool is_arithmetic(const struct decoder *d, LLVMValueRef value)
{
    return str_starts(called_name(value), "llvm.fmuladd") ||
           ((LLVMIsABinaryOperator(value) || LLVMIsAUnaryOperator(value)) && !is_truth(d, value));
}

/* Whether `value` takes the place from `best`, which comes before it and may be NULL. */
static bool is_better(const struct decoder *d, enum start start, LLVMValueRef value,
                      LLVMValueRef best)
{
    switch (start) {
    case START_NAME:
        return !best && (LLVMIsALoadInst(value) || LLVMIsACallInst(value));
    case START_CAST:
        return LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value) ||
               (!best && (LLVMIsACastInst(value) || LLVMIsACmpInst(value)));
    case START_STAR:
        return !best && (LLVMIsALoadInst(value) || is_arithmetic(d, value));
    case START_ARITHMETIC:
        return is_arithmetic(d, value);
    case START_TRUTH:
        /* The comparison, or what turns it into an int or a vector of them. */
        if (best && !is_truth(d, best))
            return false;
        return is_truth(d, value) ? !best || LLVMGetInstructionOpcode(value) == LLVMXor
                                  : LLVMIsACastInst(value) && is_truth(d, LLVMGetOperand(value, 0));
    default:
        return start == START_INSTRUCTION;
    }
}

static int compare_places(const struct site *x, const struct site *y)
{
    return x->line != y->line ? (x->line > y->line) - (x->line < y->line)
                              : (x->column > y->column) - (x->column < y->column);
}

static int compare_sites(const void *a, const void *b)
{
    const struct site *x = *(const struct site *const *)a, *y = *(const struct site *const *)b;
    return compare_places(x, y) ? compare_places(x, y) : (x > y) - (x < y);
}

static void choose(struct decoder *d, const struct site *sites, const struct site **at,
                   size_t count)
{
    const enum start start = start_at(d, at[0]);
    struct value *best = NULL;
    for (size_t i = 0; i < count; i++) {
        struct value *v = d->instructions[at[i] - sites];
        if (LLVMIsAStoreInst(v->ref) && start != START_NAME && start != START_CAST &&
            start != START_INSTRUCTION)
            return;
        const struct operand type = operand_of_type(d, LLVMTypeOf(v->ref));
        if (type.lanes && !type.is_pointer && !v->is_skipped &&
            is_better(d, start, v->ref, best ? best->ref : NULL))
            best = v;
    }
    if (best)
        best->is_sampled = true;
}

void samples_choose(struct decoder *d, const struct site *sites)
{
    AUTO_FREE const struct site **sorted = xcalloc(d->n_instructions, sizeof(struct site *));
    for (size_t i = 0; i < d->n_instructions; i++)
        sorted[i] = &sites[i];
    qsort(sorted, d->n_instructions, sizeof(struct site *), compare_sites);
    for (size_t first = 0, end; first < d->n_instructions; first = end) {
        for (end = first + 1;
             end < d->n_instructions && !compare_places(sorted[first], sorted[end]);)
            end++;
        choose(d, sites, sorted + first, end - first);
    }
}
