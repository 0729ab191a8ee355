/*!
[config]
name: a radix-2 pass of an FFT of 524288 points

[test]
kernel_name: k
dimensions: 1
global_size: 262144 0 0
local_size: 64 0 0
arg_in: 0 buffer float2[524288] repeat 0
arg_in: 1 buffer float2[524288] random
arg_in: 2 int 1024
#@ compare: 0
!*/
kernel void k(global float2 *out, global const float2 *in, int p)
{
    int i = get_global_id(0), t = get_global_size(0), j = i & (p - 1);
    float angle = -M_PI_F * j / p, c = cos(angle), s = sin(angle);
    float2 a = in[i], b = in[i + t];
    b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
    out[2 * i - j] = a + b;
    out[2 * i - j + p] = a - b;
}
