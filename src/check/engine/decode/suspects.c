#include "check/engine/decode/suspects.h"

#include "base/str.h"
#include "check/engine/decode/slots.h"
#include "check/engine/watch.h"

struct suspects {
    struct on_line {
        uint32_t *numbers;
        size_t count;
    } * lines;
    const struct function **opened_in; /* for each suspect */
};

void suspects_index(struct decoder *d)
{
    struct suspects *all = d->suspects = xcalloc(1, sizeof *all);
    all->lines = xcalloc(d->n_lines + 1, sizeof *all->lines);
    all->opened_in = xcalloc(d->source->n_suspects + 1, sizeof(struct function *));
    for (uint32_t i = 0; i < d->source->n_suspects; i++) {
        const struct engine_range *sides = d->source->suspects[i].sides;
        const uint32_t last = MAX(sides[0].last_line, sides[1].last_line);
        for (uint32_t line = MIN(sides[0].line, sides[1].line); line <= MIN(last, d->n_lines);
             line++)
            *PUSH(all->lines[line].numbers, all->lines[line].count) = i;
    }
}

void suspects_free(struct decoder *d)
{
    for (size_t i = 0; i <= d->n_lines; i++)
        free(d->suspects->lines[i].numbers);
    free(d->suspects->lines);
    free(d->suspects->opened_in);
    free(d->suspects);
}

static bool is_within(const struct site *site, const struct engine_range *r)
{
    return (site->line > r->line || (site->line == r->line && site->column >= r->column)) &&
           (site->line < r->last_line ||
            (site->line == r->last_line && site->column <= r->last_column));
}

static bool touches_memory(struct decoder *d, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return !slots_promoted(d,
                               LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0));
    const char *name = called_name(instruction);
    return *name && (!str_starts(name, "llvm.") || str_starts(name, "llvm.mem"));
}

static void emit_for(struct decoder *d, op_fn *run, uint32_t number, bool side)
{
    struct op *op = emit(d, run);
    op->number = number;
    op->variant = side;
    op->y.mask = d->source->suspects[number].line;
}

static void surround(struct decoder *d, LLVMValueRef instruction, bool enters)
{
    const struct on_line *here = &d->suspects->lines[MIN(d->site->line, d->n_lines)];
    for (size_t i = 0; d->site->column && i < here->count; i++) {
        const uint32_t number = here->numbers[i];
        const struct engine_suspect *s = &d->source->suspects[number];
        const bool at_operator = LLVMIsALoadInst(instruction) &&
                                 d->site->line == s->operator_line &&
                                 d->site->column == s->operator_column;
        const bool second = at_operator || is_within(d->site, &s->sides[1]);
        if (!second && !is_within(d->site, &s->sides[0]))
            continue;
        if (d->suspects->opened_in[number] != d->function)
            emit_for(d, op_suspect_open, number, false);
        d->suspects->opened_in[number] = d->function;
        if (touches_memory(d, instruction))
            emit_for(d, enters ? op_suspect_enter : op_suspect_leave, number, second);
    }
}

void suspects_enter(struct decoder *d, LLVMValueRef instruction)
{
    surround(d, instruction, true);
}

void suspects_leave(struct decoder *d, LLVMValueRef instruction)
{
    surround(d, instruction, false);
}
