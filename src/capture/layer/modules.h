/* Programs that are made from SPIR-V, by the core function or by that of the extension. */
#pragma once

#include "capture/layer/layer.h"

void hook_modules(cl_icd_dispatch *table);
/* What the application gets when it asks for the function of that name, which is `found`. */
void *modules_stand_in(const char *name, void *found);
