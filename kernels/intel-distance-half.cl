/*!
[config]
name: intel-distance-half
#@ note: Intel's CPU runtime 2026.2 gives a negative distance on half.
clc_version_min: 11
require_device_extensions: cl_khr_fp16

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer half[1] 0.0
arg_out: 0 buffer half[1] 1.0 tolerance 6 ulp
arg_in: 1 buffer half[1] -1.0
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void entry(global half *out0, global half *in1)
{
    *out0 = distance(*in1, *out0);
}
