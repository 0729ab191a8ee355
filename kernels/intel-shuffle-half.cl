/*!
[config]
name: intel-shuffle-half
#@ note: Intel's CPU runtime 2026.2 cannot link shuffle of constants on half.
clc_version_min: 11
require_device_extensions: cl_khr_fp16
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void entry(global half2 *out0)
{
    *out0 = shuffle((half2)(1.0f), (ushort2)(0xfff4));
}
