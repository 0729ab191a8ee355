/*!
[config]
name: nvidia-spread-division
#@ note: NVIDIA 580 gets a spread scalar divided by a constant wrong beyond its first lane.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
arg_in: 1 uint 0
!*/

kernel void entry(global uint *out, uint bits)
{
    *out = (as_int2((uint2)(1U)) | (int2)(bits) / 23).s1;
}
