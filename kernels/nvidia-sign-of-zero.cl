/*!
[config]
name: nvidia-sign-of-zero
#@ note: NVIDIA 580 loses the sign of zero in sign.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0x80000000
!*/

kernel void entry(global float *out0)
{
    *out0 = sign(-0.0f);
}
