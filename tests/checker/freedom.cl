// # a quotient
K { out[G] = as_int(1.0f / in[3]); } // open rounding
// @ allows 0 0x3eaaaaa9 0x3eaaaaad
// @ forbids 0 0x3eaaaaa8 0x3eaaaaae

// # a quotient that must be correctly rounded
K { out[G] = as_int(1.0f / in[3]); }
// @ options -cl-fp32-correctly-rounded-divide-sqrt
// @ gives 0x3eaaaaab

// # an integer that the range decides
K { out[G] = 1000 * G + (int)(7.0f / in[2]); }
// @ gives 3 1003

// # an integer that it does not
K { out[G] = 1000 * G + (int)(6.0f / in[2]); } // open rounding
// @ allows 1 1002 1003
// @ forbids 1 1001 1004

// # a product that may be fused
K {
    float x = 1 + 0x1p-12f * in[1];
    float square = x * x;
    out[G] = as_int(square - 1); // open rounding
}
// @ allows 0 0x1p-11 0x1.0008p-11
// @ forbids 0 0x1.001p-11

// # one that may not
#pragma OPENCL FP_CONTRACT OFF
K {
    float x = 1 + 0x1p-12f * in[1];
    out[G] = as_int(x * x - 1);
}
// @ gives 0x1p-11

// # a product that waits in memory
K {
    float x[2] = { 1 + 0x1p-12f * in[1] };
    x[1] = x[0] * x[0];
    out[G] = as_int(x[in[1]] - 1); // open rounding
}
// @ allows 0 0x1p-11 0x1.0008p-11

// # doubles
K {
    double x = 1 + 0x1p-27 * in[1];
    out[G] = (x * x - 1 - 0x1p-26) * 0x1p54; // open rounding
}
// @ allows 0 0 1

// # a denormal double is rounded once
K {
    double most = as_double((1L << 52) - in[1]);
    out[G] = as_long(G & 1 ? most * (1 - 0x1p-53) : most / (1 + 0x1p-52)) - as_long(most);
}
// @ gives -1 0 -1 0

// # a long sum stays narrow
K {
    float sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += (0.1f * i) / (0.3f + i % 7); // open rounding
    out[G] = as_int(sum);
}
// @ forbids 0 37200.0 37300.0

// # a branch that rounding decides
K {
    int x = 10, y = 5;
    if (6.0f / in[2] < 3) // open rounding
        x = 12;
    out[G] = x;
    out[G + 8] = y;
}
// @ allows 0 10 12
// @ forbids 0 9 13
// @ forbids 8 6

// # a store that only another execution makes
void mark(global int *p) { *p = 1; }
K {
    if (G == 2 && 6.0f / in[2] < 3) // open rounding
        mark(out + 20);
    out[G] = 1;
}
// @ free 1
// @ allows 20 0 1

// # a store that another execution skips
K {
    if (6.0f / in[2] < 3) // open rounding
        return;
    out[G] = 1;
}
// @ free 8

// # a loop that rounding ends
K {
    int turns = 0, kept = G;
    for (float x = 0; x < 1; x += 1.0f / in[4]) // open rounding
        turns++;
    out[G] = turns;
    out[G + 8] = kept;
}
// @ allows 0 4 5
// @ forbids 8 1

// # a value that memory carries round such a loop
K {
    int a[2] = { 0, 0 };
    for (int i = 0; i < 3 && 6.0f / in[2] < 3; i++) { // open rounding
        if (a[1])
            out[G] = 1;
        a[1] = a[0];
        a[0] = 1;
    }
}
// @ allows 0 0 1

// # a switch on a range
K {
    switch ((int)(6.0f / in[2])) { // open rounding
    case 1: out[G] = 1; break;
    case 2: out[G + 8] = 1; break;
    case 3: out[G + 16] = 1; break;
    default: out[G + 24] = 1;
    }
}
// @ free 16

// # an index that rounding decides
K {
    int i = 6.0f / in[2]; // open rounding
    out[G] = in[i];
    if (G == 0)
        out[20 + i] = 1;
}
// @ free 10

// # an index that may leave its buffer
K { out[G] = in[(int)(6.0f / in[2]) - 3]; } // open rounding // warning rounding: not known to stay in bounds

// # a barrier that rounding decides
K {
    if (6.0f / in[2] < 3) // open rounding
        barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = 1;
}
// @ free 64

// # through local memory to another work-item
K {
    local float tile[4];
    tile[L] = L ? 1 : 1.0f / in[3]; // open rounding
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = as_int(tile[3 - L]);
}
// @ forbids 0 0x3f800001
// @ allows 3 0x3eaaaaad

// # the bits of a range that all have
K { out[G] = as_uint(1.0f / in[3]) >> 23; }
// @ gives 125

// # a denormal that may be flushed
K { out[G] = as_int(as_float(in[5]) * 2); } // open denormal
// @ allows 0 0 10

// # on a device that keeps it
K { out[G] = as_int(as_float(in[5]) * 2); }
// @ device denormals
// @ gives 10

// # unless the options say otherwise, even for doubles
K { out[G] = as_double((long)in[5]) * 2 > 0; } // open rounding
// @ device denormals
// @ options -cl-denorms-are-zero
// @ allows 0 0 1

// # a test for NaN
K { float x = NAN * in[1]; out[G] = x != x; }
// @ gives 1

// # a test for NaN under finite math
K { float x = as_float(0x7fc00000 + G); out[G] = x != x; } // open finite-math
// @ options -cl-finite-math-only
// @ allows 0 0 1

// # finite math on finite numbers
K { float x = in[3]; out[G] = x != x ? 0 : x * x; }
// @ options -cl-finite-math-only
// @ gives 9

// # the sign of a zero
K { out[G] = as_int(-0.0f * in[1]); } // open signed-zero
// @ options -cl-no-signed-zeros
// @ allows 0 0 0x80000000
// @ forbids 0 1

// # a sum that may be regrouped
K { out[G] = as_int((-1e8f * in[1] + 1e8f) + 1.0f); } // open unsafe-math
// @ options -cl-unsafe-math-optimizations
// @ allows 0 0.0 1.0

// # small terms that a large one may come before
K {
    float sum = 0;
    for (int i = 0; i < 100; i++)
        sum += in[1]; // open unsafe-math
    out[G] = as_int(sum + 16777216.0f);
}
// @ options -cl-fast-relaxed-math
// @ allows 0 16777216.0 16777316.0
// @ forbids 0 16778000.0

// # a device that rounds towards zero
K { out[G] = as_int(in[1] + 1e-7f); } // open rounding
// @ device embedded
// @ allows 0 0x3f800000 0x3f800001
// @ forbids 0 0x3f800002

// # a division by zero frees only its own result
K { out[G] = in[G] ? 1 : 7 / in[G] * 0 + (7 % in[G] & 0); } // warning division-by-zero
// @ gives 0 1

// # infinity is a number like any other
K { out[G] = in[1] < INFINITY && -HUGE_VALF < in[0]; }
// @ gives 1
