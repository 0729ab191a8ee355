/*!
[config]
name: seed-1182951250
#@ note: bugctl generate --seed 1182951250
clc_version_min: 12

[test]
name: seed 1182951250
kernel_name: kernel_1182951250
dimensions: 1
global_size: 24 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[24] repeat 0
#@ compare: 0
arg_in: 1 buffer uint[64] 0xec0f0f16 0xa5192e9b 0xd4eb3f2f 0xd11a13db 0xf006bb09 0x2f04cd25 \
    0x82475b65 0xeb914b68 0x93bad865 0x791eaf41 0x44d45e3f 0x993f6865 0x1fbafda5 0xebb42eb4 \
    0xd90e61f3 0xb271d585 0x468cd41a 0x61d7f520 0xedf4841f 0x7000072 0xc78e0fd9 0xf383fbd7 \
    0x3ca7dfad 0x60d4402a 0xa5e834d3 0x3ccec20 0x7dcf8405 0x3bfc4353 0xca0d273c 0xffdc8f69 \
    0xd182d82d 0x685a7e57 0x8e7bf7ac 0x4a2d99db 0x78a8d4b4 0xd8479c95 0x6813f70e 0xd5141ecb \
    0x32882507 0x737a5a39 0x3234bda8 0x4e0855d1 0xb01acda1 0xe689e17d 0xddf822bd 0x5b69bcf5 \
    0xbd260a7d 0x7a0db7d7 0x3bba1221 0xe42586fe 0x96c73111 0xa16b43bc 0x82665f78 0x887d8193 \
    0xea7fa011 0xa61b0511 0xd05373ee 0x1c8fbccb 0xac1a605c 0xa10f73e6 0x2cffe428 0x1b7fb074 \
    0x324c7030 0xd06e428
!*/

char get_right_1182951250(char key, short a, uchar row)
{
    uint lane = (uint)row;
    if (((lane % (lane | 1U)) & 16U) != 0)
        goto past_acc;
    {
        lane = lane * 31U + (uint)((ushort)((ushort)lane / ((ushort)key | (ushort)1)));
        lane ^= (uint)row;
    }
past_acc:
    ;
    for (uint s = 0; s < ((0x45bc0f6fU / ((((uint)key & 4U) != 0 ? (uint)row : lane) | 1U)) % 3U +
                1U); s++) {
        row += (uchar)lane;
    }
    return (key ^ (char)lane);
}

kernel void kernel_1182951250(global uint *out, global const uint *src)
{
    uint gid = get_global_id(0);
    uint left = src[gid];
    uchar b[2] = {(uchar)127};
    ushort seen[5] = {(ushort)0};
    uchar level = (uchar)gid % ((uchar)254 | (uchar)1);
    uint bias = (uint)get_right_1182951250((uchar)gid != (uchar)left ? (char)b[1] : (char)-128,
            ~(short)left, (uint)b[1] != (uint)seen[1] ? level : level);
    for (uint span = 0; span < (popcount((~(uint)level)) % 3U + 1U); span++) {
        left = left * 25U + (uint)((short)(~(short)(level < level)));
        if ((uint)(seen[0]) >= ((uint)seen[3] / 29U)) {
            if ((ushort)((ushort)1024 % (seen[0] | (ushort)1)) <=
                    (ushort)get_right_1182951250((char)-128, (short)bias, (uchar)span))
                continue;
            bias ^= bias;
            left = left * 29U + (uint)(popcount(convert_char_sat((uchar)bias)));
        }
        left = left * 41U + (uint)(popcount((uchar)((uchar)90 & (uchar)span)));
    }
    bias ^= (uint)level;
    b[0] = (uchar)get_right_1182951250((char)bias, (short)bias - (short)level, b[(uint)b[0] % 2U]);
    if ((ushort)((ushort)left & (ushort)bias) == convert_ushort_sat((int)left)) {
        out[gid] ^= left;
        return;
    }
    ushort m = (ushort)get_right_1182951250((char)left - (char)bias, (short)level, b[1]);
    b[1] = (uchar)(((uint)level & 16U) != 0 ? (uchar)bias : (uchar)seen[2]) %
        ((uchar)(level | level) | (uchar)1);
    left = left * 15U + (uint)((short)((short)get_right_1182951250((char)seen[1],
                    (short)src[gid + 16], (uchar)seen[4]) / -(short)13));
    left = left * 17U + (uint)((char)(((bias & 1U) != 0) || !((5U & 16U) != 0)));
    left = left * 23U + (uint)((uchar)((uchar)((uchar)bias | (uchar)left) ^ b[bias % 2U]));
    for (uint bits = 0; bits < 3U; bits++) {
        for (uint t = 0; t < ((src[gid + 36] /
                        ((uint)get_right_1182951250((char)m, (short)bias, (uchar)bias) | 1U)) % 3U +
                    1U); t++) {
            for (uint mark = 0; mark < 2U; mark++) {
                if ((short)((short)bias / -(short)2) < (short)m)
                    continue;
                if (((uchar)seen[4] <= b[0]) && ((0x7fffffffU & 4U) != 0))
                    continue;
            }
            uchar c[3] = {(uchar)17};
            if (seen[1] > (ushort)65535) {
                ushort tag = (ushort)((uchar)t);
                level += (uchar)((uchar)((uchar)bias % (c[2] | (uchar)1)) | (uchar)t);
                left = left + (uint)tag;
            } else {
                left = left * 31U + (uint)((uchar)(popcount((uchar)16) ^ c[(uint)m % 3U]));
            }
            left = left ^ (uint)c[2];
            left = left + (uint)c[1];
        }
    }
    left = left * 0x1000193U + (uint)b[0];
    left = left ^ (uint)b[0];
    left = left ^ (uint)seen[4];
    left = left + (uint)seen[4];
    left = left + (uint)level;
    left = left + bias;
    left = left * 5U - (uint)m;
    out[gid] = left;
}
