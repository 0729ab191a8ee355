// # sum
K { out[G] = 2147483600 + in[G] * 100; } // problem signed-overflow: 2147483600 + 100 overflows int (work-item 1)

// # difference of longs
K { out[G] = LONG_MIN - in[G]; } // problem signed-overflow: overflows long

// # negation
K { out[G] = -(INT_MIN + in[G]); } // problem signed-overflow

// # increment
K { int x = INT_MAX - in[G]; x++; } // problem signed-overflow

// # promoted operands
K { ushort x = 65535 - G; out[G] = x * x; } // problem signed-overflow: 65535 * 65535

// # what wraps or is converted
K {
    char c = 127;
    c++;
    c += 200;
    out[G] = UINT_MAX + (uint)G + c + (G << 31) + (1 << in[40]) + (-G >> in[33]);
    ((global uint4 *)out)[G + 2] = (uint4)(UINT_MAX) + (uint4)(G);
    raw[G] = INT_MAX;
    atomic_inc(raw + G);
}

// # vector sum
K { vstore4(vload4(0, in) + (INT_MAX - 1), G, out); } // problem signed-overflow: overflows int in lane 2

// # vector of chars
K { char2 v = (char2)(1, G); v *= (char)64; } // problem signed-overflow: 2 * 64 overflows char in lane 1

// # vector of shorts negated
K { short3 v = SHRT_MIN; v = -v; } // problem signed-overflow

// # vector incremented
K { int2 v = INT_MAX; v++; } // problem signed-overflow

// # vector that stays in range
K { int2 v = INT_MAX - 7; v += G; }

// # division by zero
K { out[G] = 840 / in[G]; } // open division-by-zero // warning division-by-zero: 840 / 0
// @ free 1

// # unsigned remainder of a vector
K { uint2 v = (uint2)(UINT_MAX) % (uint2)(1, G); } // warning division-by-zero: 4294967295 % 0 divides by zero in lane 1

// # the least int by -1
K { out[G] = INT_MIN / -in[1]; } // open division-overflow // warning division-overflow: -2147483648 / -1

// # the least long modulo -1
K { out[G] = LONG_MIN % -in[1]; } // open division-overflow // warning division-overflow

// # the least char by -1 in a vector
K { char2 v = (char2)(-128) / (char2)(-in[1]); } // warning division-overflow

// # the least char by -1 alone
K { char c = -128, d = -1; out[G] = c / d + 0x80000000u / (uint)d; }

// # constant division by zero
K { int x = 1 / 0; } // problem undefined-constant

// # constant division in a vector
K { vstore2((int2)(1, 1 / 0), G, out); } // problem undefined-constant

// # constant conversion
K { out[G] = G + (int)1e20f; } // problem undefined-constant

// # constant division that is not reached
K {
    out[G] = G > 100 ? 1 / 0 : G;
    if (G > 100)
        out[G] = 1 % 0;
}

// # float above int
K { out[G] = 2147483648.0f * in[1]; } // problem float-to-int: 2147483648 does not fit int

// # negative float to unsigned
K { out[G] = (uchar)(float)-G; } // problem float-to-int: -1 does not fit uchar

// # NaN to int
K { out[G] = as_float(0x7fc00000 + G); } // problem float-to-int: nan

// # convert with rounding
K { char2 v = convert_char2_rte((float2)(0, 127.5f)); } // problem float-to-int: in lane 1

// # conversions at the limits
K {
    float x = -2147483648.0f, y = -0.5f, z = 255.5f;
    out[G] = (int)x + (uint)y + (uchar)z + convert_uchar(z) + convert_char_sat(z);
    out[G] = convert_char(in[60] * 100) + (bool)z + convert_int_sat_rte(x * 4);
}

// # clamp
K { out[G] = clamp(1, G, 5); } // problem bad-argument: clamp(1, 6, 5)

// # clamp of a vector by scalars
K { float2 v = clamp((float2)(1), 2.0f, 0.5f); } // problem bad-argument: clamp(1, 2, 0.5) in lane 0

// # clamp without a sign
K { out[G] = clamp(1u, (uint)-1, 5u); } // problem bad-argument: 4294967295

// # mul24
K { out[G] = mul24(G, 1 << 23); } // problem bad-argument: 24 bits

// # mad24
K { uint2 v = mad24((uint2)(1, 1 << 24), (uint2)(1), (uint2)(0)); } // problem bad-argument: in lane 1

