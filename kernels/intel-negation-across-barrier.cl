/*!
[config]
name: intel-negation-across-barrier
#@ note: Intel's CPU runtime 2026.2 loses a negated value that is live across a barrier.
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
    float v = fma(1.0f, -(float)get_global_id(0), 1.0f);
    barrier(CLK_LOCAL_MEM_FENCE);
    *dst = v;
}
