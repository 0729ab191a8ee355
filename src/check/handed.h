/* Code that a driver has made of the source, to run in place of clang's. */
#pragma once

#include <stdint.h>

#include "base/buf.h"
#include "base/error.h"

/* The binary is LLVM's bitcode, or holds a SPIR-V module somewhere. Returns as spirv_translate. */
int handed_bitcode(const uint8_t *binary, size_t size, struct buf *out, struct error *error);
