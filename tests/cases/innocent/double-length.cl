/*!
[config]
name: a double length seven ulp from the true one
require_device_extensions: cl_khr_fp64
kernel_name: k

[test]
arg_in: 0 buffer double[1] repeat 0
arg_out: 0 buffer double[1] 85.0000000000001
arg_in: 1 buffer double[4] 3 4 12 84
!*/

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void k(global double *out, global const double *in)
{
    out[0] = length(vload4(0, in)); // open
}
