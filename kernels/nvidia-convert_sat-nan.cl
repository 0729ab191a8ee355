/*!
[config]
name: nvidia-convert_sat-nan
#@ note: NVIDIA 580 does not saturate NaN to 0.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer long[1] 0
arg_out: 0 buffer long[1] 0
!*/

kernel void entry(global long *out0)
{
    *out0 = convert_long_sat(NAN);
}
