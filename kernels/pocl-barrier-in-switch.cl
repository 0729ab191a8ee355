/*!
[config]
name: pocl-barrier-in-switch
#@ note: PoCL 7.1 aborts on a barrier in a case that falls through.
clc_version_min: 12

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_in: 1 buffer float3[1] repeat 0.0
arg_in: 2 float3 0.0 0.0 0.0
arg_in: 3 long3 0 0 0
arg_in: 4 uint 0
!*/

kernel void entry(global uint *dst, global float3 *code, float3 n, long3 word,
        uint value)
{
    switch (value) {
    case 0: {
        barrier(CLK_GLOBAL_MEM_FENCE);
        word = 1L;
    }
    case 1:
        n = 1.0f;
    }
    *code = n;
    *dst = word.s2;
}
