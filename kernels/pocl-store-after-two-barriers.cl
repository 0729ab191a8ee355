/*!
[config]
name: pocl-store-after-two-barriers
#@ note: PoCL 7.1 runs the last store for a work-item that does not exist.
clc_version_min: 12

[test]
kernel_name: entry
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[2] 0 0
arg_out: 0 buffer uint[2] 1 1
!*/

kernel void entry(global uint *out)
{
    uint team = get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (team + 20 & 2U)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1U;
}
