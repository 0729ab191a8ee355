/*!
[config]
name: pocl-sin-beside-huge-lane
#@ note: PoCL 7.1 gets the sine of a tiny lane wrong if another lane is huge.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float2[1] 0.0 0.0
arg_out: 0 buffer float2[1] 5.421011e-20 -0.97497743 tolerance 8 ulp
arg_in: 1 buffer float2[1] 5.421011e-20 -9.0071987e+15
!*/

kernel void entry(global float2 *out0, global float2 *in1)
{
    *out0 = sin(*in1);
}
