// # generic pointers
void add(int *p, int n) { *p += n; }
K {
    local int tile[4];
    int x = 1;
    tile[L] = 2;
    add(&x, 1);
    add(tile + L, 1);
    add(out + G, x * 10 + tile[L]);
}
// @ options -cl-std=CL2.0
// @ gives 23 23

// # generic pointer past its object
void add(int *p, int n) { p[n] += 1; } // problem out-of-bounds: of 'x'
K { int x = 1; add(&x, G); }
// @ options -cl-std=CL2.0

// # which space a generic pointer is in
int where(int *p) { return !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p); }
K {
    local int l;
    int x;
    out[G] = 100 * where(out) + 10 * where(&l) + where(&x);
}
// @ options -cl-std=CL3.0
// @ gives 124

// # generic pointer cast to the wrong space
K {
    int x = 1, *p = &x;
    out[G] = *(global int *)p; // problem invalid-access: another address space
}
// @ options -cl-std=CL2.0

// # variables at program scope
global int table[3] = { 5, 6, 7 }, *global last = &table[2];
constant int one = 1, *constant ones[1] = { &one };
K {
    static global int zero;
    out[G] = *last + *ones[0] + zero;
}
// @ options -cl-std=CL2.0
// @ gives 8

// # race on a variable at program scope
global int total;
K { total += G; } // problem data-race: 'total'
// @ options -cl-std=CL2.0

// # non-uniform work-groups
K {
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = 10 * get_local_size(0) + get_enqueued_local_size(0) + 100 * get_num_groups(0);
}
// @ options -cl-std=CL2.0
// @ launch 6 4
// @ gives 244 244 244 244 224 224 0

// # the last work-group is taken for a whole one
K {
    local int tile[4];
    tile[L] = G;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = tile[3 - L]; // problem uninitialised
}
// @ options -cl-std=CL2.0
// @ launch 6 4

// # non-uniform work-groups in OpenCL C 1.2
K { out[G] = 1; } // problem bad-launch: no multiple
// @ launch 6 4

// # the size that the kernel requires
__attribute__((reqd_work_group_size(2, 1, 1))) K { out[G] = 1; } // problem bad-launch: requires

// # half
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
K {
    half2 v = (half2)(2048, 1) + (half)in[1];
    out[G] = (int)v.x + (int)v.y;
}
// @ gives 2050

// # half that does not fit
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
K { out[G] = (int)((half)300 * (half)(in[30] * 10)); } // problem float-to-int: inf

// # double
K { out[G] = (int)((16777216.0 + in[1]) / in[1] - 16777216.0); }
// @ gives 1

// # templates, classes and references
template <typename T, int N> struct ring {
    T items[N];
    int next = 0;
    void push(const T &x) { items[next++ % N] = x; }
    T sum() const { T s = 0; for (T x : items) s += x; return s; }
};
namespace n { constexpr int twice(int x) { return 2 * x; } }
K {
    ring<int, 3> r;
    auto square = [&](int x) { return x * x + G; };
    for (int i = 0; i < 4; i++)
        r.push(square(i));
    out[G] = n::twice(r.sum());
}
// @ options -cl-std=CLC++
// @ gives 28 34

// # template that leaves its array
template <int N> struct row {
    int items[N], after;
    int &operator[](int i) { return items[i]; }
};
K {
    row<4> r;
    r[G] = 1; // problem out-of-bounds: index 4 of 4
}
// @ options -cl-std=CLC++2021

// # signed vectors in a template
template <typename T> T twice(T x) { return x + x; } // problem signed-overflow: in lane 0
K { uint2 u = twice((uint2)(INT_MAX)); int2 v = twice((int2)(INT_MAX)); }
// @ options -cl-std=CLC++

// # long long
K {
    long long wide = 3LL << 40;
    out[G] = (int)((wide * in[5] + 7) >> 40) + (int)(wide / in[3] % 1000);
}
// @ gives 791

// # long long that needs its 128 bits
K { out[G] = (int)(((unsigned long long)ULONG_MAX * in[8]) >> 64); } // open not-portable
// @ gives 7

// # addresses of 32 bits
struct s { char c; global int *p; };
K {
    struct s v = { 1, out }, w = v;
    w.p[G] = sizeof v + (int)((ulong)(get_global_id(0) - 8) >> 32);
}
// @ device 32-bit
// @ gives 8

// # inline assembly
K { asm volatile("mov.u32 %0, %%laneid;" : "=r"(out[G])); } // unsupported: inline assembly

// # a vendor's builtin
K { out[G] = amd_bfe(G, 1, 2); } // unsupported: amd_bfe

// # pipes
kernel void k(global int *out, read_only pipe int p, global int *raw) {} // unsupported: pipe int
// @ options -cl-std=CL2.0

// # what is unsupported and does not run
K {
    if (G > 100)
        __builtin_trap(); // warning not-portable
}

// # a vendor's branch is not the usual device's
K {
#ifdef cl_amd_media_ops
    out[G] = amd_pack(0);
#elif defined cl_khr_fp64
    out[G] = 2;
#endif
}
// @ gives 2

// # lines are those of the text
#line 900
K { out[G - 1] = 1; } // problem out-of-bounds

// # constants that are cut into other lanes
K { out[G] = (~as_int2(5L)).x + as_uchar4(0x01020304).y; }
// @ gives -3
