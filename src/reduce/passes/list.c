/* Every pass. The search ranks their edits by promise, so the order here only breaks ties. */
#include "reduce/passes/list.h"

#define PASSES_OF_ANY_CASE \
    &pass_launches, &pass_outputs, &pass_geometry, &pass_footprints, &pass_buffers, &pass_options

const struct pass *const passes_of_source[] = {
    PASSES_OF_ANY_CASE,
    &pass_dead_code,
    &pass_tidy,
    &pass_fold,
    &pass_specialise,
    &pass_unexecuted,
    &pass_statements,
    &pass_unwrap,
    &pass_variables,
    &pass_slice,
    &pass_functions,
    &pass_parameters,
    &pass_operands,
    &pass_constants,
    &pass_inputs,
    &pass_isolate,
    &pass_late,
    &pass_observe,
    &pass_locals,
    &pass_propagate,
    &pass_inline,
    &pass_fields,
    &pass_scalars,
    &pass_pointers,
    &pass_vectors,
    &pass_types,
    &pass_macros,
    &pass_lines,
    &pass_brackets,
    &pass_tokens,
    NULL,
};

const struct pass *const passes_of_modules[] = {
    PASSES_OF_ANY_CASE,
    &pass_spirv_unused,
    &pass_spirv_blocks,
    &pass_spirv_entries,
    &pass_spirv_optimiser,
    &pass_spirv_notes,
    &pass_spirv_untaken,
    &pass_spirv_effects,
    &pass_spirv_branches,
    &pass_spirv_operands,
    &pass_spirv_loads,
    &pass_spirv_constants,
    &pass_spirv_inputs,
    &pass_spirv_observe,
    &pass_spirv_parameters,
    &pass_spirv_inline,
    NULL,
};

size_t pass_index(const struct pass *pass)
{
    for (const struct language *const *l = languages; *l; l++)
        for (size_t i = 0; (*l)->passes[i]; i++)
            if ((*l)->passes[i] == pass)
                return i;
    return PASSES_MAX - 1;
}
