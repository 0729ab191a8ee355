/*!
[config]
name: nvidia-mad_sat-long
#@ note: NVIDIA 580 does not saturate mad_sat on long.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer long[1] 0
arg_out: 0 buffer long[1] 9223372036854775807
!*/

kernel void entry(global long *out0)
{
    *out0 = mad_sat(0x100000000L, 0xffffffffL, 7L);
}
