/*!
[config]
name: intel-step-nan
#@ note: Intel's CPU runtime 2026.2 gives step(NaN, x) as 0 in vectorised code.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 8 0 0
local_size: NULL
arg_in: 0 buffer float[8] repeat 0.0
arg_out: 0 buffer float[8] repeat 1.0
arg_in: 1 buffer float[8] 0.0 nan -0.0029822977 -1.0 1.0 0.008753189 0.0 nan
!*/

kernel void entry(global float *out0, global float *in1)
{
    out0[get_global_id(0)] = step(in1[get_global_id(0)], 2.0f);
}
