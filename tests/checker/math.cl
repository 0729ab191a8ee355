// # results that the specification prescribes
#define PUT(i, x) out[i] = as_int(x)
K {
    if (G)
        return;
    PUT(0, sin(-0.0f)), PUT(1, cos(0.0f)), PUT(2, exp(-INFINITY)), PUT(3, log(1.0f));
    PUT(4, log(0.0f)), PUT(5, pow(NAN, 0.0f)), PUT(6, pown(-0.0f, -3)), PUT(7, sinpi(-3.0f));
    PUT(8, cospi(2.5f)), PUT(9, tanpi(1.5f)), PUT(10, tanpi(3.0f)), PUT(11, hypot(NAN, INFINITY));
    PUT(12, atan2pi(INFINITY, -INFINITY)), PUT(13, ceil(-0.5f)), PUT(14, rootn(-0.0f, 3));
    PUT(15, lgamma(2.0f)), PUT(16, half_exp(0.0f)), PUT(17, tanh(-INFINITY)), PUT(18, sign(NAN));
}
// @ gives -0.0 1.0 0.0 0.0 -inf 1.0 -inf -0.0 0.0 -inf -0.0 inf 0.75 -0.0 -0.0 0.0 1.0 -1.0 0.0

// # functions with no error
#define PUT(i, x) out[i] = as_int(x)
K {
    if (G)
        return;
    PUT(0, fmod(7.5f, -2.0f)), PUT(1, remainder(7.0f, 2.0f)), PUT(2, ldexp(3.0f, -2));
    PUT(3, nextafter(1.0f, 0.0f)), PUT(4, copysign(2.0f, -0.0f)), PUT(5, fdim(1.0f, 3.0f));
    PUT(6, maxmag(-3.0f, 2.0f)), PUT(7, minmag(-2.0f, 2.0f)), PUT(8, fmax(NAN, 4.0f));
    PUT(9, round(2.5f)), PUT(10, rint(2.5f)), PUT(11, logb(0.3f)), PUT(12, step(1.0f, 1.0f));
    PUT(13, clamp(9.0f, 1.0f, 2.0f)), PUT(14, fma(0x1.001p0f, 0x1.001p0f, -1.0f));
    PUT(15, mad(2.0f, 3.0f, 1.0f)), PUT(16, cross((float4)(1), (float4)(2)).w);
}
// @ gives 1.5 -1.0 0.75 0x3f7fffff -2.0 0.0 -3.0 -2.0 4.0 3.0 2.0 -2.0 1.0 2.0 0x1.0008p-11 7.0 0.0

// # second results
K {
    float whole;
    int n;
    if (G)
        return;
    out[0] = as_int(fract(-1e-10f, &whole)), out[1] = whole;
    out[2] = as_int(modf(-2.25f, &whole)), out[3] = whole;
    out[4] = as_int(frexp(12.0f, &n)), out[5] = n;
    out[6] = as_int(remquo(-7.0f, 2.0f, out + 7));
    lgamma_r(-0.5f, out + 8);
    frexp((float3)(1, 2, 4), (global int3 *)raw);
    out[9] = raw[2];
}
// @ gives 0x3f7fffff -1 -0.25 -2 0.75 4 1.0 -4 -1 3

// # second result outside its buffer
K { frexp(1.0f, out + 64); } // problem out-of-bounds

// # high bits of a quotient
K { int n; remquo(1000.0f, 1.0f, &n); out[G] = G ? n & 127 : n; } // open unspecified
// @ allows 0 104 1000
// @ forbids 1 105 1000

// # three ulps
K { out[G] = as_int(exp2(1.5f)); } // open rounding
// @ allows 0 0x403504f1 0x403504f6
// @ forbids 0 0x403504f0 0x403504f7

// # four in the embedded profile
K { out[G] = as_int(exp2(1.5f)); } // open rounding
// @ device embedded
// @ allows 0 0x403504f0 0x403504f7
// @ forbids 0 0x403504ef 0x403504f8

// # double
K { out[G] = as_long(exp2(1.5)); } // open rounding
// @ allows 0 0x667f3bca 0x667f3bcf
// @ forbids 0 0x667f3bc9 0x667f3bd0

// # half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
K { out[G] = as_ushort(exp2(1.5h)); } // open rounding
// @ allows 0 0x41a7 0x41aa
// @ forbids 0 0x41a6 0x41ab

// # square root
K { out[G] = as_int(sqrt(9.0f)); } // open rounding
// @ allows 0 0x40400003
// @ forbids 0 0x40400004

// # square root that must be correctly rounded
K { out[G] = as_int(sqrt(2.0f)); }
// @ options -cl-fp32-correctly-rounded-divide-sqrt
// @ gives 0x3fb504f3

