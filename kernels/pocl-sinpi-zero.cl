/*!
[config]
name: pocl-sinpi-zero
#@ note: PoCL 7.1 gives sinpi of a positive integer the wrong zero.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
!*/

kernel void entry(global float *out0)
{
    *out0 = sinpi(1.0f);
}
