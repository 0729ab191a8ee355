/*!
[config]
name: pocl-local-load-before-barrier
#@ note: PoCL 7.1 sees a later store to local memory in a load from before the barrier.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/

kernel void entry(global uint *dst)
{
    uint lid = get_local_id(0);
    local int s[16];
    s[lid] = 1;
    int bits = s[lid % 16U];
    barrier(CLK_LOCAL_MEM_FENCE);
    s[lid] = 0;
    *dst = bits;
}
