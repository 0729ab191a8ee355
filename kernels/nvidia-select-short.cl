/*!
[config]
name: nvidia-select-short
#@ note: NVIDIA 580 selects the wrong short by the result of max.
clc_version_min: 12

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 6
arg_in: 1 short -21234
!*/

kernel void entry(global uint *dst, short value2)
{
    *dst = select((short)6, value2, max(value2, (short)INT_MIN));
}
