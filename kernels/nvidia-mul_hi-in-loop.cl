/*!
[config]
name: nvidia-mul_hi-in-loop
#@ note: NVIDIA 580 leaves the loop although mul_hi(1, x) is 0.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 2
arg_in: 1 uint 0
!*/

kernel void entry(global uint *result, uint lane)
{
    for (uint key = 0; key < 2U; key++) {
        lane += 1U;
        if (mul_hi(1U, lane))
            break;
    }
    *result = lane;
}
