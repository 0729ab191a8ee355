#include "reduce/passes/spirv/edits.h"

#define WEIGHT(w, i) ((w)->items[(i) - (w)->module->items])

bool instruction_has_effect(const struct instruction *i)
{
    if (!i->id || instruction_is(i->type, "TypeVoid") || str_starts(i->op, "Atomic") ||
        instruction_is(i, "FunctionCall GroupAsyncCopy"))
        return true;
    const char *name = instruction_is(i, "ExtInst") ? instruction_word(i, 1) : "";
    return str_has_word("printf fract frexp lgamma_r modf remquo sincos", name);
}

const struct instruction *variable_written_by(const struct instruction *i)
{
    const struct instruction *root =
        instruction_is(i, "Store CopyMemory CopyMemorySized LifetimeStart LifetimeStop")
            ? pointer_root(instruction_operand(i, 0))
            : NULL;
    return instruction_is(root, "Variable") &&
                   str_has_word("Function Workgroup", instruction_word(root, 0))
               ? root
               : NULL;
}

bool instruction_is_computed(const struct instruction *i)
{
    return i->block && i->type && i->n_users > 0 && !instruction_is(i, "Variable");
}

double weight_of_operand(const struct weights *w, const struct instruction *i, uint32_t operand)
{
    const struct instruction *used = instruction_operand(i, operand);
    if (!used || !used->type || instruction_is(used, "FunctionParameter"))
        return 0;
    if (instruction_is(used, "Function"))
        return used->n_users == 1 ? used->end->last - used->first : 0;
    if (instruction_is(used, "Variable"))
        return instruction_is(i, "Store") ? 0 : WEIGHT(w, used) / MAX(used->n_users - 1, 1);
    return used < i && used->n_users == 1 && (!used->function || !instruction_has_effect(used))
               ? WEIGHT(w, used)
               : 0;
}

double weight_below(const struct weights *w, const struct instruction *i)
{
    double sum = 0;
    for (uint32_t k = 0; k < i->count; k++)
        sum += weight_of_operand(w, i, k);
    return sum;
}

/* A variable weighs what has been stored to it so far, and its loads share that. */
void weights_find(const struct module *m, struct weights *ret)
{
    *ret = (struct weights){ m, xcalloc(m->count + 1, sizeof *ret->items) };
    FOR_INSTRUCTIONS (i, m) {
        WEIGHT(ret, i) = MIN(instruction_size(i) + weight_below(ret, i), m->tokens->count / 2.0);
        const struct instruction *variable = variable_written_by(i);
        if (variable)
            WEIGHT(ret, variable) = MAX(WEIGHT(ret, variable), WEIGHT(ret, i));
    }
}

void weights_clear(struct weights *w)
{
    free(w->items);
}

bool entry_has_name(const struct instruction *entry, const char *name)
{
    AUTO_FREE char *own = spirv_unquote(instruction_word(entry, 2));
    return str_eq(own, name);
}

const struct instruction *analysis_kernel(const struct analysis *s)
{
    FOR_INSTRUCTIONS (i, s->module)
        if (s->c->n_launches == 1 && instruction_is(i, "EntryPoint") &&
            entry_has_name(i, s->c->launches[0].kernel))
            return instruction_operand(i, 1);
    return NULL;
}

const uint8_t *analysis_observed(const struct analysis *s, const struct instruction *i)
{
    const struct traced_place *traced = analysis_traced(s, i->first);
    struct value_type type = { SCALAR_INT, 1 };
    return traced && (instruction_is(i->type, "TypeBool") || type_number(i->type, &type)) &&
                   traced->size == value_type_size(type)
               ? traced->bytes
               : NULL;
}

char *analysis_fresh_id(const struct analysis *s, const struct instruction *at, const char *stem)
{
    for (uint32_t number = module_line(s->module, at);; number += s->tokens->count) {
        char *id = xasprintf("%%%s%u", stem, number);
        if (!module_find(s->module, id))
            return id;
        free(id);
    }
}

void edit_remove(struct edit *e, const struct instruction *i)
{
    edit_delete(e, i->first, instruction_is(i, "Function") ? i->end->last : i->last);
}

void edit_set_operand(struct edit *e, const struct instruction *i, uint32_t operand,
                      const char *word)
{
    edit_splice(e, instruction_token(i, operand), instruction_token(i, operand), "%s", word);
}

void edit_make_same(struct edit *e, const struct instruction *i, const struct instruction *by)
{
    edit_splice(e, i->first + 2, i->last, "OpSame %s", by->id);
    e->swept += 4;
}

uint32_t function_count_parameters(const struct instruction *function)
{
    uint32_t count = 0;
    while (instruction_is(function + 1 + count, "FunctionParameter"))
        count++;
    return count;
}

void edit_retype(struct edit *e, const struct analysis *s, const struct instruction *function,
                 const bool *dropped, const struct instruction *added)
{
    AUTO_FREE char *id = analysis_fresh_id(s, function, "function");
    AUTO_BUF text = { 0 };
    buf_addf(&text, "%s %s = OpTypeFunction %s", id, id, function->type->id);
    for (uint32_t k = 0; k < function_count_parameters(function); k++)
        if (!dropped || !dropped[k])
            buf_join(&text, " ", function[1 + k].type->id);
    if (added)
        buf_join(&text, " ", added->id);
    edit_set_operand(e, function, 1, buf_text(&text));
    e->swept += instruction_size(function->named[1]);
}
