/* The passes. Each has a file of its name. */
#pragma once

#include "reduce/pass.h"

/* The case around the source. */
extern const struct pass pass_buffers, pass_footprints, pass_geometry, pass_launches, pass_options,
    pass_outputs;
/* Deletions on the typed tree. */
extern const struct pass pass_constants, pass_dead_code, pass_slice, pass_functions, pass_operands,
    pass_parameters, pass_statements, pass_tidy, pass_unexecuted, pass_unwrap, pass_variables;
/* Rewrites on the typed tree. */
extern const struct pass pass_fields, pass_fold, pass_inline, pass_inputs, pass_isolate, pass_late,
    pass_observe, pass_locals, pass_pointers, pass_propagate, pass_scalars, pass_specialise,
    pass_types, pass_vectors;
/* On the preprocessor's lines. */
extern const struct pass pass_macros;
/* For source that clang refuses or crashes on. */
extern const struct pass pass_brackets, pass_lines, pass_tokens;
/* In spirv/, on the instructions of a module. */
extern const struct pass pass_spirv_blocks, pass_spirv_branches, pass_spirv_constants,
    pass_spirv_effects, pass_spirv_entries, pass_spirv_inline, pass_spirv_inputs, pass_spirv_loads,
    pass_spirv_notes, pass_spirv_observe, pass_spirv_operands, pass_spirv_optimiser,
    pass_spirv_parameters, pass_spirv_untaken, pass_spirv_unused;

/* NULL ends them. */
extern const struct pass *const passes_of_source[], *const passes_of_modules[];
