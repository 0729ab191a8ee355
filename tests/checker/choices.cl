// # comparisons
K {
    int v[] = { isequal(NAN, NAN), isnotequal(NAN, NAN), islessgreater(NAN, 1.0f), isless((float2)(1), (float2)(2)).y,
                isgreaterequal((double2)(2), (double2)(2)).x >> 32, isordered(1.0f, NAN), isunordered(1.0, NAN * 1.0),
                islessequal(0.0f, -0.0f) + isgreater(1.0f, 2.0f) };
    out[G] = v[G];
}
// @ gives 0 1 0 -1 -1 0 1 1

// # classes
K {
    int v[] = { isnan(NAN), isinf((float2)(-INFINITY)).x, isfinite(NAN), isnormal(1e-40f), isnormal(-FLT_MIN),
                signbit(-0.0f), signbit(-1.0f / in[3]), isnan(1.0f / in[3]) + isnormal(INFINITY) };
    out[G] = v[G];
}
// @ gives 1 -1 0 0 1 1 1 0

// # a class that rounding decides
K { out[G] = isnormal(FLT_MIN / in[1]); } // open rounding

// # a test for NaN under finite math
K { out[G] = isnan(as_float(in[0] + 0x7fc00000)); } // open finite-math
// @ options -cl-finite-math-only

// # a number tested for NaN under finite math
K { out[G] = isnan((float)in[1]); }
// @ options -cl-finite-math-only
// @ gives 0

// # any and all
K {
    int4 some;
    some.x = -1;
    int v[] = { any((int2)(1, 2)), any((char3)(0, 0, -128)), all((long2)(-1, 0)), all((short2)(-1, -2)),
                any(1), all(-1), any(some), all(~some) };
    out[G] = v[G];
}
// @ gives 0 1 0 1 0 1 1 0

// # select and shuffle
K {
    int v[] = { select(1, 2, 4), select((int2)(1), (int2)(2), (int2)(4, -4)).x, select((int2)(1), (int2)(2), (uint2)(-4)).y,
                bitselect(0x1234, 0xabcd, 0xff0), as_int(bitselect(1.0f, -2.0f, -0.0f)),
                shuffle((int4)(1, 2, 3, 4), (uint2)(7, 0)).x, shuffle2((char2)(1, 2), (char2)(3, 4), (uchar8)(6)).s7,
                select(1.0f, 2.0f, 0) };
    out[G] = v[G];
}
// @ gives 2 1 2 0x1bc4 0xbf800000 4 3 1

// # an uncertain choice
K {
    int i = (int)(6.0f / in[2]); // open rounding
    int v[] = { select(10, 12, i - 2), bitselect(10, 12, 2 - i), shuffle((int4)(0, 5, 10, 12), (uint2)(i)).x };
    out[G] = v[G % 3];
}
// @ allows 0 10 12
// @ forbids 0 9 13
// @ allows 1 10 12
// @ forbids 1 9 13
// @ allows 2 10 12
// @ forbids 2 5 13

// # bitselect takes a bit that is not set
K {
    int a[2];
    a[0] = 1;
    out[G] = bitselect(a[0], a[1], 0x100); // problem uninitialised
}

// # shuffle by a mask that is not set
K {
    uint2 mask;
    mask.x = 1;
    out[G] = shuffle((int2)(1, 2), mask).y; // problem uninitialised
}
