/*!
[config]
name: sums of squares that underflow and overflow
kernel_name: k

[test]
arg_in: 0 buffer float[3] repeat 0
arg_out: 0 buffer float[3] 0.6 5e-25 5e25
arg_in: 1 buffer float[4] 3e-25 4e-25 3e25 4e25
!*/

kernel void k(global float *out, global const float *in)
{
    float2 tiny = vload2(0, in), huge = vload2(1, in);
    out[0] = fast_normalize(tiny).x; // open
    out[1] = fast_length(tiny); // open
    out[2] = fast_length(huge); // open
}
