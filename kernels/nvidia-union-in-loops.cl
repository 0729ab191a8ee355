/*!
[config]
name: nvidia-union-in-loops
#@ note: NVIDIA 580 gets a union wrong that is indexed in nested loops.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[8] repeat 0
arg_out: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[8] 0x57426650 0x8f367483 0x48ee4a6 0x6244a0bc 0x5d5fdad1 0x7d7e1215 \
    0x9b5b3de9 0x4329cc0f
arg_in: 2 uint 0
!*/

typedef union {
    long q;
    uint2 s;
    int tail[2], y[2];
} U_mask;

kernel void entry(global uint *out, global uint *in, uint rest)
{
    uint b = in[6U];
    U_mask cell = {b};
    uint16 level = 6U - cell.s.s1111011000100011;
    for (; rest < cell.tail[cell.y[1]] % 3U + 1U; rest++)
        b *= 5U;
    for (uint bits = 0; bits < 2U; bits++) {
        uint d = 0;
        while (d++ < (0x1a386082U & 3U))
            if (0x7fffffffUL > b || !*in) {
                b = b * 5U + level.s1;
                cell.tail[bits] ^= 1;
            }
    }
    out[6U] = cell.s.s1;
}
