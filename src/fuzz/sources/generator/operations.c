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

    /* The more builtins a feature has, the more rows. */
    { FEATURE(SHIFTS), INTEGER, PRIMARY, "$b" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "$b" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "$b" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "$b" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "$b" },
    { FEATURE(BUILTINS), INTEGER, PRIMARY, "$b" },
    { FEATURE(SATURATION), INTEGER, PRIMARY, "$b" },
    { FEATURE(POPCOUNT), INTEGER, PRIMARY, "$b" },
    { FEATURE(SWIZZLES), VECTOR | EVEN, PRIMARY, "$b" },
    { FEATURE(CONVERSIONS), INTEGER, PRIMARY, "$b" },
    { FEATURE(ROUNDING), 0, PRIMARY, "$b" },
    { FEATURE(ROUNDING), 0, PRIMARY, "$b" },
    { FEATURE(BIT_FIELDS), INTEGER, PRIMARY, "$b" },
    { FEATURE(BIT_FIELDS), INTEGER, PRIMARY, "$b" },
    { FEATURE(DOT_PRODUCTS), INTEGER | SCALAR, PRIMARY, "$b" },

    /* What optimisers know by sight, and put one instruction for. */
    { FEATURE(IDIOMS), INTEGER, INFIX, "$y ${< > <= >=} $z ? $y : $z" },
    { FEATURE(IDIOMS), UNSIGNED, INFIX, "$y ${> >=} $z ? $y - $z : #0" },
    { FEATURE(IDIOMS), UNSIGNED, INFIX, "$y ${> >=} $z ? $y - $z : $z - $y" },
    { FEATURE(IDIOMS), UNSIGNED, INFIX, "($T)($y + $z) < $y ? $M : $y + $z" },
    { FEATURE(IDIOMS), UNSIGNED, INFIX, "$y ${& ^ |} ($y - #1)" },
    { FEATURE(IDIOMS), UNSIGNED, INFIX, "$y & -$y" },
    { FEATURE(IDIOMS), UNSIGNED | UNPROMOTED, INFIX, "$y << $z | $y >> -$z" },
    { FEATURE(IDIOMS), UNSIGNED, INFIX, "$y << 5 | ${$y $z} >> ($B - 5)" },
    { FEATURE(IDIOMS), UNSIGNED, INFIX, "($e >> $d) & ${#1 #15 #255}" },
    { FEATURE(IDIOMS), UNSIGNED | BITS_32, INFIX,
      "$y << 24 | ($y & #65280) << 8 | ($y >> 8 & #65280) | $y >> 24" },
    { FEATURE(IDIOMS), INTEGER, INFIX, "($y & $z) + (($y ^ $z) >> 1)" },
    { FEATURE(IDIOMS), INTEGER, INFIX, "($y & $z) | (~$y & $e)" },
    { FEATURE(IDIOMS), INTEGER, INFIX, "($e >> ($B - 1)) ${& ^ |} $e" },
    { FEATURE(IDIOMS), INTEGER | SCALAR, PRIMARY, "($T)($e % $d == ${#0 #1})" },
    { FEATURE(IDIOMS), SIGNED, PRIMARY, "($T)(($y > $z) - ($y < $z))" },
    { FEATURE(IDIOMS), SIGNED, INFIX, "($y | #1) ${< >} #0 ? -($y | #1) : ($y | #1)" },
    { FEATURE(IDIOMS), SIGNED | UNPROMOTED, INFIX, "$C($u << ${3 7}) >> $d" },
    { FEATURE(IDIOMS), SIGNED | HALVES, INFIX, "$y < #-128 ? #-128 : $y > #127 ? #127 : $y" },
    { FEATURE(IDIOMS), SIGNED | HALVES, INFIX, "$y > #255 ? #255 : $y < #0 ? #0 : $y" },
    { FEATURE(IDIOMS), WIDENS, PRIMARY, "$C($W($e) * $W($e) >> $B)" },
    { FEATURE(IDIOMS), WIDENS, PRIMARY, "$C(($W($e) + $W($e) + $W(${#0 #1})) >> 1)" },
    { FEATURE(IDIOMS), WIDENS, PRIMARY, "$C(clamp($W($W($e) ${+ -} $W($e)), $W($N), $W($M)))" },

    { FEATURE(SWIZZLES), VECTOR | EVEN, PRIMARY, "($T)(($E).odd, ($E).lo)" },
    { FEATURE(SWIZZLES), VECTOR | EVEN, PRIMARY, "($T)(($E).hi, ($E).even)" },

    { FEATURE(CONVERSIONS), 0, PRIMARY, "$C($o)" },
    { FEATURE(CONVERSIONS), INTEGER | BITS_64, PRIMARY, "$C($h)" },
    { FEATURE(CONVERSIONS) | FEATURE(NARROW), INTEGER | HALVES, PRIMARY, "$C($h)" },
    { FEATURE(REINTERPRET), INTEGER | EVEN, PRIMARY, "as_$T($r)" },
    { FEATURE(REINTERPRET), SIGNED, PRIMARY, "as_$T($u)" },
    { FEATURE(WIDENING), INTEGER | BITS_64, INFIX, "$C($h) * $C($h)" },
    { FEATURE(WIDENING), UNSIGNED | BITS_64, INFIX, "$e + $C($h) * $C($h)" },
    { FEATURE(WIDENING), UNSIGNED | BITS_32 | SCALAR, PRIMARY, "(uint)((ulong)$e * $e >> 26)" },

    /*
     * A real is always a finite multiple of 1/1024, so never a denormal, and only its value is ever
     * seen, not the sign of a zero. No rounded product feeds a sum.
     */
    { 0, REAL, PRIMARY, "clamp($e + $e, -#1000000000, #1000000000)" },
    { 0, REAL, PRIMARY, "clamp($e - $e, -#65536, #65536)" },
    { 0, REAL, PRIMARY, "clamp(rint($e * $e), -#1000000000, #1000000000)" },
    { 0, REAL, PRIMARY, "clamp(trunc(fma($e, $e, $e)), -#1000000000, #1000000000)" },
    { 0, REAL, INFIX, "floor($e) * ($T)(0.25f)" }, /* exact, fused or not */
    { 0, REAL, PRIMARY, "$b" },
    { 0, REAL, PRIMARY, "$b" },
    { 0, REAL, PRIMARY, "$b" },
    { 0, REAL, PRIMARY, "$b" },
    { FEATURE(HALVES), REAL, PRIMARY,
      "convert_$T(convert_half$n${_rte _rtz _rtp _rtn}(clamp($e, #-60000, #60000)))" },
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
           (size < sizeof(int64_t) && !scalar_is_float(type.scalar) ? WIDENS : 0) |
           (size >= sizeof(int32_t) ? WORD_OR_MORE : 0);
}
