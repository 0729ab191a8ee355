/*!
[config]
name: pocl-atanpi-zero
#@ note: PoCL 7.1 loses the sign of zero in atanpi.
clc_version_min: 11
require_device_extensions: cl_khr_fp64

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer ulong[1] 0
arg_out: 0 buffer ulong[1] 0x8000000000000000
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void entry(global double *out0)
{
    *out0 = atanpi(-0.0);
}
