/*!
[config]
name: pocl-abs_diff-constant
#@ note: PoCL 7.1 folds abs_diff to 0 where the difference is no int.
clc_version_min: 12

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0x80000001
!*/

kernel void entry(global uint *out)
{
    *out = abs_diff(1, INT_MIN);
}
