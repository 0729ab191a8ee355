/*!
[config]
name: a guarded store that the data never reaches
#@ note: With AMD's Brook+, the flag came back holding garbage.
kernel_name: gather
dimensions: 1
global_size: 8 0 0
local_size: 4 0 0

[test]
name: main
arg_in: 0 buffer float4[64] repeat 1.0 2.0 3.0 4.0 0.5 -1.0 8.0 0.0 2.25 0.0 -4.0 1.0 0.0 6.0 \
    1.5 -2.0 3.0 -0.5 0.0 7.0
arg_in: 1 int 8
arg_out: 2 buffer float4[8] 10.5 7.5 15.5 15.0 10.75 14.0 13.0 19.0 9.5 11.5 14.0 9.0 11.25 7.0 \
    19.5 21.0 12.0 12.0 6.0 16.0 10.5 7.5 15.5 15.0 10.75 14.0 13.0 19.0 9.5 11.5 14.0 9.0
arg_in: 3 buffer float[1] 0.0
arg_out: 3 buffer float[1] 0.0
!*/

kernel void gather(global const float4 *in, int columns, global float4 *out, global float *flag)
{
    int row = get_global_id(0);
    float4 sum = 0.0f;
    for (int column = 0; column < columns; column++)
        sum += in[row * columns + column];
    out[row] = sum;
    if (row < 1 && sum.x < -10.0f)
        flag[0] = 1.0f;
}
