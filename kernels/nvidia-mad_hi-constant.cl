/*!
[config]
name: nvidia-mad_hi-constant
#@ note: NVIDIA 580 folds mad_hi wrongly where its sum wraps.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 2147483647
!*/

kernel void entry(global int *out0)
{
    *out0 = mad_hi(2, -1, (int)0x80000000);
}
