/* The builtins, by family. A new family is one file, and one row in list.c. */
#pragma once

#include "check/engine/call.h"

extern const struct builtin_family builtins_atomics, builtins_barriers, builtins_bits,
    builtins_choices, builtins_collectives, builtins_conversions, builtins_integers,
    builtins_relations, builtins_images, builtins_printf, builtins_sub_groups, builtins_transfers,
    builtins_work_items;
/* Those on floating types. */
extern const struct builtin_family builtins_common, builtins_digits, builtins_exponentials,
    builtins_extremes, builtins_geometry, builtins_parts, builtins_powers, builtins_products,
    builtins_trigonometry;

/* Makes the row the call's, if it is one for such a call. */
bool builtin_takes(const struct builtin *row, struct call *call);
/* The first that takes it, by its name. If there is none, its builtin stays NULL. */
void builtins_find(struct call *call);

#define BUILTIN_FAMILY(name, rows) const struct builtin_family name = { rows, ARRAY_SIZE(rows) }
