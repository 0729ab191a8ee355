/*!
[config]
name: nvidia-sub_sat-of-mul_hi
#@ note: NVIDIA 580 gives 0 for sub_sat of a mul_hi.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 3221
arg_in: 1 uint 0x246e1fe2
arg_in: 2 uint 0
!*/

kernel void entry(global uint *result, uint value, uint gid)
{
    result[gid] = sub_sat(mul_hi(value, (uint)22635), gid);
}
