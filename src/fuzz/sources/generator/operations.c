/* Each operation is defined for all values of its holes. A comment says why, where that is not
 * plain. */
#include "fuzz/sources/generator/operations.h"

#include "fuzz/sources/generator/generate.h"

const struct operation operations[] = {
    { 0, INTEGER, INFIX, "$e ^ $e" },
    { 0, INTEGER, INFIX, "$e & $e" },
    { 0, INTEGER, INFIX, "$e | $e" },
    { 0, INTEGER, INFIX, "~$e" },
    { 0, UNSIGNED, INFIX, "$e + $e" },
    { 0, UNSIGNED, INFIX, "$e - $e" },
    { 0, UNSIGNED | UNPROMOTED, INFIX, "$e * $e" },
    /* Two ushorts would be multiplied as ints, and overflow. */
    { 0, UNSIGNED | PROMOTED, INFIX, "(uint)$e * $e" },
    { 0, SIGNED | PROMOTED, INFIX, "$e * $e" },
    { 0, SIGNED | PROMOTED, INFIX, "$e - $e" },
    { 0, SIGNED | UNPROMOTED, PRIMARY, "$C($u + $u)" },
    { 0, SIGNED | UNPROMOTED, PRIMARY, "$C($u * $u)" },
    { 0, SIGNED, INFIX, "($e & #127) - ($e & #127)" },
    { 0, INTEGER | SCALAR, PRIMARY, "($T)($c)" },
    { 0, SIGNED | VECTOR, INFIX, "$e < $e" },
    { 0, SIGNED | VECTOR, INFIX, "$u >= $u" },
    { 0, UNSIGNED | VECTOR, PRIMARY, "$C($e != $e)" },
    { 0, VECTOR, PRIMARY, "($T)($p)" },
    { FEATURE(BRANCHES), 0, INFIX, "$c ? $e : $e" },
    { FEATURE(HELPERS), 0, PRIMARY, "$f" },

    { FEATURE(DIVISION), INTEGER, INFIX, "$e / $d" },
    { FEATURE(DIVISION), INTEGER, INFIX, "$e % $d" },
    { FEATURE(DIVISION), SIGNED, INFIX, "$e / -$d" },
    { FEATURE(DIVISION), UNSIGNED, INFIX, "$e / ($e | #1)" },
    { FEATURE(DIVISION), UNSIGNED, INFIX, "$e % ($e | #1)" },
    { FEATURE(DIVISION), SIGNED, INFIX, "$e / (($e & #63) + #1)" },
    { FEATURE(DIVISION), SIGNED, INFIX, "$e % (($e & #63) - #65)" },

    /* OpenCL uses only the low bits of a count. */
    { FEATURE(SHIFTS), INTEGER, INFIX, "$e >> $e" },
    { FEATURE(SHIFTS), INTEGER, INFIX, "$e >> $d" },
    { FEATURE(SHIFTS), UNSIGNED | UNPROMOTED, INFIX, "$e << $e" },
    { FEATURE(SHIFTS), UNSIGNED, INFIX, "$e << ($e & #7)" },
    { FEATURE(SHIFTS), SIGNED, INFIX, "($e >> 1) + ($e >> 1)" },
    { FEATURE(SHIFTS), SIGNED, INFIX, "($e >> 1) - ($e >> 1)" },
    { FEATURE(SHIFTS), INTEGER, PRIMARY, "rotate($e, $e)" },

    { FEATURE(BUILTINS), INTEGER, PRIMARY, "clz($e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "hadd($e, $e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "rhadd($e, $e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "mul_hi($e, $e)" },
    { FEATURE(BUILTINS), UNSIGNED, PRIMARY, "mad_hi($e, $e, $e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "min($e, $e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "max($e, $e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "clamp($e, min($e, #2), max($e, $d))" },
    { FEATURE(BUILTINS), UNSIGNED, PRIMARY, "abs($s)" },
    { FEATURE(BUILTINS), UNSIGNED, PRIMARY, "abs_diff($s, $s)" },
    { FEATURE(BUILTINS), UNSIGNED, PRIMARY, "abs_diff($e, $e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "bitselect($e, $e, $e)" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "select($e, $e, $s)" },
    { FEATURE(BUILTINS), UNSIGNED | BITS_32, PRIMARY, "mul24($e >> 8, $e >> 8)" },
    { FEATURE(BUILTINS), SIGNED | BITS_32, PRIMARY, "mul24($e >> 12, $e >> 21)" },
    { FEATURE(BUILTINS), UNSIGNED | BITS_32, PRIMARY, "mad24($e >> 8, $e >> 8, $e)" },
    { FEATURE(BUILTINS) | FEATURE(NARROW), INTEGER | HALVES, PRIMARY, "upsample($h, $l)" },
    { FEATURE(BUILTINS) | FEATURE(VECTORS), INTEGER | SCALAR, PRIMARY, "($T)any($v)" },
    { FEATURE(BUILTINS) | FEATURE(VECTORS), INTEGER | SCALAR, PRIMARY, "($T)all($v)" },
    { FEATURE(SATURATION), INTEGER, PRIMARY, "add_sat($e, $e)" },
    { FEATURE(SATURATION), INTEGER, PRIMARY, "sub_sat($e, $e)" },
    { FEATURE(SATURATION), INTEGER, PRIMARY, "mad_sat($e, $e, $e)" },
    { FEATURE(POPCOUNT), INTEGER, PRIMARY, "popcount($e)" },

    { FEATURE(SWIZZLES), VECTOR | EVEN, PRIMARY, "($T)(($E).odd, ($E).lo)" },
    { FEATURE(SWIZZLES), VECTOR | EVEN, PRIMARY, "($T)(($E).hi, ($E).even)" },
    { FEATURE(SWIZZLES), INTEGER | SHORT_VECTOR, PRIMARY, "shuffle($e, $u)" },
    { FEATURE(SWIZZLES), INTEGER | SHORT_VECTOR, PRIMARY, "shuffle2($e, $e, $u)" },

    { FEATURE(CONVERSIONS), 0, PRIMARY, "$C($o)" },
    { FEATURE(CONVERSIONS), INTEGER, PRIMARY, "convert_$T_sat($a)" },
    { FEATURE(CONVERSIONS), INTEGER | BITS_64, PRIMARY, "$C($h)" },
    { FEATURE(CONVERSIONS) | FEATURE(NARROW), INTEGER | HALVES, PRIMARY, "$C($h)" },
    { FEATURE(REINTERPRET), INTEGER | EVEN, PRIMARY, "as_$T($r)" },
    { FEATURE(REINTERPRET), SIGNED, PRIMARY, "as_$T($u)" },
    { FEATURE(WIDENING), INTEGER | BITS_64, INFIX, "$C($h) * $C($h)" },
    { FEATURE(WIDENING), UNSIGNED | BITS_64, INFIX, "$e + $C($h) * $C($h)" },
    { FEATURE(WIDENING), UNSIGNED | BITS_32 | SCALAR, PRIMARY, "(uint)((ulong)$e * $e >> 26)" },

    /*
     * A real is always a finite multiple of 1/4, so never a denormal, and only its value is ever
     * seen, not the sign of a zero. No rounded product feeds a sum.
     */
    { 0, REAL, PRIMARY, "clamp($e + $e, -#1000000000, #1000000000)" },
    { 0, REAL, PRIMARY, "clamp($e - $e, -#65536, #65536)" },
    { 0, REAL, PRIMARY, "clamp(rint($e * $e), -#1000000000, #1000000000)" },
    { 0, REAL, PRIMARY, "clamp(trunc(fma($e, $e, $e)), -#1000000000, #1000000000)" },
    { 0, REAL, INFIX, "floor($e) * ($T)(0.25f)" }, /* exact, fused or not */
    { 0, REAL, PRIMARY, "ceil($e)" },
    { 0, REAL, PRIMARY, "round($e)" },
    { 0, REAL, PRIMARY, "fabs($e)" },
    { 0, REAL, PRIMARY, "fmin($e, $e)" },
    { 0, REAL, PRIMARY, "fmax($e, $e)" },
    { 0, REAL, INFIX, "-$e" },
    { 0, REAL, PRIMARY, "$C($o)" },
};

const size_t n_operations = ARRAY_SIZE(operations);

uint32_t traits_of(struct value_type type)
{
    const size_t size = scalar_size(type.scalar);
    const uint32_t sign = scalar_is_signed(type.scalar) ? SIGNED : UNSIGNED;
    return (scalar_is_float(type.scalar) ? REAL : INTEGER | sign) |
           (type.width == 1 ? SCALAR : VECTOR) |
           (type.width == 1 && size < sizeof(int32_t) ? PROMOTED : UNPROMOTED) |
           (size > 1 ? HALVES : 0) | (size == sizeof(int32_t) ? BITS_32 : 0) |
           (size == sizeof(int64_t) ? BITS_64 : 0) | (type.width != 3 ? EVEN : 0) |
           (type.width == 2 || type.width == 4 || type.width == 8 ? SHORT_VECTOR : 0);
}
