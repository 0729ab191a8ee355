/*!
[config]
name: the sum of two arrays
#@ note: Apple's Metal sample of this read back 0.0 everywhere.
kernel_name: add_arrays
dimensions: 1
global_size: 16 0 0
local_size: 8 0 0

[test]
name: main
arg_in: 0 buffer float[16] 0.25 0.5 0.75 1.0 1.25 1.5 1.75 2.0 2.25 2.5 2.75 3.0 3.25 3.5 3.75 \
    4.0
arg_in: 1 buffer float[16] 100.0 97.0 94.0 91.0 88.0 85.0 82.0 79.0 76.0 73.0 70.0 67.0 64.0 \
    61.0 58.0 55.0
arg_in: 2 buffer float[16] repeat 0.0
arg_out: 2 buffer float[16] 100.25 97.5 94.75 92.0 89.25 86.5 83.75 81.0 78.25 75.5 72.75 70.0 \
    67.25 64.5 61.75 59.0
!*/

kernel void add_arrays(global const float *a, global const float *b, global float *sum)
{
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
