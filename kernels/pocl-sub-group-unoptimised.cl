/*!
[config]
name: pocl-sub-group-unoptimised
#@ note: PoCL 7.1 cannot launch an unoptimised kernel that has a sub-group function.
clc_version_min: 30
build_options: -cl-opt-disable -cl-std=CL3.0
require_device_extensions: cl_intel_subgroups cl_intel_required_subgroup_size
#@ require_device_features: __opencl_c_subgroups

[test]
kernel_name: entry
dimensions: 1
global_size: 16 0 0
local_size: 16 0 0
!*/

__attribute__((intel_reqd_sub_group_size(16))) kernel void entry()
{
    sub_group_all(1);
}
