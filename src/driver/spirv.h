/* Which modules a driver takes, by OpenCL's SPIR-V environment specification. */
#pragma once

#include "driver/driver.h"
#include "driver/job.h"
#include "lang/spirv/module.h"

/* The language's part in building: see case/language.h. The detour is SPIR, which is bitcode. */
char *spirv_refusal(const struct driver *d, const struct kernel_case *c);
bool spirv_has_detour(const struct driver *d);
char *spirv_options(const struct driver *d, const struct kernel_case *c);
int spirv_build(const struct driver *d, const struct kernel_case *c, struct program_code *ret,
                struct error *error);
/*
 * Drivers take many extensions that they do not announce, so such a module is tried. This names
 * one, or anything else that the driver need not take; NULL if there is none. The caller frees it.
 */
char *spirv_unpromised(const struct driver *d, const struct module *m);
