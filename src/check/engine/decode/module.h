/* Code that a driver has made of the source, in place of clang's. */
#pragma once

#include "base/error.h"
#include "check/engine/decode/unit.h"

/* The binary is LLVM's bitcode, or holds a SPIR-V module somewhere. NULL if it cannot be read. */
struct unit *module_read(const uint8_t *binary, size_t size, struct error *error);
