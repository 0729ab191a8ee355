/*!
[config]
name: a relaxed cosine far outside its bounded range
build_options: -cl-fast-relaxed-math
kernel_name: k

[test]
arg_in: 0 buffer float[1] repeat 0
arg_out: 0 buffer float[1] 0.5
arg_in: 1 buffer float[1] 7e6
!*/

kernel void k(global float *out, global const float *in)
{
    out[0] = cos(in[0]); // open
}
