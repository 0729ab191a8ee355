/*!
[config]
name: min of an infinity
kernel_name: k

[test]
arg_in: 0 buffer float[1] repeat 0
arg_out: 0 buffer float[1] 2.0000002
arg_in: 1 buffer float[2] inf 2
!*/

kernel void k(global float *out, global const float *in)
{
    out[0] = min(in[0], in[1]); // open
}
