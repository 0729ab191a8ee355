/*!
[config]
name: nvidia-char-argument
#@ note: NVIDIA 580 widens a char wrongly in a helper that is not inlined.
clc_version_min: 11

[test]
kernel_name: entry
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0xffffffcf
arg_in: 1 int 478649
!*/

__attribute__((noinline)) char get_gain(char m)
{
    return rotate((short)m, (short)3);
}

kernel void entry(global uint *result, int tail)
{
    *result = get_gain(tail);
}
