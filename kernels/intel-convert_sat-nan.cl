/*!
[config]
name: intel-convert_sat-nan
#@ note: Intel's CPU runtime 2026.2 does not saturate NaN to 0 in vectorised code.
clc_version_min: 11
require_device_extensions: cl_khr_fp16

[test]
kernel_name: entry
dimensions: 1
global_size: 32 0 0
local_size: NULL
arg_in: 0 buffer uint[32] repeat 0
arg_out: 0 buffer uint[32] 0 0 0 0 1 32752 710 0 0 0 0 0 9 0 32752 0 0 0 0 0 3 65504 0 0 1 0 0 0 \
    11 0 0xffffffff 0
arg_in: 1 buffer ushort[32] 0 64512 60151 49152 15555 30719 24972 46088 0 64511 46428 50759 18674 \
    46354 30719 45079 14335 32256 32924 54680 17122 31743 32256 51515 15361 45084 1024 56312 18835 \
    49408 31744 49854
!*/

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void entry(global uint *out0, global half *in1)
{
    out0[get_global_id(0)] = convert_uint_sat(in1[get_global_id(0)]);
}
