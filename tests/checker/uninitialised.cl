// # variable set on one path
K {
    int x;
    if (G != 3)
        x = 1;
    out[G] = x; // problem uninitialised: 'x' is read before it is set (work-item 3)
}

// # variable of a loop's body
K {
    for (int i = 0; i < 2; i++) {
        int x;
        if (i == 0)
            x = 1;
        out[G] += x; // problem uninitialised
    }
}

// # element that reaches an output
K {
    int a[2];
    a[0] = 1;
    int t = a[1] * 2; // problem uninitialised: read from 'a' ends up in 'out'
    out[G] = t;
}

// # element that decides a branch
K {
    int a[2];
    int t = a[1]; // problem uninitialised: decides a branch at line
    if (t)
        out[G] = 1;
}

// # element that decides a choice
K {
    int a[2];
    out[G] = a[1] ? 1 : 2; // problem uninitialised
}

// # element as an index
K {
    int a[2];
    out[a[1]] = 1; // problem uninitialised: is used in an address
}

// # element as an offset
K {
    int a[2];
    vstore2((int2)(1), a[1], out); // problem uninitialised: is used in an address
}

// # element as an argument
void f(int x) {}
K {
    int a[2];
    f(a[1]); // problem uninitialised: is passed to a function
}

// # element printed
K {
    int a[2];
    if (G == 0)
        printf("%d\n", a[1]); // problem uninitialised: is passed to a builtin
}

// # pointer
K {
    int *p;
    *p = 1; // problem uninitialised: 'p'
}

// # member after a copy
struct s { int a, b; };
int f(struct s v) { return v.b; } // problem uninitialised
K {
    struct s v, w;
    v.a = 1;
    w = v;
    out[G] = f(w);
}

// # lane
K {
    int4 v;
    v.xyz = (int3)(1, 2, 3);
    out[G] = (v + 1).w; // problem uninitialised
}

// # vector with no lane set
K {
    int4 v;
    int4 w = v; // problem uninitialised: 'v' is read before it is set
}

// # first lanes of a vector, set in every way
K {
    int4 a, b, c, d, e;
    int3 f, g;
    int8 h;
    a.x = G;
    b.wy = (int2)(1, 2);
    c.wzyx = G;
    d[in[1]] = 1;
    e.hi = b.wy;
    f.y = 1;
    g.zx = a.xx;
    h.odd.lo = (int2)(G, 1);
    out[G] = a.x + b.w + c.y + d.y + e.z + f.y + g.z + h.s3;
}

// # lane in a dot product
K {
    float4 v;
    v.xy = 1;
    out[G] = dot(v, v); // problem uninitialised
}

// # fourth lane of a 3-vector
K {
    int3 v = G;
    out[G] = v.hi.y; // problem uninitialised
}

// # rest of a union
K {
    union { char c; int i; } u;
    u.c = 1;
    out[G] = u.i; // problem uninitialised
}

// # local memory
K {
    local int tile[4];
    if (G < 4)
        tile[G] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = tile[0]; // problem uninitialised: 'tile'
}

// # local counter
K {
    local int n;
    atomic_inc(&n); // problem uninitialised: is changed by an atomic
}

// # buffer that the host never wrote
K { out[G] = raw[G]; } // problem uninitialised: 'raw'

// # buffer that the kernel writes first
K {
    raw[G] = 1;
    out[G] = raw[G];
}

// # through an async copy
K {
    local int tile[4];
    event_t e = async_work_group_copy(tile, raw, 4, 0);
    wait_group_events(1, &e);
    out[G] = tile[1]; // problem uninitialised
}

// # through a builtin's second result
K {
    float a[2], whole;
    fract(a[0], &whole); // problem uninitialised
    out[G] = whole;
}

// # partly set vector in an output
K {
    int4 v;
    v.xy = 1;
    ((global int4 *)out)[G] = v; // open uninitialised
}

// # partly set struct in a buffer that is no output
struct s { int a, b; };
K {
    struct s v;
    v.a = 1;
    ((global struct s *)raw)[G] = v;
    out[G] = raw[2 * G];
}

