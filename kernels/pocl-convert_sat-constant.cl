/*!
[config]
name: pocl-convert_sat-constant
#@ note: PoCL 7.1 drops the store of a saturated constant infinity.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int16[1] repeat 0
arg_out: 0 buffer int16[1] repeat 2147483647
!*/

kernel void entry(global int16 *out0)
{
    *out0 = convert_int16_sat_rtz((float16)(INFINITY));
}
