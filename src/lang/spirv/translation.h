/* Rewrites a valid module so that the translator makes of it just what it says. */
#pragma once

#include "lang/spirv/marks.h"
#include "lang/spirv/module.h"

/*
 * The assembly to translate, with the constants set, and if `marked` with calls of the mark. It
 * need not validate. The caller frees it.
 */
char *spirv_for_translator(const struct module *m, const struct spec_constants *constants,
                           bool marked);
/* What the host has set a specialisation constant to; NULL if it has not. */
const struct spec_constant *spirv_setting_of(const struct instruction *i,
                                             const struct spec_constants *constants);
/* A boolean counts as uchar. False if the assembly has no constant of that id. */
bool spirv_constant_type(const char *text, uint32_t id, enum scalar *ret);
/* Adds it as a plain constant, with the value that it is set to. */
void spirv_write_frozen(const struct instruction *i, const struct spec_constants *constants,
                        struct buf *out);
