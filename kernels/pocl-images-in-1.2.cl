/*!
[config]
name: pocl-images-in-1.2
#@ note: PoCL 7.1 claims images, and does not declare their functions in OpenCL C 1.2.
need_image_support: true
clc_version_min: 12
!*/

kernel void pixel(read_only image2d_t picture, sampler_t sampler, global float4 *out)
{
    *out = read_imagef(picture, sampler, (int2)(0));
}
