// # each sum of a chain is rounded
K {
    float b = -2.5538393f + in[0], v = -1.46847f;
    v -= 1.5642841f * b; // open rounding
    v -= -2.9595645f * b;
    out[0] = as_int(v);
}
// @ allows 0 -5.0317917 -5.031792

// # quotient of constants
K { out[0] = as_int(1.0e8f / 1.1f); } // open rounding
// @ allows 0 9.090909e7 9.090907e7
// @ forbids 0 9.090904e7

// # product of constants that may be fused
K { out[0] = as_int(0.1f * 0.1f - (0.010000001f + in[0])); } // open rounding
// @ allows 0 0.0 -0x1.c28f5cp-32

// # constants that the compiler must work out
constant float third = 1.0f / 3;
K {
    constant float table[] = { 1.0f / 4, 2.0f * 3 };
    const float4 exact = (float4)(1.5f) * 2.0f;
    out[0] = as_int(third), out[1] = as_int(table[in[0]]), out[2] = as_int(exact.y + 0.5f * 2);
}
// @ gives 0x3eaaaaab 0.25 4.0

// # a denormal may be flushed on one side of a comparison
K { float x = as_float(in[1]); out[0] = x != x; } // open rounding
// @ allows 0 0 1

// # unsafe math has no bound for a tiny dividend or a huge divisor
K { out[0] = as_int(1.0e-30f / in[2]), out[1] = as_int(in[2] / 1.0e30f); // open unsafe-math
    out[2] = as_int(1.0e-9f / in[2]); } // open rounding
// @ options -cl-unsafe-math-optimizations
// @ free 2

// # before OpenCL 2.0 unsafe math has no bounds at all
K { float x = in[2]; out[0] = as_int(x * 3 + 1), out[1] = as_int(x / 3), out[2] = as_int(exp(x)), out[3] = in[2]; } // open unsafe-math
// @ options -cl-fast-relaxed-math
// @ device 1.2
// @ more
// @ free 3

// # under unsafe math a product may be spread over a sum, and a part of it flushed
K { float x = in[2] * -1.95f; out[0] = as_int((255.0f + x) * -3e-39f); } // open unsafe-math
// @ options -cl-fast-relaxed-math
// @ allows 0 -7.65e-37

// # under unsafe math a cube root may go through the logarithm of zero
K { out[0] = as_int(cbrt((float)(in[2] - 2))); } // open unsafe-math
// @ options -cl-fast-relaxed-math
// @ free 1
