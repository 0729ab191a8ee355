// # read past a buffer
K { out[G] = in[G + 57]; } // problem out-of-bounds: reads 4 bytes at offset 256 of 'in', which has 256 (work-item 7)

// # write before a buffer
K { out[G - 1] = 1; } // problem out-of-bounds: offset -4 of 'out'

// # private array
K {
    int a[4] = { 0 };
    a[G] = 1; // problem out-of-bounds: index 4 of 4
}

// # private array through a pointer
K {
    int a[4] = { 0 }, *p = a;
    p[G] = 1; // problem out-of-bounds: offset 16 of 'a'
}

// # so far out that it meets the next variable
K {
    int a[4] = { 0 }, b[4] = { 0 }, *p = a;
    out[G] = p[in[1] << 30]; // problem out-of-bounds: far outside 'a'
}

// # local array
K {
    local int tile[4];
    local int *p = tile;
    p[G] = 1; // problem out-of-bounds: of 'tile'
}

// # inner array
K {
    int m[4][2] = { 0 };
    m[0][G] = 1; // problem out-of-bounds: index 2 of 2
}

// # array in a struct
K {
    struct { struct { int x; } a[2]; int rest[8]; } s = { 0 };
    out[G] = s.a[G].x; // problem out-of-bounds: index 2 of 2
}

// # inner array through a saved pointer
K {
    int m[4][2] = { 0 }, *p = &m[0][in[3]];
    *p = 1; // problem out-of-bounds: index 3 of 2
}

// # pointers to the end of an array
K {
    int a[2][2] = { 1, 2, 3, 4 }, *end = &a[0][2];
    for (int *p = a[0]; p < end; p++)
        out[G] += *p;
    out[G] += end[-1] + (&a[1][2])[-1] + (end - a[0]);
}

// # lane read
K {
    int4 v[2] = { (int4)(0), (int4)(1) };
    out[G] = v[0][in[5] << 20]; // problem out-of-bounds: lane 5242880 of a vector of 4
}

// # lane written
K {
    int4 v[2] = { (int4)(0), (int4)(1) };
    v[0][G] = 1; // problem out-of-bounds: index 4 of 4
}

// # vload past the end
K { out[G] = vload4(G + 9, in).x; } // problem out-of-bounds: reads 16 bytes

// # atomic past the end
K { atomic_inc(out + 64); } // problem out-of-bounds

// # struct argument past the end
struct s { int a[4]; };
int f(struct s v) { return v.a[0]; }
K {
    struct s v = { 0 }, *p = &v;
    out[G] = f(p[1]); // problem out-of-bounds
}

// # async copy past the end
K {
    local int tile[4];
    event_t e = async_work_group_copy(tile, in, 5, 0);
    wait_group_events(1, &e); // problem out-of-bounds: of 'tile'
}

// # async copy that nobody waits for
K {
    local int tile[4];
    async_work_group_copy(tile, in, 4, 0);
} // problem invalid-access: without waiting

// # misaligned vector
K { out[G] = (*(global const int4 *)(in + 1)).y; } // problem misaligned: multiple of 16

// # misaligned vload
K { out[G] = vload4(0, (global const int *)((global const char *)in + 2)).x; } // problem misaligned

// # misaligned vloada_half
K { out[G] = vloada_half4(0, (global const half *)in + 2).x; } // problem misaligned: multiple of 8

// # misaligned atomic
K { atomic_inc((global int *)((global char *)out + 1)); } // problem misaligned

// # variable with too little alignment
K {
    char bytes[4] = { 1, 2, 3, 4 };
    int *p = (int *)bytes;
    out[G] = *p; // problem misaligned: aligned to 1 only
}

// # packed struct and aligned bytes
struct __attribute__((packed)) s { char c; int i; };
K {
    struct s v = { 1, G };
    char bytes[4] __attribute__((aligned(4))) = { 1, 2, 3, 4 };
    out[G] = v.i + *(int *)bytes + vload3(G, in + 1).z;
}

// # null pointer
K {
    global int *p = G ? out : 0;
    p[1] = 1; // problem null-pointer
}

// # variable of a function that has returned
int *f(void) { int x = 1; return &x; }
K { out[G] = *f(); } // problem dead-pointer

