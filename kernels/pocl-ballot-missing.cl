/*!
[config]
name: pocl-ballot-missing
#@ note: PoCL 7.1 claims cl_khr_subgroup_ballot, and lacks most of its functions.
clc_version_min: 30
require_device_extensions: cl_khr_subgroup_ballot
!*/

kernel void entry(global uint *edge)
{
    *edge = sub_group_ballot_bit_count(1);
}
