// # a float's bits changed through a uint pointer
K {
    float w[2] = { 1, 2 };
    ((uint *)w)[G & 1] ^= 0x80000000u;
    out[G] = w[0] < 0; // problem aliasing: reads as float what was stored in 'w' as int
}

// # the same in a buffer
K {
    ((global float *)out)[G] = 1;
    raw[G] = out[G]; // problem aliasing
}

// # a buffer that is read as other types, and converted in place
K {
    global float *f = (global float *)out;
    raw[G] = ((global const int4 *)in)[1].y + ((global const short *)in)[2] + ((global const char *)in)[4];
    f[G] = out[G] + 1;
    ((global int2 *)raw)[8 + G] = (int2)(1, 2);
    raw[G] += raw[16 + 2 * G] + *(global uint *)(raw + G);
}
// @ gives 1.0

// # another type after a barrier
K {
    local int tile[4];
    ((local float *)tile)[L] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[G] = tile[L];
}
// @ gives 1.0

// # a union that is named
K {
    union { float f; uint u; } v;
    float *p = &v.f;
    *p = 1;
    out[G] = v.u;
}
// @ gives 1.0

// # pointers into a union
int both(float *f, uint *u) { *f = 1; return *u; } // problem aliasing
K {
    union { float f; uint u; } v;
    out[G] = both(&v.f, &v.u);
}

// # one struct taken for another
struct a { int x, y; };
struct b { int x, y; };
K {
    struct a v;
    v.y = 1;
    out[G] = ((struct b *)&v)->y; // problem aliasing: reads as b
}

// # a struct through its members
struct inner { int x, y; };
struct outer { float f; struct inner in[1], one; };
int get(struct inner *p, int *q) { return p->y + *q; }
K {
    struct outer v;
    v.one.y = 1;
    v.in[0].x = 2;
    out[G] = get(&v.one, &v.in[0].x);
}
// @ gives 3

// # restrict pointers that overlap
void shift(global int *restrict to, global const int *restrict from)
{
    for (int i = 0; i < 3; i++)
        to[i] = from[i] + 1; // problem restrict: of 'out'
}
K { shift(out + 4 * G + 1, out + 4 * G); }

// # restrict pointers into one buffer that do not meet
void pass(global int *restrict p) { p[0] += 1; }
void comb(global int *restrict even, global const int *restrict odd, global const int *restrict again)
{
    for (int i = 0; i < 4; i += 2)
        even[i] = odd[i] + again[i] + 1;
    pass(even);
}
K { comb(out + 4 * G, out + 4 * G + 1, out + 4 * G + 1); }
// @ gives 2 0 1 0

// # a restrict pointer beside a plain one
int twice(int *restrict p, int *q) { *p = 1; *q = 2; return *p; } // problem restrict
K { int x; out[G] = twice(&x, &x); }

// # a loop down past the start
K {
    int a[4] = { 1, 2, 3, 4 };
    for (int *p = a + 3; p >= a; p--) // problem pointer-outside: offset -4 of 'a'
        out[G] += *p;
}

// # an array that counts from one
K {
    int a[4] = { 1, 2, 3, 4 }, *p = a - 1;
    out[G] = p[1]; // problem pointer-outside
}

// # a pointer that leaves a buffer, and is not used there
K {
    global const int *left = in + G - 1;
    out[G] = G > 0 ? *left : left[1];
}
// @ gives 0 0 1

// # one past an array, and the next
K {
    int a[2] = { 1, 2 }, b[2] = { 3, 4 };
    out[G] = a + in[2] == b; // open address-dependent
    out[G + 8] = a + in[1] == b;
}
// @ allows 0 0 1
// @ forbids 8 1

// # a call that changes what its expression reads
int bump(int *p) { return ++*p; }
K {
    int x = G;
    out[G] = x + bump(&x); // warning evaluation-order: 'x'
}

// # the same in a compound assignment
int bump(global int *p) { return ++*p; }
K { out[G] += bump(out + G); } // warning evaluation-order: 'out'

// # two calls that draw from one state
uint draw(uint *state) { return *state = *state * 5 + 1; }
K {
    uint state = G;
    out[G] = as_int(draw(&state) - draw(&state)); // warning evaluation-order: 'state'
}

// # calls that change other things
struct s { int a, b; };
int set(struct s *p) { int t[2] = { 1, 2 }; return p->a = t[p->b & 1]; }
K {
    struct s v = { 0, 5 }, w = v;
    for (int i = 0; i < 2; i++)
        v.b = v.b + set(&v) + as_int(set(&w) + v.b * 0);
    out[G] = v.b;
}
// @ gives 13
