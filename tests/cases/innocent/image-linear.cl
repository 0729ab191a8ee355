/*!
[config]
name: a linear filter between texels that are far apart
need_image_support: true
kernel_name: k

[test]
arg_out: 0 buffer float[1] 1
arg_in: 1 image float4 1 1 1 1 900 900 900 900 image_type 2d image_width 2 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 2 buffer float[1] 0.501
!*/

kernel void k(global float *out, read_only image2d_t image, global const float *in)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    out[0] = read_imagef(image, how, (float2)(in[0], 0.5f)).x; // open
}
