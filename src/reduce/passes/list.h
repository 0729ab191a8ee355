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
extern const struct pass pass_fields, pass_inline, pass_inputs, pass_isolate, pass_observe,
    pass_locals, pass_pointers, pass_propagate, pass_scalars, pass_types, pass_vectors;
/* For source that clang refuses or crashes on. */
extern const struct pass pass_brackets, pass_lines, pass_tokens;
