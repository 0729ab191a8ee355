/*!
[config]
name: intel-shuffle-mask
#@ note: Intel's CPU runtime 2026.2 does not ignore the high bits of a shuffle's mask.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[5] repeat 0
arg_out: 0 buffer uint[5] 0 0 0 0 1
arg_in: 1 uint 0
!*/

kernel void entry(global uint *out, uint carry)
{
    for (uint u = 0; u < 3U; u++)
        carry = shuffle((uint2)(1U), (uint2)(u)).s0;
    out[4U] = carry;
}
