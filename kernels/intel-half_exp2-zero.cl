/*!
[config]
name: intel-half_exp2-zero
#@ note: Intel's CPU runtime 2026.2 gives half_exp2(0) as less than 1.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float[1] 0.0
arg_out: 0 buffer float[1] 1.0
!*/

kernel void entry(global float *w)
{
    *w = half_exp2(0.0f);
}
