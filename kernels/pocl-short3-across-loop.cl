/*!
[config]
name: pocl-short3-across-loop
#@ note: PoCL 7.1 loses a lane of a short3 that is live across a loop.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[3] repeat 0
arg_out: 0 buffer uint[3] 0 0 39
arg_in: 1 buffer uint[5] repeat 0
arg_in: 2 short 0
arg_in: 3 int2 0 0
arg_in: 4 uint 0
!*/

kernel void entry(global uint *dst, global uint *n, short value, int2 value2, uint c)
{
    short3 carry_rest = convert_short3((uint3)(1U));
    if (all(value2))
        if ((char)carry_rest.s1)
            value = *dst;
    uint seen = 0;
    while (seen++ < 2U)
        c ^= value;
    atomic_max(&n[4], c);
    if (carry_rest.s2)
        value = 39U;
    dst[2U] = value;
}
