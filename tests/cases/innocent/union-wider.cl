/*!
[config]
name: a union read through a wider member than was stored
kernel_name: k

[test]
arg_in: 0 buffer long[1] repeat 0
arg_out: 0 buffer long[1] 7
arg_in: 1 buffer long[1] 7
!*/

kernel void k(global long *out, global const long *in)
{
    union { int narrow; long wide; } u;
    u.narrow = in[0];
    out[0] = u.wide; // open
}
