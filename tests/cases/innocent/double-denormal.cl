/*!
[config]
name: a denormal double that the options let be flushed
build_options: -cl-denorms-are-zero
require_device_extensions: cl_khr_fp64
kernel_name: k

[test]
arg_in: 0 buffer double[1] repeat 0
arg_out: 0 buffer double[1] 3.75e-309
arg_in: 1 buffer double[1] 3e-308
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void k(global double *out, global const double *in)
{
    out[0] = in[0] * 0.125; // open
}
