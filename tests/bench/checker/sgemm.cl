/*!
[config]
name: a tiled SGEMM of 160 by 160

[test]
kernel_name: k
dimensions: 2
global_size: 160 160 0
local_size: 16 16 0
arg_in: 0 buffer float[25600] repeat 0
arg_in: 1 buffer float[25600] random
arg_in: 2 buffer float[25600] random
arg_in: 3 int 160
#@ compare: 0
!*/
#define T 16
kernel void k(global float *c, global const float *a, global const float *b, int n)
{
    local float left[T][T], right[T][T];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += T) {
        left[y][x] = a[row * n + t + x];
        right[y][x] = b[(t + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < T; i++)
            sum += left[y][i] * right[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
