/*!
[config]
name: intel-sub-group-mask
#@ note: Intel's CPU runtime 2026.2 aborts on a sub-group mask in a work-group of one.
clc_version_min: 30
require_device_extensions: cl_khr_subgroup_ballot

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
!*/

kernel void entry(global uint *result)
{
    *result = get_sub_group_lt_mask().x;
}
