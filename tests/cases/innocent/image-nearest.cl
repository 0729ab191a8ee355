/*!
[config]
name: a normalised coordinate at the seam of a repeated image
need_image_support: true
kernel_name: k

[test]
arg_out: 0 buffer float[1] 900
arg_in: 1 image float4 1 1 1 1 900 900 900 900 image_type 2d image_width 2 image_height 1 \
    image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 2 buffer float[1] -2e-9
!*/

kernel void k(global float *out, read_only image2d_t image, global const float *in)
{
    const sampler_t how = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    out[0] = read_imagef(image, how, (float2)(in[0], 0.5f)).x; // open
}
