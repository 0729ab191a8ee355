/*!
[config]
name: nvidia-convert_rte-constant
#@ note: NVIDIA 580 rounds a constant just above a half to 0.
clc_version_min: 11
require_device_extensions: cl_khr_fp64

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer int3[1] repeat 0
arg_out: 0 buffer int3[1] repeat 1
!*/

kernel void entry(global int3 *out0)
{
    *out0 = convert_int3_rte((double3)(1.0, 1.0, 0x1.0000000000001p-1));
}
