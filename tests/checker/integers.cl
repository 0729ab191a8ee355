// # distances
K {
    int v[] = { abs(INT_MIN), abs((char)-128), abs(0xfffffffeu), abs_diff(INT_MIN, INT_MAX),
                abs_diff((uchar)3, (uchar)250), abs_diff(LONG_MAX, LONG_MIN) >> 60,
                abs((short2)(5, -6)).y, abs_diff(-1, 1) };
    out[G] = v[G];
}
// @ gives 0x80000000 128 -2 -1 247 15 6 2

// # saturation
K {
    int v[] = { add_sat((char)100, (char)100), add_sat((uchar)200, (uchar)100), sub_sat(1u, 2u),
                sub_sat(INT_MIN, 1), mad_sat(ULONG_MAX, ULONG_MAX, 1UL) >> 60,
                mad_sat(LONG_MIN, LONG_MAX, LONG_MAX) >> 60, mad_sat(1 << 30, 2, -5),
                mad_sat((ushort)255, (ushort)255, (ushort)1) };
    out[G] = v[G];
}
// @ gives 127 255 0 0x80000000 15 -8 0x7ffffffb 65026

// # halves and high parts
K {
    int v[] = { hadd(INT_MAX, INT_MAX), hadd(-1, -2), rhadd(-1, -2), rhadd(ULONG_MAX, ULONG_MAX) >> 60,
                mul_hi(-1, 1), mul_hi(ULONG_MAX, ULONG_MAX), mad_hi((uchar)255, (uchar)255, (uchar)3),
                upsample((char)-1, (uchar)0x80) };
    out[G] = v[G];
}
// @ gives 0x7fffffff -2 -1 15 -1 -2 1 -128

// # least and greatest
K {
    int v[] = { min(-1, 1), min(-1u, 1u), max((char)-1, (char)1), max((uchar2)(200), (uchar)1).y,
                clamp((int2)(0, 9), 2, 5).x, clamp((int2)(0, 9), 2, 5).y, mul24(-3, 5), mad24(3u, 5u, 1u) };
    out[G] = v[G];
}
// @ gives -1 1 1 200 2 5 -15 16

// # counts and rotations
K {
    int v[] = { clz((char)0), clz((short)-1), clz(1L), ctz(0), ctz((uchar)0x40), popcount((char)-1),
                rotate((uchar)0x81, (uchar)9), rotate(0x12345678, -4) };
    out[G] = v[G];
}
// @ options -cl-std=CL2.0
// @ gives 8 0 63 32 6 8 3 0x81234567

// # an uncertain index that is clamped
K {
    int i = (int)(120.0f / in[2]);
    out[G] = in[clamp(i, 60, 63)] + (min(abs(i), 3u) < 4) + (add_sat((uint)i, UINT_MAX) >> 31);
}
// @ gives 62

// # ranges through the functions that keep order
K {
    int i = (int)(6.0f / in[2]); // open rounding
    int v[] = { max(i, 3), min(i, 7), abs(i - 3), abs_diff(i, 10), sub_sat(10, i), mad24(i, -4, 1),
                clz(i + 1), upsample((short)i, (ushort)1) };
    out[G] = v[G];
}
// @ allows 0 3
// @ forbids 0 2 4
// @ allows 1 2 3
// @ forbids 1 1 4
// @ allows 2 0 1
// @ forbids 2 -1 2
// @ allows 3 7 8
// @ forbids 3 6 9
// @ allows 4 7 8
// @ forbids 4 6 9
// @ allows 5 -11 -7
// @ forbids 5 -12 -6
// @ allows 6 29 30
// @ forbids 6 28 31
// @ allows 7 0x20001 0x30001
// @ forbids 7 0x20000 0x30002

// # clamp whose bounds may cross
K { out[G] = clamp(0, 3, (int)(6.0f / in[2])); } // open rounding
// @ free 8

