/*!
[config]
name: seed-1182952928
#@ note: bugctl generate --seed 1182952928
clc_version_min: 11

[test]
name: seed 1182952928
kernel_name: kernel_1182952928
dimensions: 1
global_size: 16 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[16] repeat 0
#@ compare: 0
arg_in: 1 buffer uint[64] 0xf6099003 0x421e32df 0xa25aac41 0x5d741811 0xdaea3dd6 0x10e5362a \
    0xa1d91315 0x87c0e059 0x5d00a70b 0xd27641e1 0x3bf170a6 0xda96804b 0xfa946640 0xa454a32d \
    0x268a90ef 0x7e58e948 0x1b8fe635 0x2abbc4dc 0x95d9f80 0xd4dfba79 0xde45d770 0x31078d20 \
    0xc684feb1 0x8de9e661 0x2848b014 0xe5546a40 0x3735edde 0x1b00e980 0x3c437498 0xc098a09c \
    0x7c07bdfd 0x51e8f25d 0xbe4ce099 0xc94747fa 0x85332487 0x6fd5c4be 0x32fe82e4 0x467e0767 \
    0xa504b4fb 0x2172dbe3 0xbb80d2ac 0xfc791541 0x3af2dd12 0x2bf45be1 0x6a324142 0xbeebe6e9 \
    0x25dc48d 0xe0afbf7c 0x17bdc778 0x968be367 0xdb0ce152 0x4fd5e753 0xdf5a5ce3 0x4e3d9844 \
    0x79efd5f8 0x804e4116 0xb5f4d4ba 0x78b0ed3a 0xed701855 0x210770fe 0xcd2b558a 0x43764b66 \
    0x6829c896 0xe1e9e620
!*/

typedef struct {
    uchar tail;
    char acc;
    uint delta;
    char mark;
} S_r_1182952928;

uchar get_right_1182952928(uchar v, uchar bias)
{
    uint gain = (uint)bias & (uint)v;
    S_r_1182952928 n = {(uchar)gain, (char)1, 0xd83014eaU, (char)v};
    gain += ~rotate(1U, 0xda648b7aU);
    bias += (uchar)(~bias);
    volatile uchar s = (uchar)130 >> (uchar)29;
    s ^= s;
    volatile uchar x = (uchar)gain;
    return (s ^ (uchar)gain);
}

kernel void kernel_1182952928(global uint *out, global const uint *src)
{
    uint id = get_global_id(0);
    uint lid = get_local_id(0);
    uint group = get_group_id(0);
    uint c = src[id];
    local uint key[8];
    S_r_1182952928 p = {(uchar)lid, (char)-128, id, (char)c};
    S_r_1182952928 span = p;
    volatile uchar z = (uchar)p.acc;
    S_r_1182952928 cell = {z, (char)7, 0x100000U, (char)-113};
    c = ((uint)span.tail & (uint)p.mark) + (uint)p.mark;
    volatile char left = (char)span.delta;
    uint q = 0;
    do {
        char tag = (char)src[id + 46] & (char)src[id + 0];
        c = c * 9U + (uint)((~rotate(-288874886, (int)p.tail)));
        c = c + (uint)tag;
    } while (++q < (((src[id + 47] << (uint)z) & (src[id + 22] & (uint)cell.tail)) & 3U));
    c = c * 41U + (uint)((char)(rotate((char)src[id + 9], (char)6) ^
                (char)(((char)p.delta >> 1) - (left >> 1))));
    event_t a = async_work_group_strided_copy(key, src + 10, 8, 2, 0);
    wait_group_events(1, &a);
    uint d = key[(lid + 6) % 8U];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint m = 0;
    while (m++ < (group % 3U + 1U)) {
        left ^= (char)(~left) ^ (char)get_right_1182952928((uchar)left, (uchar)d);
        c = c * 35U + (uint)((uchar)span.delta);
    }
    left = (left >> 1) - ((char)((char)cell.delta - left) >> 1);
    S_r_1182952928 rest = p;
    for (uint u = 0; u < 3U; u++) {
        c = c * 35U + (uint)(-488885114);
        for (uint b = 0; b < 3U; b++) {
            rest.mark = (char)b;
        }
        S_r_1182952928 edge = rest;
        c = c * 31U + edge.delta;
        c = c * 5U - edge.delta;
    }
    rest = p;
    c -= (uint)get_right_1182952928((uchar)left, z);
    c = c * 21U + (uint)((int)cell.mark);
    S_r_1182952928 mask = {rest.tail, (char)-11, (uint)p.tail, cell.acc};
    S_r_1182952928 row = p;
    c = c * 7U + (uint)(rotate((char)127, rotate(row.acc, (char)rest.delta)));
    mask.delta -= group | id;
    for (uint w = 0; w < ((uint)get_right_1182952928((uchar)row.delta ^ mask.tail, ~(uchar)d) % 3U +
                1U); w++) {
        rest.tail -= (uchar)((uchar)c + rotate((uchar)group, (uchar)mask.acc));
        uchar bits = row.tail;
        c = c * 33U ^ (uint)bits;
    }
    rest.acc ^= rotate((char)((char)src[id + 4] * left), (char)((char)src[id + 38] - rest.mark));
    c = c * 17U + (uint)(get_right_1182952928(~(uchar)left, rest.tail >> (uchar)22));
    c = c * 25U + (uint)(row.tail);
    cell.mark = rotate((char)z, mask.acc) | rotate((char)mask.delta, mask.acc);
    c = c * 33U ^ p.delta;
    c = c + (uint)p.mark;
    c = c * 33U ^ (uint)span.acc;
    c = c * 5U - (uint)span.acc;
    c = c * 31U + (uint)z;
    c = c ^ (uint)cell.tail;
    c = c * 5U - (uint)cell.acc;
    c = c * 0x1000193U + (uint)left;
    c = c * 31U + d;
    c = c * 0x1000193U + (uint)rest.mark;
    c = c * 31U + (uint)rest.tail;
    c = c * 31U + (uint)mask.acc;
    c = c + (uint)mask.tail;
    c = c * 0x1000193U + row.delta;
    c = c + (uint)row.acc;
    out[id] += c;
}
