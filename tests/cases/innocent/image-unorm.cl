/*!
[config]
name: a float that a normalised channel may round either way
need_image_support: true
kernel_name: k

[test]
arg_out: 0 image uchar4 repeat 100 image_type 2d image_width 1 image_height 1 \
    image_channel_order RGBA image_channel_data_type UNORM_INT8
arg_in: 1 buffer float[1] 0.39431
!*/

kernel void k(write_only image2d_t image, global const float *in)
{
    write_imagef(image, (int2)(0), (float4)(in[0])); // open
}