// # open bits go where they are rotated
K { out[G] = rotate((int)(6.0f / in[2]), 8) & ~0x100; }
// @ gives 0x200

// # conversions between integers
K {
    int v[] = { convert_char(200), convert_char_sat(200), convert_uchar_sat(-1), convert_uint_sat(-1L),
                convert_int_sat(ULONG_MAX), convert_long(-1u) >> 32, convert_ulong((char)-1) >> 60,
                convert_ushort2_sat_rte((int2)(1, 70000)).y };
    out[G] = v[G];
}
// @ gives -56 127 0 0 0x7fffffff 0 15 65535

// # conversions that round
K {
    int v[] = { convert_int(-2.5f), convert_int_rte(-2.5f), convert_int_rtp(2.1f), convert_int_rtn(-2.1f),
                convert_uchar_sat(NAN), as_int(convert_float_rtz(INT_MAX)),
                as_int(convert_float_rtp(0x1000001u)), as_int(convert_float_rtn(0.1)) };
    out[G] = v[G];
}
// @ gives -2 -2 3 -3 0 0x4effffff 0x4b800001 0x3dcccccc

// # a range that saturates
K { out[G] = convert_uchar_sat(253 + (int)(6.0f / in[2])); }
// @ gives 255

// # the compiler's own builtins
K {
    uint x = 0x12345600 + in[8];
    int v[] = { __builtin_popcount(x), __builtin_clz(x), __builtin_ctzl(x), __builtin_bswap32(x), // warning not-portable
                __builtin_rotateleft32(x, 4), __builtin_rotateright32(x, 4), __builtin_bitreverse8(x), // warning not-portable
                __builtin_elementwise_min(-x, x) + __builtin_elementwise_abs(-in[2]) }; // warning not-portable
    __builtin_assume(x > 0); // warning not-portable
    out[G] = v[G];
}
// @ gives 10 3 3 0x08563412 0x23456081 0x81234560 0x10 0x1234560a

// # __builtin_clz of zero
K { out[G] = __builtin_clz(G); } // problem bad-argument: is given 0

// # an assumption that is false
K { __builtin_assume(in[3] < 3); } // problem bad-argument: assumes

// # fields of bits
K {
    int v[] = { bitfield_insert(-1, 0x12, 4, 8), bitfield_insert(1L, 2L, 0, 64), bitfield_insert(7, 0, 32, 0),
                bitfield_extract_signed(0xf0u, 4, 4), bitfield_extract_unsigned((char2)(-1), 1, 7).y,
                bitfield_extract_signed(-1, 3, 0), bit_reverse(0x80000002), bit_reverse((uchar)3) };
    out[G] = v[G];
}
// @ options -cl-std=CL3.0
// @ gives 0xfffff12f 2 7 -1 127 0 0x40000001 0xc0

// # a field that does not fit
K { out[G] = bitfield_extract_unsigned((short)1, G, 10); } // problem bad-argument: 10 bits at 7

// # dot products of bytes
K {
    int v[] = { dot((uchar4)(255), (uchar4)(255)), dot((char4)(-1), (uchar4)(1, 2, 3, 255)),
                dot_acc_sat((char4)(1), (char4)(1), INT_MAX - 1), dot_acc_sat((uchar4)(1), (uchar4)(1), -2u),
                dot_4x8packed_ss_int(0xff01, 0x0203), dot_4x8packed_us_int(0xff01, 0xfe03),
                dot_4x8packed_uu_uint(0xff01, 0x0203), dot_acc_sat_4x8packed_su_int(0xff, 2, INT_MIN + 1) };
    out[G] = v[G];
}
// @ options -cl-std=CL3.0
// @ gives 260100 -261 0x7fffffff -1 1 -507 513 0x80000000

// # the compiler's floating builtins
K { out[G] = __builtin_fmaf(__builtin_fabsf(-in[3]), 2, __builtin_floorf(in[1] * 1.5f)); } // warning not-portable
// @ gives 7
