/*!
[config]
name: pocl-tanh-infinity
#@ note: PoCL 7.1 gives tanh of infinity as less than 1.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float[1] 0.0
arg_out: 0 buffer float[1] 1.0
!*/

kernel void entry(global float *out0)
{
    *out0 = tanh(INFINITY);
}
