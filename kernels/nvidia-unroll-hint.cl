/*!
[config]
name: nvidia-unroll-hint
#@ note: NVIDIA 580 runs a loop with an unroll hint once too often.
clc_version_min: 12

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 3
arg_in: 1 uint 2
!*/

kernel void entry(global uint *answer, uint value)
{
    uchar s = 1;
    __attribute__((opencl_unroll_hint(3)))
    for (int level = 0; level + 1 <= min(value, 7U); level++)
        s += 1;
    *answer = s;
}
