/*!
[config]
name: native functions at the edges of their domains
kernel_name: k

[test]
arg_in: 0 buffer float[2] repeat 0
arg_out: 0 buffer float[2] 1 0.5
arg_in: 1 buffer float[2] 0 3e10
!*/

kernel void k(global float *out, global const float *in)
{
    out[0] = native_powr(in[0], in[0]); // open
    out[1] = native_cos(in[1]); // open
}
