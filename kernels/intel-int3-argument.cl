/*!
[config]
name: intel-int3-argument
#@ note: Intel's CPU runtime 2026.2 passes a 3-vector wrongly to a helper that is not inlined.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 0 buffer uint[8] repeat 0
arg_out: 0 buffer uint[8] 0 1 2 3 4 5 6 7
!*/

__attribute__((noinline)) uint get_mark(int3 bits)
{
    return bits.y;
}

kernel void entry(global uint *result)
{
    result[get_global_id(0)] = get_mark(get_global_id(0));
}
