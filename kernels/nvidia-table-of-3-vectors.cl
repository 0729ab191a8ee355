/*!
[config]
name: nvidia-table-of-3-vectors
#@ note: NVIDIA 580 reads the wrong place in a constant table of 3-vectors.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
arg_in: 1 uint 2
!*/

constant float3 table_bits[] = {1.0f, 1.0f, 1.0f};

kernel void entry(global uint *answer, uint value)
{
    *answer = table_bits[value].s2;
}
