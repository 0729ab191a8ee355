/*!
[config]
name: seed-1182953734
#@ note: bugctl generate --seed 1182953734
clc_version_min: 11

[test]
name: seed 1182953734
kernel_name: kernel_1182953734
dimensions: 1
global_size: 16 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[16] repeat 0
#@ compare: 0
arg_in: 1 buffer uint[64] 0x8242c4e1 0x856865f 0xcd75a7fa 0x6e5afc77 0x627bee93 0x9e804e55 \
    0xe69ee8a8 0xeb813ac8 0x55bed53c 0x4b504291 0x16d47c7d 0x663ea27 0x27e1f29f 0x4505922a \
    0x376c4d15 0x7a4fdccb 0xb90bbfda 0x9ee50bbc 0xeeaeb3b6 0x5ff8c34d 0xbb32f622 0xa60cd194 \
    0x9ce82c68 0xb125462c 0x638b88f 0x1c87c638 0xe57a1ce 0x9214fa27 0x8096b15a 0x2899862d \
    0xa3b7e68 0x4e3b7dc1 0x18e18882 0xc49aea19 0xbb25c5be 0xaa2b2bf2 0x4da508fc 0xb67998b \
    0x4b5713c1 0x20813e12 0x55fc7a51 0x9c5a606d 0xac2b0a1a 0xda5362ee 0x155d235c 0x97f04764 \
    0xcbd19fbf 0xde77c47e 0x762e50de 0x357985 0x448848e3 0x22f61767 0xe3c8ca92 0x7937704e \
    0xbe5c1d8d 0x38a7cd75 0xb8b6b5c0 0x352e71e8 0xbab58648 0xb0536748 0x3d41802e 0xb5342ce2 \
    0xfcb9270a 0x1e53b14e
!*/

typedef struct {
    int m;
    int2 delta;
    int b;
} S_r_1182953734;

constant ulong table_v_1182953734[4] = {6UL, 0x48d024fadf53143fUL, 1UL, 0x8000000000000000UL};
constant int2 table_row_1182953734[6] =
    {(int2)(-902589263, -1052822170), (int2)(9), (int2)(5), (int2)(-1), (int2)(2100219314),
        (int2)(2097152)};

int get_n_1182953734(int head, long c)
{
    uint y = (uint)c & ((uint)table_row_1182953734[4].y | (uint)head);
    head = (int)c;
    y = y * 39U + (uint)((long)(abs((long)head) *
                (ulong)all((long2)((long)table_v_1182953734[0]))));
    if (((uint)head & 4U) != 0)
        return (((uint)table_row_1182953734[0].x - y) & 8U) != 0 ? 9 : (~INT_MIN);
    return (INT_MIN ^ (int)y);
}

kernel void kernel_1182953734(global uint *dst, global const uint *src)
{
    uint me = get_global_id(0);
    uint span = src[me];
    int part = (int)src[me + 18];
    S_r_1182953734 left = {536870912, table_row_1182953734[1], 5};
    ulong code = (ulong)left.m;
    S_r_1182953734 a = left;
    ulong tail = (ulong)me;
    code += mul_hi((ulong)get_n_1182953734(a.b, (long)left.b), (ulong)((int)tail != left.b));
    left.b ^= a.delta.x & 524287;
    if ((7U + (uint)code) <= me) {
        S_r_1182953734 rest = left;
        for (uint mark = 0; mark < ((uint)a.delta.x % 3U + 1U); mark++) {
            left.b ^= (int)src[me + 28];
            a.m = ~(int)((uint)left.m + (uint)rest.m);
        }
        span = span * 31U + (uint)rest.b;
        span = span + (uint)rest.b;
    } else {
        if ((int)all((int2)((int)src[me + 28])) > ((int)code & (int)src[me + 37])) {
            a.m ^= (get_n_1182953734((int)code, (long)tail) & 127) -
                (((me & 8U) != 0 ? (int)code : a.m) & 127);
            span = span * 25U + (uint)((long)(((ulong)span | table_v_1182953734[2]) *
                        (1UL * (ulong)me)));
        } else {
            for (uint edge = 0; edge < (span & 3U); edge++) {
                ulong bias = (int)edge != (int)span ? (ulong)a.m : tail;
                bias ^= ~(ulong)get_n_1182953734(part, (long)table_row_1182953734[1].y);
                span = span * 31U + (uint)(bias >> 29);
            }
            span = span * 21U + (uint)(((int2)(get_n_1182953734(get_n_1182953734((int)tail,
                            (long)a.b), (long)me))).s0);
            uint w = 0;
            do {
                span = span * 29U + (uint)(((int)all((int2)((int)src[me + 46])) > (int)tail ?
                            (a.m & (int)w) : a.delta.s1));
                a.b ^= mul24((int)w >> 12, (3 ^ (int)code) >> 21);
            } while (++w < 3U);
        }
        left.delta ^= ((int2)(left.b) < left.delta) |
            convert_int2((uint2)((uint)code) + (uint2)((uint)a.b));
        code ^= hadd(code, (ulong)get_n_1182953734(left.m, (long)left.delta.y));
    }
    left.b ^= mul24((int)((span & 8U) != 0) >> 12, get_n_1182953734((int)code, (long)me) >> 21);
    span = span * 3U + (uint)((long)get_n_1182953734(mul24(794362071 >> 12, (int)tail >> 21),
                ~(long)table_v_1182953734[3]));
    span = span * 25U + (uint)((ulong)all((long2)((long)get_n_1182953734(table_row_1182953734[4].s0,
                    (long)tail))));
    uint s = 0;
    while (s++ < 2U) {
        if ((int)tail != (int)tail) {
            dst[me] ^= span;
            return;
        }
        ulong node = (ulong)get_n_1182953734(a.b, (long)code) & (0x8000000000000000UL & code);
        span = span * 5U - (uint)(node >> 29);
    }
    span = span * 33U + (uint)(((mad_hi(0x78c91769U, (uint)code, 0x80000000U) & 32U) != 0 ?
                ((int)code | a.m) : (int)((uint)tail + (uint)code)));
    span = span + (uint)part;
    span = span + (uint)left.m;
    span = span * 0x1000193U + (uint)left.b;
    span = span * 33U ^ (uint)code;
    span = span ^ (uint)a.m;
    span = span * 0x1000193U + (uint)a.delta.s0;
    span = span * 31U + (uint)(tail >> 29);
    dst[me] ^= span;
}