// # the same, when its buffer has a new owner
int *f(void) { int x = 1; return &x; }
int g(int *p) { int y = 2; return *p + y; } // problem dead-pointer
K { out[G] = g(f()); }

// # the same, kept in a struct that is copied
struct s { int *p; };
struct s f(int x) { struct s v = { &x }; return v; }
K {
    struct s a = f(1), b = a;
    *b.p = 2; // problem dead-pointer
}

// # variable of a block that was left
K {
    int *p;
    if (in[1]) {
        int x = 1;
        p = &x;
    }
    out[G] = *p; // problem dead-pointer: 'x' after the end of its block
}

// # the same, in a function that is called
int f(int *p) { return *p; } // problem dead-pointer
K {
    int *p;
    { int x = 1; p = &x; }
    out[G] = f(p);
}

// # variable of the turn before
K {
    int y = 0, *p = &y;
    for (int i = 0; i < 2; i++) {
        int x = i;
        out[G] += *p; // problem dead-pointer
        p = &x;
    }
}

// # pointers within their variables' lives
void add(int *p, int n) { { int t = n, *q = &t; *p += *q; } }
K {
    for (int i = 0, *p = &i; *p < 3; add(p, 1)) {
        int x = i, *q = &x;
        { int y = 1; add(q, y); add(&y, *q); }
        switch (x) { case 1: { int z = 2; add(&z, 1); break; } default: *q = 0; }
        out[G] += *q;
    }
}

// # constant memory
constant int table[2] = { 1, 2 };
K {
    union { constant int *c; global int *g; } u;
    u.c = table;
    *u.g = 3; // problem invalid-access: 'table', which is constant
}

// # const variable
K {
    const int x = G;
    *(int *)&x = 2; // problem invalid-access: 'x', which is constant
}

// # const array
void set(int *p) { p[1] = 0; } // problem invalid-access
K {
    const int a[2] = { 1, 2 };
    set((int *)a);
}

// # const objects that are only initialised
struct s { int a[40]; float3 v; };
struct s make(const int n) { struct s v = { 0 }; v.a[1] = n; v.a[1] += v.a[0]; return v; }
K {
    for (int i = 0; i < 2; i++) {
        const int a[20] = { G, i }, b[2] = { 1, 2 }, one[1] = { G };
        const struct s v = make(i), w = v, x = { { G } };
        const int4 q = (int4)(1, 2, G, i), r = (int4)(q.xy, q.wz), t = (int4)(q.x, 1, q.z, 2);
        int *const p = (int *)&i;
        *p += 0;
        out[G] = a[1] + b[i] + w.a[1] + x.a[0] + r.x + t.y + one[0];
    }
}

// # pointer as a number
K { out[G] = (size_t)out >> 4; } // open address-dependent

// # low bits of a private address
K {
    int x;
    out[G] = (size_t)&x % 8; // open address-dependent
}

// # address of a local variable
K {
    local int tile[4];
    out[G] = (size_t)tile >> 2; // open address-dependent
}

// # alignment test and round trip
K {
    int4 v = 1;
    size_t n = (size_t)&v;
    out[G] = n % 16 + *(int *)(n + 4);
}

// # order of different objects
K {
    int a, b;
    out[G] = &a < &b; // open address-dependent
}

// # order of different local objects
K {
    local int a, b;
    out[G] = &a < &b; // open address-dependent
}

// # difference of different objects
K { out[G] = out - in; } // open address-dependent

// # difference within one object
K {
    local int tile[4];
    local int *p = tile + L;
    out[G] = (out + G) - out + (p - tile) + (out == in) + (p > tile);
}

// # bytes of a pointer
K {
    union { global int *p; int n; } u = { out };
    out[G] = u.n; // open address-dependent
}

// # pointer copied by bytes
K {
    int x = 5, *p = &x, *q;
    for (int i = 0; i < sizeof p; i++)
        ((char *)&q)[i] = ((char *)&p)[i];
    out[G] = *q;
}

// # pointer left in an output
K { ((global int *global *)out)[G] = out; } // open address-dependent

// # pointer printed
K { if (G == 0) printf("%d%% %s %p\n", 1, "at", out); } // open address-dependent
