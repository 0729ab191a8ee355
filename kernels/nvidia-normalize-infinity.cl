/*!
[config]
name: nvidia-normalize-infinity
#@ note: NVIDIA 580 normalises a vector with an infinity to NaN.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float2[1] 0.0 0.0
arg_out: 0 buffer float2[1] 1.0 -0.0 tolerance 8 ulp
arg_in: 1 buffer float2[1] inf -4.294967e+09
!*/

kernel void entry(global float2 *out0, global float2 *in1)
{
    *out0 = normalize(*in1);
}
