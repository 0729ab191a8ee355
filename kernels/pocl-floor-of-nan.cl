/*!
[config]
name: pocl-floor-of-nan
#@ note: PoCL 7.1 folds floor of a constant NaN to 0.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer float2[1] 0.0 0.0
arg_out: 0 buffer float2[1] nan nan
!*/

kernel void entry(global float2 *out0)
{
    *out0 = floor((float2)(NAN));
}
