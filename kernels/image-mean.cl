/*!
[config]
name: image mean by tree reduction
#@ note: The corrected twin of image-mean-invalid.cl. The scratch memory exists, and the counters
#@ note: are global and zeroed by the host. They hold the mean in units of 1/256.
clc_version_min: 11
kernel_name: image_mean
dimensions: 2
global_size: 8 4 0
local_size: 4 2 0

[test]
name: main
arg_in: 0 buffer uchar4[32] repeat 200 10 30 255 90 140 60 255 15 250 120 255 64 32 16 255 1 99 \
    241 255
arg_in: 1 buffer uint[3] repeat 0
arg_out: 1 buffer uint[3] 20080 26688 23136
!*/

kernel void image_mean(global const uchar4 *pixels, global uint *mean)
{
    local uint4 scratch[8];

    size_t item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    size_t pixel = get_global_id(1) * get_global_size(0) + get_global_id(0);
    scratch[item] = convert_uint4(pixels[pixel]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t stride = 4; stride > 0; stride /= 2) {
        if (item < stride)
            scratch[item] += scratch[item + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (item == 0) {
        uint weight = 256 / (get_global_size(0) * get_global_size(1));
        atomic_add(&mean[0], scratch[0].x * weight);
        atomic_add(&mean[1], scratch[0].y * weight);
        atomic_add(&mean[2], scratch[0].z * weight);
    }
}
