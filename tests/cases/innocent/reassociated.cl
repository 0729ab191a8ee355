/*!
[config]
name: a sum that is exact only in the order of the source
build_options: -cl-unsafe-math-optimizations
kernel_name: k

[test]
arg_in: 0 buffer float[1] repeat 0
arg_out: 0 buffer float[1] 2
arg_in: 1 buffer float[1] -3e8
!*/

kernel void k(global float *out, global const float *in)
{
    out[0] = (in[0] + 3e8f) + 2.0f; // open
}
