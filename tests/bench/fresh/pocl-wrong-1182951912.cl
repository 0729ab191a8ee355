/*!
[config]
name: seed-1182951912
#@ note: bugctl generate --seed 1182951912
clc_version_min: 11

[test]
name: seed 1182951912
kernel_name: kernel_1182951912
dimensions: 1
global_size: 24 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[24] repeat 0
#@ compare: 0
arg_in: 1 buffer uint[64] 0x9d70dbe1 0x6f8ae693 0xeed46d57 0x26eba15c 0x17bb2b3f 0x8485bb15 \
    0x3b9f7093 0x3c573f87 0xfb9fa1bb 0x20c4772b 0x5708c4ee 0xcf21d4c1 0x494fceb6 0x36c890ee \
    0x68bce7d1 0xffc1b82 0x7e1bdcb9 0xea11b82f 0xb76dd6d1 0x4c317b5a 0xb83ae49e 0x95290a83 \
    0x409bad3 0xe5778b45 0x4e7c9801 0x3d9d5fd5 0x4f81f6b5 0x60ff3499 0x61d95ae5 0x9aeca219 \
    0x62500c26 0x1de68e68 0x78b26556 0x9ada3579 0x640ee078 0x5998f76c 0xb7c44ce1 0x97625785 \
    0xb74fa8c4 0xef2a3155 0xfb9b8b45 0x40022275 0x57dcb643 0xd5451904 0xf17f08ff 0xb6fafe47 \
    0x12bec38c 0xfbb32791 0x6eb0a88c 0x2c3fab56 0xc138aba9 0x580d41e 0xbe6465ab 0x8df3954f \
    0xfc31dd5b 0x31ce7550 0x5fb9d30f 0x5bf98b1 0xe8d172de 0x21223eb0 0x429d9abf 0xb0490236 \
    0x99d453d 0xf03c1acd
!*/

__attribute__((noinline)) uint get_mark_1182951912(uint q, int seen)
{
    uint v = (uint)((ulong)((char)q != (char)seen ? q : q) * (0x80000000U | q) >> 26);
    uint a = 0;
    while (a++ < 2U) {
        q += q;
        seen ^= (int)q | (int)q;
        v += (v & v) * (0xffffffffU ^ (uint)seen);
    }
    v = v * 3U + (uint)((~(~8UL)));
    v = v * 31U + (uint)((ushort)6);
    v = v * 15U + (uint)((char)(((char)(((char)seen & (char)127) - ((char)2 & (char)127)) &
                    (char)127) - ((char)((char)seen | (char)127) & (char)127)));
    return ((((uint)seen & 16U) != 0 ? q : (uint)((ulong)v * q >> 26)) ^ v);
}

__attribute__((noinline)) short get_carry_1182951912(short gain, int m, int part)
{
    uint s = get_mark_1182951912((uint)gain, (int)gain);
    s = s * 29U + (uint)((short)get_mark_1182951912(get_mark_1182951912(s, (int)s), part ^ m));
    m ^= 8192;
    if (((0xfffffffeU & (uint)m) & 1U) != 0) {
        m = (int)((uint)(((uint)gain & 8U) != 0) * (s ^ s));
    }
    return ((short)part ^ (short)s);
}

kernel void kernel_1182951912(global uint *out, global const uint *in)
{
    uint gid = get_global_id(0);
    uint slot = get_local_id(0);
    uint group = get_group_id(0);
    uint u = in[gid];
    volatile char word = (char)u;
    uchar c = (uchar)((uchar)u + (uchar)word) |
        (uchar)get_carry_1182951912((short)u, (int)in[gid + 40], (int)group);
    char edge = (char)get_mark_1182951912((uint)word ^ (uint)c, (int)gid | (int)c);
    ulong level = (ulong)edge;
    ulong p = 0xd33a485b0df0b025UL;
    p ^= ((in[gid + 33] & 16U) != 0 ? level : p) - (ulong)word;
    for (uint row = 0; row < 3U; row++) {
        p ^= 16UL;
    }
    if (in[group + 0] & 128U) {
        u = u * 13U + (uint)((char)((char)((char)p | (char)c) - (char)((char)p - (char)p)));
        if (in[group + 13] & 16U) {
            if (in[8] & 1U) {
                u = u * 11U + (uint)((int)get_carry_1182951912((char)64 <= edge ? (short)slot :
                            (short)edge, (int)c, ((int)c & 127) - ((int)level & 127)));
                c = (uchar)((uint)(uchar)u * (uchar)p) ^ (uchar)edge;
                barrier(CLK_LOCAL_MEM_FENCE);
            }
        }
        level -= (char)p <= (char)get_carry_1182951912((short)group, (int)c, (int)c) ?
            ((7U & 16U) != 0 ? (ulong)word : (ulong)group) : ((ulong)c * (ulong)edge);
        volatile uchar tail = (uchar)word;
        u = u * 0x1000193U + (uint)tail;
    }
    short z = (short)p;
    int bits = (short)((short)level * (short)level) >=
        (short)(((uint)level & 1U) != 0 ? z : (short)p) ?
        ((uchar)level >= (uchar)gid ? (int)p : (int)edge) : 2147483647;
    if (in[group + 21] & 128U) {
        barrier(CLK_LOCAL_MEM_FENCE);
        switch ((uint)get_carry_1182951912(bits < (int)in[gid + 8] ? (short)word : z,
                    (int)get_carry_1182951912((short)c, (int)p, (int)p),
                    (int)(((uint)level & 32U) != 0)) % 5U) {
        case 0: {
            ulong *delta = &level;
            u = u * 31U + (uint)((*delta) >> 29);
        }
            break;
        case 3: {
            u = u * 35U + (uint)((short)((short)(~(short)64) != (short)((short)u | (short)c) ?
                        (short)group : (short)(((uint)c & 8U) != 0 ? (short)p : (short)p)));
            u = u * 41U + (uint)((uchar)z);
        }
        }
    }
    p = 0x8000000000000000UL;
    level ^= (ulong)bits;
    level -= (ulong)((group & 4U) != 0) * ((char)bits != (char)gid ? (ulong)z : level);
    u -= (uint)z;
    if (((slot | in[gid + 3]) & 1U) != 0) {
        volatile char left = (char)z;
        u = u * 33U ^ (uint)left;
    }
    level = (level < p ? p : level) - (p | (ulong)z);
    edge = (char)p;
    ulong *node = (ulong)get_carry_1182951912((short)group, (int)level, (int)z) <
        (p * (ulong)bits) ? &p : &level;
    if (in[28] & 8U) {
        barrier(CLK_LOCAL_MEM_FENCE);
        ulong right = (ulong)(((0xffffffffU & 2U) != 0) && ((short)level >= (short)bits));
        if ((char)get_mark_1182951912((uint)c, (int)z) < (char)z) {
            u = u * 41U + (uint)((uchar)((in[gid + 38] & 8U) != 0 ? (uchar)(~(uchar)z) :
                        (uchar)((uchar)in[gid + 2] + (uchar)z)));
        }
        u = u * 0x1000193U + (uint)right;
    }
    u = u * 31U + (uint)word;
    u = u * 0x1000193U + (uint)c;
    u = u ^ (uint)edge;
    u = u * 33U ^ (uint)level;
    u = u * 5U - (uint)(p >> 29);
    u = u * 0x1000193U + (uint)z;
    u = u + (uint)bits;
    u = u * 0x1000193U + (uint)((*node) >> 29);
    out[gid] = u;
}
