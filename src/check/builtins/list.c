#include "check/builtins/list.h"

#include <fnmatch.h>

#include "base/mem.h"

static const struct builtin_family *const families[] = {
    &builtins_work_items, &builtins_bits,         &builtins_choices,     &builtins_conversions,
    &builtins_integers,   &builtins_relations,    &builtins_transfers,   &builtins_barriers,
    &builtins_atomics,    &builtins_sub_groups,   &builtins_collectives, &builtins_images,
    &builtins_printf,     &builtins_common,       &builtins_digits,      &builtins_exponentials,
    &builtins_extremes,   &builtins_geometry,     &builtins_parts,       &builtins_powers,
    &builtins_products,   &builtins_trigonometry,
};

bool builtin_takes(const struct builtin *row, struct call *call)
{
    const bool is_real = call->n_args > 0 && scalar_is_float(call->args[0].scalar);
    if (row->flags & (is_real ? BUILTIN_INTEGERS : BUILTIN_REALS))
        return false;
    call->builtin = row;
    call->variant = row->variant;
    if (row->accept && !row->accept(call))
        call->builtin = NULL;
    return call->builtin != NULL;
}

void builtins_find(struct call *call)
{
    for (size_t i = 0; i < ARRAY_SIZE(families); i++)
        for (const struct builtin *row = families[i]->rows;
             row < families[i]->rows + families[i]->count; row++)
            if (fnmatch(row->name, call->name, 0) == 0 && builtin_takes(row, call))
                return;
}