// # smoothstep
K { float x = smoothstep(1.0f, 1.0f, 0.0f); } // problem bad-argument

// # mix
K { float x = mix(0.0f, 1.0f, 1.5f); } // warning bad-argument: mix(0, 1, 1.5) has a weight outside 0 to 1

// # max of NaN
K { float x = max(NAN, 1.0f); } // problem bad-argument

// # half_sin
K { float x = half_sin(1e6f); } // problem bad-argument

// # native_powr
K { float x = native_powr(-1.0f, 2.0f); } // problem bad-argument

// # fast_normalize
K { float2 x = fast_normalize((float2)(1e30f)); } // problem bad-argument

// # stride of an async copy
K {
    local int tile[4];
    event_t e = async_work_group_strided_copy(tile, in, 4, 0, 0); // problem bad-argument
    wait_group_events(1, &e);
}

// # arguments at the limits
K {
    out[G] = clamp(G, -1, -1) + clamp(1u, 1u, UINT_MAX) + mul24(-(1 << 23), (1 << 23) - 1);
    out[G] = mad24(0xffffffu, 1u, UINT_MAX) + clamp(1UL, ULONG_MAX - 1, ULONG_MAX);
    float x = mix(0.0f, 1.0f, 1.0f) + smoothstep(0.0f, 1.0f, 2.0f) + min(INFINITY, 1.0f);
}

// # image read outside
IMAGES { float4 v = read_imagef(picture, CLK_ADDRESS_NONE | CLK_FILTER_NEAREST, (int2)(G, 0)); } // problem bad-argument: coordinate 0 is 2

// # image read outside with no sampler
IMAGES { float4 v = read_imagef(picture, (int2)(0, -G)); } // problem bad-argument: coordinate 1 is -1

// # image filtered at integer coordinates
IMAGES { float4 v = read_imagef(picture, CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, (int2)(0)); } // problem bad-argument

// # image written outside
IMAGES { write_imagef(canvas, (int2)(G % 3, 0), (float4)(1)); } // problem bad-argument: coordinate 0 is 2

// # images within their rules
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
float4 pixel(read_only image2d_t image, sampler_t s) { return read_imagef(image, s, (int2)(G, -1)); }
IMAGES {
    if (G < 4)
        write_imagef(canvas, (int2)(G % 2, G / 2), pixel(picture, edge));
    out[G] = get_image_width(picture) + pixel(picture, edge).x;
}

// # exact float arithmetic
K { out[G] = as_int(floor(fabs(G * 0.5f + 0.1f)) - fma(0.1f, 0.3f, G) + (float)sqrt(G / 3.0)); }

// # inexact product that nothing is added to
K { out[G] = as_int(0.1f * in[3]); }
// @ gives 0x3e99999a

// # contraction
K { out[G] = as_int(0.1f * in[3] - 0.3f); } // open rounding

// # quotient
K { out[G] = as_int(1.0f / in[2]); } // open rounding

// # second result of sincos
K { float c; sincos(1.0f, &c); out[G] = as_int(c); } // open rounding

// # latitude that does not reach the result
K { out[G] = 10 * sin(1.0f); }
// @ gives 8

// # denormal operand
K { out[G] = as_float(in[1]) > 0; } // open rounding
// @ allows 0 0 1
// @ forbids 0 2

// # NaN
K { out[G] = as_int(INFINITY * in[0]); } // open nan
// @ allows 0 0x7fc00000 0xffc00001
// @ forbids 0 0 inf

// # minimum of two zeros
K { out[G] = as_int(fmin(0.0f * G, -0.0f)); } // open signed-zero
// @ allows 0 0 0x80000000
// @ forbids 0 1

// # minimum of one zero
K { out[G] = as_int(fmin(0.0f * G, 0.0f)) + as_int(fmax(-0.0f, -1.0f)) + ilogb(1.0f + G); }

// # exponent of zero
K { out[G] = ilogb(0.0f * G); } // open unspecified
// @ allows 0 -2147483648 -2147483647
// @ forbids 0 0 -2147483646 2147483647

// # relaxed sum
K { out[G] = as_int(0.1f + in[3]); } // open unsafe-math
// @ options -cl-fast-relaxed-math

// # linear filter
IMAGES { out[G] = as_int(read_imagef(picture, CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, (float2)(1)).x); } // open image-sampling
