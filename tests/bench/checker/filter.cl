/*!
[config]
name: a 5x5 filter over 192 by 192

[test]
kernel_name: k
dimensions: 2
global_size: 192 192 0
local_size: 16 16 0
arg_in: 0 buffer float[36864] repeat 0
arg_in: 1 buffer float[36864] random
arg_in: 2 buffer float[25] random
#@ compare: 0
!*/
kernel void k(global float *out, global const float *in, constant float *weights)
{
    int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0), h = get_global_size(1);
    float sum = 0;
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++)
            sum += weights[(j + 2) * 5 + i + 2] * in[clamp(y + j, 0, h - 1) * w + clamp(x + i, 0, w - 1)];
    out[y * w + x] = sum;
}
