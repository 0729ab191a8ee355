// # queries
IMAGES {
    out[0] = get_image_width(picture), out[1] = get_image_height(canvas), out[2] = get_image_dim(picture).y;
    out[3] = get_image_channel_order(picture) == CLK_BGRA;
    out[4] = get_image_channel_data_type(canvas) == CLK_UNORM_INT8;
}
// @ image BGRA UNORM_INT8
// @ gives 2 2 2 1 1

// # order of channels
IMAGES { vstore4(as_int4(read_imageui(picture, (int2)(1, 0))), 0, out); }
// @ image ARGB UNSIGNED_INT8 1 2 3 4 5 6 7 200
// @ gives 6 7 200 5

// # missing channels, and the sign
IMAGES { vstore4(read_imagei(picture, (int2)(1, 0)), 0, out); }
// @ image RG SIGNED_INT8 1 2 3 255
// @ gives 3 -1 0 1

// # luminance and its border
IMAGES { vstore4(as_int4(read_imagef(picture, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, (int2)(-(G % 2), 0))), G % 2, out); }
// @ image LUMINANCE UNORM_INT8 255
// @ gives 1.0 1.0 1.0 1.0 0 0 0 1.0

// # the ends of a signed normalised channel are exact
IMAGES { vstore4(as_int4(read_imagef(picture, (int2)(0))), 0, out); }
// @ image RGBA SNORM_INT8 128 129 0 127
// @ gives -1.0 -1.0 0 1.0

// # the rest is within 1.5 ulp
IMAGES { out[0] = as_int(read_imagef(picture, (int2)(0)).x); } // open image-conversion
// @ image R UNORM_INT8 51
// @ allows 0 0x3e4ccccc 0x3e4ccccd 0x3e4cccce
// @ forbids 0 0x3e4ccccb 0x3e4ccccf

// # packed channels
IMAGES { vstore4(as_int4(read_imagef(picture, (int2)(0))), 0, out); }
// @ image RGB UNORM_SHORT_565 0x1f 0xf8
// @ gives 1.0 0 1.0 1.0

// # a denormal half is read as it is
IMAGES { out[0] = as_int(read_imagef(picture, (int2)(0)).x); }
// @ image R HALF_FLOAT 1 0
// @ gives 0x1p-24

// # halves
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
IMAGES { half4 h = read_imageh(picture, (int2)(0)); out[0] = as_ushort(h.x); write_imageh(canvas, (int2)(0), h); }
// @ image R HALF_FLOAT 1 0x3c
// @ gives 0x3c01

// # a denormal float may be flushed on any device
IMAGES { out[0] = as_int(read_imagef(picture, (int2)(0)).x); } // open image-conversion
// @ device denormals
// @ image R FLOAT 5 0 0 0
// @ allows 0 0 5
// @ forbids 0 6

// # function for another type of channel
IMAGES { out[0] = read_imagei(picture, (int2)(0)).x; } // problem bad-argument: does not fit channels of type FLOAT

// # write for another type of channel
IMAGES { write_imagei(canvas, (int2)(0), 1); } // problem bad-argument: UNSIGNED_INT8
// @ image RGBA UNSIGNED_INT8

// # filter on integers
IMAGES { out[0] = read_imagei(picture, CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, (float2)(1)).x; } // problem bad-argument: filters integers
// @ image RGBA SIGNED_INT8

// # repeat without normalising
IMAGES { out[0] = read_imagef(picture, CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST, (float2)(1)).x; } // problem bad-argument: repeats

// # infinite coordinate
IMAGES { out[0] = read_imagef(picture, CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, (float2)(0, INFINITY)).x; } // problem bad-argument: coordinate 1 is inf

// # repeat and mirror, in the middle of pixels
IMAGES {
    const float2 at = (float2)(G * 0.5f - 1.75f, 0.25f);
    out[G] = read_imageui(picture, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST, at).x;
    out[G + 8] = read_imageui(picture, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST, at).x;
}
// @ image R UNSIGNED_INT8 1 2 3 4
// @ gives 1 2 1 2 1 2 1 2 1 2 2 1 1 2 2 1

// # normalised, between pixels
IMAGES { out[0] = read_imageui(picture, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST, (float2)(-1e-9f, 0.25f)).x; } // open image-sampling
// @ image R UNSIGNED_INT8 1 2 3 4
// @ allows 0 1 2
// @ forbids 0 3

// # not normalised, between pixels
IMAGES { out[0] = read_imageui(picture, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, (float2)(1, 0.99999f)).x; }
// @ image R UNSIGNED_INT8 1 2 3 4
// @ gives 2

// # coordinate that is a range
IMAGES { out[0] = read_imageui(picture, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, (float2)((out[1] + 3) / 3.0f, 0)).x; } // open rounding
// @ image R UNSIGNED_INT8 1 2 3 4
// @ allows 0 1 2
// @ forbids 0 0 3

// # linear filter gives the hull
IMAGES { out[0] = as_int(read_imagef(picture, CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, (float2)(0.75f, 1)).x); } // open image-sampling
// @ gives 2.0
// @ allows 0 1.0 5.0
// @ forbids 0 0.99 5.01

// # half written with either rounding
IMAGES { write_imagef(canvas, (int2)(0), 0.3f); } // open image-conversion
// @ image RGBA HALF_FLOAT

// # normalised write near a step
IMAGES { write_imagef(canvas, (int2)(0), (float4)(0, 1, 2, 10.3f / 255)); }
// @ image RGBA UNORM_INT8

// # normalised write between steps
IMAGES { write_imagef(canvas, (int2)(0), 0.04098f); } // open image-conversion
// @ image RGBA UNORM_INT8

// # padding of a packed pixel
IMAGES { write_imagef(canvas, (int2)(0), 1); } // open image-conversion
// @ image RGB UNORM_INT_101010

// # unset lane that the image does not have
IMAGES { float4 c; c.x = 1; write_imagef(canvas, (int2)(0), c); }
// @ image R FLOAT

// # unset lane that it has
IMAGES { float4 c; c.x = 1; write_imagef(canvas, (int2)(0), c); } // problem uninitialised: is written to an image

// # race on a pixel
IMAGES { write_imagef(canvas, (int2)(0), G); } // problem data-race

// # write at a coordinate that is a range
IMAGES { if (G == 0) write_imagef(canvas, (int2)((out[1] + 3) / 3.0f, 0), 1); } // open rounding

// # read after a write and a fence
kernel void k(global int *out, read_only image2d_t picture, read_write image2d_t canvas) {
    write_imagei(canvas, (int2)(G, 0), (int4)(300, -300, 5, 0));
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    out[G] = read_imagei(canvas, (int2)(G, 0)).x;
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    out[2 + G] = read_imagei(canvas, (int2)(1 - G, 0)).y;
}
// @ options -cl-std=CL2.0
// @ launch 2 2
// @ image RGBA SIGNED_INT8
// @ gives 127 127 -128 -128

// # read after a write and no fence for images
kernel void k(global int *out, read_only image2d_t picture, read_write image2d_t canvas) {
    write_imagei(canvas, (int2)(G, 0), 1);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[G] = read_imagei(canvas, (int2)(1 - G, 0)).x; // open image-fence
}
// @ options -cl-std=CL2.0
// @ launch 2 2
// @ image RGBA SIGNED_INT8
