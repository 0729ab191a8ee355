#include "check/engine/decode/intrinsics.h"

#include <string.h>

#include "base/mem.h"
#include "base/str.h"

/* sin, exp and their like are left out: nothing bounds their error. */
static const struct intrinsic intrinsics[] = {
    { "abs", "abs", false },
    { "assume", "__builtin_assume", false },
    { "bitreverse", "bit_reverse", false },
    { "bswap", "__builtin_bswap", false },
    { "ceil", "ceil", false },
    { "copysign", "copysign", false },
    { "ctlz", "clz", false },
    { "ctpop", "popcount", false },
    { "cttz", "ctz", false },
    { "fabs", "fabs", false },
    { "floor", "floor", false },
    { "fma", "fma", false },
    { "fshl", "__builtin_rotateleft", false },
    { "fshr", "__builtin_rotateright", false },
    { "maxnum", "fmax", false },
    { "minnum", "fmin", false },
    { "nearbyint", "rint", false },
    { "rint", "rint", false },
    { "round", "round", false },
    { "roundeven", "rint", false },
    { "sadd.sat", "add_sat", false },
    { "smax", "max", false },
    { "smin", "min", false },
    { "sqrt", "sqrt", false },
    { "ssub.sat", "sub_sat", false },
    { "trunc", "trunc", false },
    { "uadd.sat", "add_sat", true },
    { "umax", "max", true },
    { "umin", "min", true },
    { "usub.sat", "sub_sat", true },
};

const struct intrinsic *intrinsic_find(const char *function)
{
    if (!str_starts(function, "llvm."))
        return NULL;
    const char *name = function + strlen("llvm.");
    for (const struct intrinsic *i = intrinsics; i < intrinsics + ARRAY_SIZE(intrinsics); i++)
        if (str_starts(name, i->name) && strcspn(name + strlen(i->name), ".") == 0)
            return i;
    return NULL;
}
