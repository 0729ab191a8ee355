/* Brings the bitcode of another compiler into the shape that clang gives, and the decoder wants. */
#pragma once

/* Its one argument is a truth, which a decoration promises. After the prefix comes what it says. */
#define PROMISE_PREFIX "clbugd.promise."

#ifdef __cplusplus

namespace llvm
{
class Module;
}

void module_adapt(llvm::Module &module);
/* Keeps every struct and array in memory. */
void module_demote_aggregates(llvm::Module &module);

#endif
