/*!
[config]
name: intel-private-array-select
#@ note: Intel's CPU runtime 2026.2 loses a store to a private array that a chosen pointer reads.
clc_version_min: 30
#@ require_device_features: __opencl_c_generic_address_space

[test]
kernel_name: entry
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 0 1 2 3 4 5 6 7
arg_in: 1 int 1
!*/

kernel void entry(global int *v, int value)
{
    int carry[12];
    *carry = get_global_linear_id();
    int *x = value ? &carry[get_group_id(0)] : &value;
    carry[9] = 1;
    v[get_global_linear_id()] = *x;
}