// # half_ functions
K { out[G] = as_int(half_sqrt(9.0f)); } // open rounding
// @ allows 0 0x40402000
// @ forbids 0 0x40402020

// # half_ functions flush on any device
K { out[G] = as_int(half_sqrt(1e-40f)); } // open denormal
// @ device denormals
// @ allows 0 0.0 1e-20

// # native_ functions
K { out[G] = as_int(native_sin(0.0f) + native_powr(0.0f, 0.0f)); } // open native
// @ free 8

// # no bound
K { out[G] = as_int(G % 2 ? lgamma(3.5f) : (float)mad(1.0, 2.0, 3.0)); } // open accuracy
// @ free 8

// # mad is fused or not
K { out[G] = as_int(mad(0x1.001p0f, 0x1.001p0f, -1.0f)); } // open rounding
// @ allows 0 0x1.0008p-11 0x1p-11
// @ forbids 0 0x1.001p-11

// # NaN from outside the domain
K { out[G] = as_int(G % 2 ? acos(2.0f) : nan(5u)); } // open nan
// @ allows 0 0x7fc00005 0xffc00000
// @ forbids 1 0.0 inf

// # an operand that may be outside the domain
K { out[G] = as_int(acos(sin(M_PI_2_F))); } // open rounding
// @ free 8

// # a pole inside an operand's span
K { out[G] = as_int(tan(acos(0.0f))); } // open rounding
// @ allows 0 1e7 -1e7

// # a step inside an operand's span
K { out[G] = floor(sqrt(G ? 10.0f : 9.0f)); } // open rounding
// @ allows 0 2 3
// @ forbids 0 1 4
// @ forbids 1 2 4

// # clamp bounds what was free
K { out[G] = clamp(native_exp(1.0f), 0.0f, 5.0f); } // open native
// @ allows 0 0 5
// @ forbids 0 -1 6

// # one infinity in min
K { out[G] = as_int(min(INFINITY, 1.0f)); } // open unspecified
// @ free 8

// # two infinities in min
K { float x = min(INFINITY, -INFINITY); } // problem bad-argument: min(inf, -inf)

// # mix
K { out[G] = as_int(mix(0.0f, 1.0f, 0.5f)); } // open rounding
// @ allows 0 0.5009
// @ forbids 0 0.502

// # mix extrapolates
K { out[G] = as_int(mix(0.0f, 1.0f, 2.0f)); } // open bad-argument // warning bad-argument
// @ free 8

// # smoothstep
K { out[G] = as_int(smoothstep(1.0f, 3.0f, 1.5f)); } // open rounding
// @ allows 0 0.156259
// @ forbids 0 0.15627

// # relaxed sine
K { out[G] = as_int(sin(G ? 4.0f : 0.0f)); } // open unsafe-math
// @ options -cl-fast-relaxed-math
// @ free 7
// @ allows 0 0.00048
// @ forbids 0 0.0005

// # relaxed functions that may be derived
K { out[G] = as_int(G ? log1p(1e-9f) : expm1(1e-9f)); } // open unsafe-math
// @ options -cl-unsafe-math-optimizations
// @ allows 0 0.0
// @ allows 1 0.0
// @ forbids 1 1e-5

// # dot errs by the square of its largest operand
K { out[G] = as_int(dot((float2)(1024, 0), (float2)(0, 1))); } // open rounding
// @ allows 0 0.375 -0.375
// @ forbids 0 0.38

// # length does not overflow
K { out[G] = as_int(length((float2)(3e30f, 4e30f))); } // open rounding
// @ allows 0 5e30
// @ forbids 0 inf 5.0001e30

// # fast_length may
K { out[G] = as_int(fast_length((float2)(3, 4) * (G ? 1e-30f : 1e30f))); } // open rounding
// @ allows 0 5e30 inf
// @ allows 1 5e-30 0.0

// # fast_normalize may give back a short vector
K { out[G] = as_int(fast_normalize((float2)(3e-30f, 4e-30f)).x); } // open rounding
// @ allows 0 3e-30 0.6
// @ forbids 0 -0.6

// # normalize of infinities
K { out[G] = as_int(normalize((float3)(INFINITY, 5, -INFINITY)).z); } // open rounding
// @ allows 0 -0.70710678
// @ forbids 0 -0.7072 nan

// # distance
K { out[G] = as_int(distance((float2)(1, 2), (float2)(4, 6))); } // open rounding
// @ allows 0 5.000003
// @ forbids 0 5.00001

// # a fused sum of zeros keeps their sign
K { out[G] = signbit(fma(0.0, -0.0, G ? 0.0 : -0.0)); }
// @ gives 1 0 0 0
