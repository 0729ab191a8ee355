/* Every pass. The search ranks their edits by promise, so the order here only breaks ties. */
#include "reduce/passes/list.h"

const struct pass *const reduce_passes[] = {
    &pass_launches,   &pass_outputs,    &pass_geometry,   &pass_footprints,
    &pass_buffers,    &pass_options,    &pass_dead_code,  &pass_tidy,
    &pass_unexecuted, &pass_statements, &pass_unwrap,     &pass_variables,
    &pass_slice,      &pass_functions,  &pass_parameters, &pass_operands,
    &pass_constants,  &pass_inputs,     &pass_isolate,    &pass_observe,
    &pass_locals,     &pass_propagate,  &pass_inline,     &pass_fields,
    &pass_scalars,    &pass_pointers,   &pass_vectors,    &pass_types,
    &pass_lines,      &pass_brackets,   &pass_tokens,     NULL,
};

size_t pass_index(const struct pass *pass)
{
    size_t i = 0;
    while (reduce_passes[i] && reduce_passes[i] != pass)
        i++;
    return i;
}
