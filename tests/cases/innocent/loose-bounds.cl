/*!
[config]
name: results that the bounds of mix and dot allow
kernel_name: k

[test]
arg_in: 0 buffer float[2] repeat 0
arg_out: 0 buffer float[2] 1.2505 1.01
arg_in: 1 buffer float[5] 1 2 0.25 1000 0.001
!*/

kernel void k(global float *out, global const float *in)
{
    out[0] = mix(in[0], in[1], in[2]); // open
    out[1] = dot((float2)(in[3], in[4]), (float2)(in[4], in[4])); // open
}
