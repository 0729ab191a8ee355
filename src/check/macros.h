/*
 * Macros that differ between devices. Clang has its own idea of them, so the source gets other
 * names for them, which are then defined as the device has them.
 */
#pragma once

#include "case/case.h"
#include "driver/outcome.h"

/* Those that the source tests. Returns false if it also uses what no device can be asked for. */
bool macros_list(const struct kernel_case *c, struct strings *names);
/* A name in the source that macros_apply gave, as the user wrote it. */
const char *macros_own_name(const char *name);
/* A case whose output says how its compiler defines them. */
struct kernel_case *macros_probe(const struct kernel_case *c, const struct strings *names);
/* Adds NAME=VALUE for each that is defined. False if the probe has not run. */
bool macros_read(const struct strings *names, const struct execution *e, struct strings *defined);

/*
 * The source as a compiler with those definitions sees it, and the options for that. With NULL, as
 * one that has all of Khronos's extensions, and those of vendors that the case asks for.
 */
void macros_apply(const struct kernel_case *c, const struct strings *defined, char **ret_source,
                  char **ret_options);
