/*!
[config]
name: pocl-update-after-barrier
#@ note: PoCL 7.1 gets the store after a conditional barrier wrong.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[7] repeat 0
arg_out: 0 buffer uint[7] 0 0 0 0 0 0 1
arg_in: 1 uint 0
!*/

kernel void entry(global uint *result, uint value)
{
    if (value)
        barrier(CLK_LOCAL_MEM_FENCE);
    result[6UL] ^= 1U;
}
