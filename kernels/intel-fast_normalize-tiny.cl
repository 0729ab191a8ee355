/*!
[config]
name: intel-fast_normalize-tiny
#@ note: Intel's CPU runtime 2026.2 normalises a tiny vector to infinity.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float2[1] 0.0 0.0
arg_out: 0 buffer float2[1] 1.0 0.0 tolerance 8388608 ulp
#@ tolerance: 0 1.0 8210 ulp
arg_in: 1 buffer float2[1] 5.421011e-20 0.0
!*/

kernel void entry(global float2 *out0, global float2 *in1)
{
    *out0 = fast_normalize(*in1);
}
