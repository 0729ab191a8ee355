/*!
[config]
name: intel-mad_sat-negative
#@ note: Intel's CPU runtime 2026.2 saturates mad_sat(0, x, -1) upwards.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0xffffffff
!*/

kernel void entry(global uint *answer)
{
    *answer = mad_sat(0, (int)get_global_id(0), -1);
}
