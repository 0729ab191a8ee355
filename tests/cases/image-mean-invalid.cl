/*!
[config]
name: image mean by tree reduction, with three mistakes (invalid on purpose)
#@ note: The kernel is at fault, not the driver. The scratch pointer is never set; the counters
#@ note: are zeroed with no barrier before the adds; and each group's counters are taken for the
#@ note: sum of the whole image. image-mean.cl is the corrected twin.
clc_version_min: 11
kernel_name: image_mean
dimensions: 2
global_size: 8 4 0
local_size: 4 2 0

[test]
name: main
arg_in: 0 buffer uchar4[32] repeat 200 10 30 255 90 140 60 255 15 250 120 255 64 32 16 255 1 99 \
    241 255
arg_in: 1 buffer float[3] repeat 0.0
arg_out: 1 buffer float[3] 78.4375 104.25 90.375 tolerance 3 ulp
!*/

kernel void image_mean(global const uchar4 *pixels, global float *mean)
{
    local uint4 *scratch;
    local uint red, green, blue;

    size_t item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    size_t pixel = get_global_id(1) * get_global_size(0) + get_global_id(0);
    scratch[item] = convert_uint4(pixels[pixel]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t stride = 4; stride > 0; stride /= 2) {
        if (item < stride)
            scratch[item] += scratch[item + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    red = 0;
    green = 0;
    blue = 0;
    if (item == 0) {
        atomic_add(&red, scratch[0].x);
        atomic_add(&green, scratch[0].y);
        atomic_add(&blue, scratch[0].z);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (pixel == 0) {
        float count = get_global_size(0) * get_global_size(1);
        mean[0] = red / count;
        mean[1] = green / count;
        mean[2] = blue / count;
    }
}
