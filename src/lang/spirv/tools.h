/*
 * What SPIRV-Tools, the SPIR-V/LLVM translator and clang do for us, each confined. The results are
 * 0, and what was made is added to `out`; or positive, if the tool refuses; or negative, if there
 * is no answer. The error says why in both cases.
 */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/str.h"

#define SPIRV_MAGIC 0x07230203u
#define SPIRV_VERSION_MAX 16

/* Whether it starts as a module does, in either byte order. */
bool spirv_is_binary(const void *bytes, size_t size);
int spirv_disassemble(const struct buf *binary, struct buf *out, struct error *error);
/* Assembles and validates. *ret_line, which may be NULL, is where a refusal points; or 0. */
int spirv_assemble(const char *text, struct buf *out, uint32_t *ret_line, struct error *error);

/* These take binaries, and give assembly. */
int spirv_link(const struct buf *binaries, size_t count, struct buf *out, struct error *error);
/* `passes` are flags of spirv-opt, separated by blanks. */
int spirv_optimise(const char *text, const char *passes, struct buf *out, struct error *error);
/* From OpenCL C, with no optimisation. */
int spirv_compile(const char *source, const struct strings *arguments, struct buf *out,
                  struct error *error);

/* The builtins that the bitcode calls. */
enum spir_builtins { SPIR_OF_1_2, SPIR_OF_2_0 };

/* These give LLVM's bitcode, and validate nothing. */
int spirv_translate(const char *text, enum spir_builtins builtins, struct buf *out,
                    struct error *error);
int spirv_translate_binary(const struct buf *binary, struct buf *out, struct error *error);
