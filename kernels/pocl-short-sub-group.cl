/*!
[config]
name: pocl-short-sub-group
#@ note: PoCL 7.1 takes the last sub-group for a whole one.
clc_version_min: 12
require_device_extensions: cl_intel_required_subgroup_size
#@ require_device_features: __opencl_c_subgroups

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/

__attribute__((intel_reqd_sub_group_size(16))) kernel void entry(global uint *result)
{
    *result = get_sub_group_size();
}
