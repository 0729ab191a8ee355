/*!
[config]
name: a quotient by zero
kernel_name: k

[test]
arg_in: 0 buffer int[1] repeat 0
arg_out: 0 buffer int[1] 0
arg_in: 1 buffer int[2] 9 0
!*/

kernel void k(global int *out, global const int *in)
{
    out[0] = in[0] / in[1]; // open
}
