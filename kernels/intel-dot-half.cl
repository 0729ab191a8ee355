/*!
[config]
name: intel-dot-half
#@ note: Intel's CPU runtime 2026.2 cannot link dot on half.
clc_version_min: 11
require_device_extensions: cl_khr_fp16
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void entry(global half *out0)
{
    *out0 = dot(*out0, *out0);
}