// # padded struct in an output
struct s { char c; int i; short3 v; };
kernel void k(global struct s *out, global const int *in, global struct s *raw)
{
    struct s v;
    v.c = 1;
    v.i = 2;
    v.v = (short3)(G);
    out[G] = v;
    for (int i = 0; i < sizeof v; i++)
        ((global char *)(raw + G))[i] = ((char *)&v)[i];
}

// # partly set things that are copied
struct s { char c; int a[3]; float4 v; };
struct s pass(struct s v) { return v; }
int4 twice(int4 v) { return v * 2; }
K {
    struct s v, w;
    v.c = 1;
    v.a[1] = 2;
    v.v.y = 3;
    w = pass(v);
    int a[4], b[4];
    a[2] = 1;
    for (int i = 0; i < 4; i++)
        b[i] = a[i];
    int4 q;
    q.z = 1;
    int unused;
    (void)unused;
    out[G] = w.c + w.a[1] + (int)w.v.y + b[2] + twice(q).z + abs(q).z + convert_char4(q).z;
}

// # lanes that are not chosen
K {
    int4 v, all = 1;
    v.xz = 2;
    int4 a = select(all, v, (int4)(-1, 0, -1, 0)), b = shuffle(v, (uint4)(0, 2, 4, 6));
    int4 c = shuffle2(v, all, (uint4)(0, 5, 2, 7)), d = bitselect(all, v, (int4)(-1, 0, 5, 0));
    int4 e = (int4)(-1, 0, -1, 0) ? v : all;
    float4 f;
    f.xyz = 1;
    vstore4(a + b + c + d + e + convert_int4(cross(f, f)), G, out);
}

// # lane that is chosen
K {
    int4 v, all = 1;
    v.xz = 2;
    out[G] = select(all, v, (int4)(-1)).y; // problem uninitialised
}

// # bytes that are masked or shifted away
K {
    union { uchar c[4]; uint i; } u;
    u.c[1] = 1;
    uchar4 v;
    v.x = 1;
    out[G] = (u.i & 0xff00) + (uchar)(u.i >> 8) + (as_uint(v) << 24);
}

// # 3-vectors
float3 scale(float3 v) { return v * 2; }
K {
    float3 v = (float3)(G, 1, 2), a[2];
    a[1] = scale(v).zyx;
    v.hi = a[1].xy;
    vstore3(convert_int3(normalize(v) * 0 + v), G, out);
    ((global int3 *)raw)[G] = (int3)(1, 2, 3);
    out[32 + G] = any(v > 0) + ((global int3 *)raw)[G].z + vload3(G, in).z;
}

// # lane by lane
K {
    global int4 *v = (global int4 *)raw + G;
    v->x = 1;
    v->yz = (int2)(G, 2);
    v->w = v->x;
    vstore4(*v, G, out);
}

// # halves and second results
K {
    short bits[4];
    float4 v;
    v.xy = 1.5f;
    vstore_half4(v, 0, (half *)bits);
    float4 whole;
    int exponent;
    fract(vload_half4(0, (half *)bits), &whole);
    frexp(2.0f, &exponent);
    out[G] = whole.y + exponent;
}

// # missing return
int f(int x)
{
    if (x < 5)
        return 1;
} // problem missing-return: (work-item 5)
K { out[G] = f(G); }

// # missing return of a vector
int3 f(int x)
{
    if (x < 5)
        return 1;
} // problem missing-return
K { int3 v = f(G); }

// # missing return of a struct
struct s { int a, b; };
struct s f(int x)
{
    if (x < 5)
        return (struct s){ 1, 2 };
} // problem missing-return
K { out[G] = f(G).b; }

// # missing return that nobody uses
struct s { int a, b; };
int f(global int *p) { *p = 1; }
struct s g(global int *p) { *p = 2; }
K { f(out + G); g(out + G); }

// # goto and switch
K {
    int n = 0, x;
again:
    if (n++ > 0)
        goto done;
    x = 1;
    goto again;
done:
    switch (G) { int y; case 0: y = 1; x += y; default: x++; }
    out[G] = x;
}
