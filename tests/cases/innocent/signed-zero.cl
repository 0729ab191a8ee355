/*!
[config]
name: the sign of a zero that the options make meaningless
build_options: -cl-no-signed-zeros
kernel_name: k

[test]
arg_in: 0 buffer float[1] repeat 0
arg_out: 0 buffer float[1] 5
arg_in: 1 buffer float[1] -0.0
!*/

kernel void k(global float *out, global const float *in)
{
    out[0] = copysign(5.0f, in[0] + 0.0f); // open
}
