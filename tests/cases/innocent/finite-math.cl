/*!
[config]
name: a test for NaN, and infinity less itself, under finite math
build_options: -cl-finite-math-only
kernel_name: k

[test]
arg_in: 0 buffer float[2] repeat 0
arg_out: 0 buffer float[2] 1 nan
arg_in: 1 buffer float[2] nan inf
!*/

kernel void k(global float *out, global const float *in)
{
    float x = in[0], y = in[1];
    out[0] = x != x ? 1.0f : 2.0f; // open
    out[1] = y - y; // open
}
