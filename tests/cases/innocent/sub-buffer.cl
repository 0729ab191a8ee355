/*!
[config]
name: stores through both a buffer and its sub-buffer
kernel_name: k

[test]
arg_in: 0 buffer int[64] repeat 0
#@ alias: 1 of 0 offset 128 size 128
#@ compare: 0
!*/

kernel void k(global int *whole, global int *part)
{
    whole[32] = 1;
    part[0] += 2; // open
}
