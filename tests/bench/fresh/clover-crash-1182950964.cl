/*!
[config]
name: seed-1182950964
#@ note: bugctl generate --seed 1182950964
clc_version_min: 11

[test]
name: seed 1182950964
kernel_name: kernel_1182950964
dimensions: 1
global_size: 32 0 0
local_size: 16 0 0
arg_in: 0 buffer uint[32] repeat 0
#@ compare: 0
arg_in: 1 buffer uint[64] 0x66571580 0x759819da 0x1c040cac 0x70a10fc0 0x294ac240 0x21eb00ef \
    0xec88e0aa 0x22d13047 0xe4d664e7 0x2847f360 0xc48563af 0x201cda22 0xd748cd96 0x6ac74ad3 \
    0xc1c1d2a8 0x18d41b26 0x42467aa5 0xb42ae989 0x5404e450 0xdf3465a4 0x39b12de7 0x8ce2b2ab \
    0x9f5edfb7 0xc3cf7e55 0xa3c03d1 0x4665e811 0x36adf46a 0x979fc20f 0xa8b77171 0x26d9b8b3 \
    0x791bb66 0x8d784b9c 0xe0558c8b 0x153b2a9e 0x69090b7a 0x8c9f1f70 0x68ff8904 0x59a424db \
    0x3c6599b1 0x7b88a495 0xf4bc37ad 0x73ae6b99 0xc595d830 0x2b755c13 0xa44bf495 0xd701b573 \
    0x45d60c6d 0x95792f6b 0xfaf9513d 0x257a736d 0x1ebbf8e4 0xd0b25bf8 0xea8944b 0x72168d6d \
    0xa2ee8679 0x32ffeb83 0x9325bd7e 0x87e7d4f9 0xa527a10d 0xe022e62f 0xc1b8526a 0x40e7f058 \
    0x95c46d31 0x2f00bdca
!*/

typedef union {
    char carry[8];
    int m[2];
} U_v_1182950964;

kernel void kernel_1182950964(global uint *answer, global const uint *in)
{
    uint me = get_global_id(0);
    uint lid = get_local_id(0);
    uint grp = get_group_id(0);
    uint s = in[me];
    local uint word[16];
    ushort edge = (ushort)((uint)(ushort)me * (ushort)s) + (ushort)((ushort)s | (ushort)s);
    ushort p = (ushort)lid;
    U_v_1182950964 tail = {{(char)grp, (char)edge, (char)s, (char)9, (char)99, (char)me, (char)grp,
                (char)p}};
    short bits = (short)edge;
    short left = ((uint)bits & 16U) != 0 ? bits : (short)0;
    s = s * 29U + (uint)((ushort)((ushort)(p + edge) |
                (ushort)((ushort)32768 ^ (ushort)tail.m[1])));
    if (in[grp + 8] & 128U) {
        barrier(CLK_LOCAL_MEM_FENCE);
        s = s * 31U + (uint)((ushort)((ushort)lid ^
                    (ushort)((ushort)tail.carry[3] - (ushort)left)));
    }
    s = s * 13U + (uint)((short)((short)((short)p * left) & (short)(bits ^ (short)p)));
    short right = (short)me & left;
    tail.carry[4] ^= (((uint)left - (uint)bits) & 16U) != 0 ?
        (char)(((char)p & (char)127) - ((char)bits & (char)127)) :
        (char)(tail.carry[5] ^ (char)left);
    barrier(CLK_LOCAL_MEM_FENCE);
    left = (short)(((uint)((in[me + 18] & 32U) != 0) & 4U) != 0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    left ^= (short)((short)(bits ^ right) <= (short)(left & right));
    ushort y = (uint)(ushort)tail.carry[3] * (ushort)right;
    s = s * 27U + (uint)((ushort)(((in[me + 9] | in[me + 12]) & 8U) != 0 ? (ushort)(left != bits) :
                (ushort)left));
    for (uint d = 0; d < 2U; d++) {
        edge ^= y;
    }
    bits ^= bits * (short)((bits & (short)127) - (left & (short)127));
    s = s * 31U + (uint)((ushort)((ushort)(~(ushort)s) & (ushort)(p | (ushort)1024)));
    barrier(CLK_LOCAL_MEM_FENCE);
    ushort n = (ushort)((ushort)grp ^ (ushort)right) | (ushort)((ushort)grp | (ushort)me);
    ushort t = (ushort)left + (ushort)in[me + 4];
    if (in[10] & 4U) {
        if (in[grp + 7] & 8U) {
            for (uint b = 0; b < 2U; b++) {
                barrier(CLK_LOCAL_MEM_FENCE);
                n = (ushort)(left != (short)b ? edge : n) & (ushort)((ushort)b & y);
                s ^= (uint)((((uint)t * b) & 2U) != 0);
                s = s * 3U + (uint)((ushort)(((~(uint)right) & 4U) != 0));
            }
            event_t key = async_work_group_strided_copy(word, in + 15, 16, 2, 0);
            wait_group_events(1, &key);
            uint r = word[(lid + 14) % 16U];
            barrier(CLK_LOCAL_MEM_FENCE);
            s = s * 27U + (uint)((short)(((uint)edge & 4U) != 0 ? (short)in[me + 2] :
                        (short)((ushort)lid == (ushort)16)));
            s = s ^ r;
        } else {
            for (uint w = 0; w < 2U; w++) {
                left = (short)((((uint)tail.m[0] * 0x3fffffffU) & 1U) != 0);
            }
            event_t cell = async_work_group_copy(word, in + 15, 16, 0);
            wait_group_events(1, &cell);
            uint mark = word[(lid + 7) % 16U];
            barrier(CLK_LOCAL_MEM_FENCE);
            s = s * 31U + mark;
        }
        for (uint seen = 0; seen < in[30] % 4U; seen++) {
            if (in[7] & 64U) {
                s = s * 5U + (uint)((ushort)in[me + 22]);
                barrier(CLK_LOCAL_MEM_FENCE);
            } else {
                y ^= n;
            }
        }
    } else {
        s = s * 29U + (uint)((((ulong)lid ^ (ulong)bits) +
                    ((0xed700e48U & 4U) != 0 ? (ulong)y : (ulong)edge)));
    }
    s = s * 31U + (uint)edge;
    s = s ^ (uint)p;
    s = s * 33U ^ (uint)tail.carry[6];
    s = s * 5U - (uint)tail.carry[6];
    s = s * 31U + (uint)bits;
    s = s * 5U - (uint)left;
    s = s + (uint)right;
    s = s * 0x1000193U + (uint)y;
    s = s ^ (uint)n;
    s = s + (uint)t;
    answer[me] = s;
}
