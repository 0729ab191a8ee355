/* Clang's preprocessor, which libclang does not offer. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Expands the macros that `prelude` and `source` define, and no others. Each token stays on the
 * line of its use. The caller frees the result. Clang cannot be stopped in the middle of an
 * expansion, so an error goes to `refuse`, which must not return.
 */
char *expand_macros(const char *prelude, const char *source, void (*refuse)(const char *why));

#ifdef __cplusplus
}
#endif
