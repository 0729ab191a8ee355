/* Scenarios with each kind of memory. */
#include "application.h"

static void play_arguments(void)
{
    static const struct {
        cl_char tag;
        cl_float scale;
        cl_int bias;
    } setup = { 1, 2, 30 };
    cl_kernel kernel = usual_kernel("mix_up");
    cl_mem all = numbers(0, LARGE_COUNT);
    const cl_buffer_region region = { 4096, 256 };
    SET(kernel, 0, cl_mem, all);
    SET(kernel, 1, cl_mem, MAKE(clCreateSubBuffer, all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
    SET(kernel, 2, cl_mem, all);
    CHECK(clSetKernelArg(kernel, 3, sizeof setup, &setup));
    CHECK(clSetKernelArg(kernel, 4, 200, NULL));
    SET(kernel, 5, cl_mem, NULL);
    SET(kernel, 6, cl_mem, numbers(CL_MEM_HOST_NO_ACCESS, COUNT));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, &(size_t){ 2 }, &(size_t){ COUNT },
                                 &(size_t){ 4 }, 0, NULL, NULL));
    print(all);
}

static void play_images(void)
{
    static const char text[] =
        "kernel void shift(read_only image2d_t in, sampler_t s, write_only image2d_t out) {\n"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "    write_imageui(out, at, read_imageui(in, s, at + 1));\n"
        "}\n";
    cl_kernel kernel = only_kernel(built(from_source(text), NULL), "shift");
    char pixels[] = "abcdefghijklmnopqrstuvwx";
    const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = 3,
                                  .image_height = 2 };
    cl_mem in = MAKE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_mem out = MAKE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    SET(kernel, 0, cl_mem, in);
    SET(kernel, 1, cl_sampler,
        MAKE(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
    SET(kernel, 2, cl_mem, out);
    const size_t origin[3] = { 0 }, region[3] = { 3, 2, 1 };
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, region, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadImage(queue, out, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    puts(pixels);
}

static const char copy_source[] =
    "kernel void copy(global int *to, global const int *from, global const int *more) {\n"
    "    size_t i = get_global_id(0);\n"
    "    to[i] = from[i] + (more ? more[i] : 0);\n"
    "}\n";

static void launch_as_set(cl_kernel kernel)
{
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ COUNT }, NULL, 0, NULL, NULL));
}

/* In blocks that any device's sub-buffers may start at. */
static cl_mem part_of(cl_mem all, size_t first, size_t count)
{
    const cl_buffer_region region = { first * 4096, count * 4096 };
    return MAKE(clCreateSubBuffer, all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

/* Two that are only read overlap in part; and then one of them is written. */
static void play_sub_buffers(void)
{
    cl_kernel kernel = only_kernel(built(from_source(copy_source), NULL), "copy");
    cl_mem all = numbers(0, LARGE_COUNT), out = part_of(all, 4, 1);
    SET(kernel, 0, cl_mem, out);
    SET(kernel, 1, cl_mem, part_of(all, 0, 2));
    SET(kernel, 2, cl_mem, part_of(all, 1, 2));
    launch_as_set(kernel);
    print(out);
    SET(kernel, 0, cl_mem, part_of(all, 2, 2));
    launch_as_set(kernel);
    CHECK(clFinish(queue));
}

static void fill_by_map(cl_mem buffer, cl_int first)
{
    cl_int *values = MAKE(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_WRITE, 0,
                          COUNT * sizeof(cl_int), 0, NULL, NULL);
    for (cl_int i = 0; i < COUNT; i++)
        values[i] = first + i;
    CHECK(clEnqueueUnmapMemObject(queue, buffer, values, 0, NULL, NULL));
}

static void play_mapped(void)
{
    static cl_int own[COUNT] = { 7, 7, 7, 7, 7, 7, 7, 7 };
    cl_kernel kernel = usual_kernel("add");
    cl_mem lent = MAKE(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof own, own);
    cl_mem pinned = MAKE(clCreateBuffer, context, CL_MEM_ALLOC_HOST_PTR, sizeof own, NULL);
    launch(queue, kernel, lent, 1, NULL);
    fill_by_map(lent, 100);
    launch(queue, kernel, lent, 1, NULL);
    fill_by_map(pinned, 200);
    launch(queue, kernel, pinned, 1, NULL);
    print(lent);
    print(pinned);
}

static cl_int *shared_numbers(cl_svm_mem_flags flags)
{
    const size_t size = LARGE_COUNT * sizeof(cl_int);
    cl_int *values = clSVMAlloc(context, CL_MEM_READ_WRITE | flags, size, 0);
    CHECK(values ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
    if (!flags)
        CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, values, size, 0, NULL, NULL));
    for (cl_int i = 0; values && i < LARGE_COUNT; i++)
        values[i] = i;
    if (!flags)
        CHECK(clEnqueueSVMUnmap(queue, values, 0, NULL, NULL));
    return values;
}

static void copy_shared(cl_kernel kernel, cl_int *to, const cl_int *from)
{
    CHECK(clSetKernelArgSVMPointer(kernel, 0, to));
    CHECK(clSetKernelArgSVMPointer(kernel, 1, from));
    CHECK(clSetKernelArgSVMPointer(kernel, 2, NULL));
    launch_as_set(kernel);
    cl_int first;
    CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, &first, to, sizeof first, 0, NULL, NULL));
    printf("%d\n", first);
}

static void play_svm(void)
{
    cl_kernel kernel = only_kernel(built(from_source(copy_source), NULL), "copy");
    cl_int *coarse = shared_numbers(0), *fine = shared_numbers(CL_MEM_SVM_FINE_GRAIN_BUFFER);
    fine[0] = 55;
    copy_shared(kernel, coarse, fine);
    copy_shared(kernel, coarse, fine + LARGE_COUNT - COUNT - 1);
    copy_shared(kernel, coarse + 1024, coarse);
    clSVMFree(context, coarse);
    clSVMFree(context, fine);
}

static void follow(cl_program program, const char *name, void *cell, void *elsewhere)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    CHECK(clSetKernelArgSVMPointer(kernel, 0, cell));
    if (elsewhere)
        CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof elsewhere,
                                  &elsewhere));
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    CHECK(clFinish(queue));
}

static void play_svm_pointers(void)
{
    static const char text[] =
        "typedef struct { global int *to; } cell;\n"
        "kernel void typed(global cell *c) { *c->to += 1; }\n"
        "kernel void cast(global ulong *c) { *(global int *)*c += 1; }\n"
        "kernel void declared(global uint2 *c) { *(global int *)as_ulong(*c) += 1; }\n"
        "kernel void plain(global int *c) { c[4] += 1; }\n";
    cl_program program = built(from_source(text), "-cl-std=CL3.0");
    cl_int *all = shared_numbers(CL_MEM_SVM_FINE_GRAIN_BUFFER), *to = all + 4;
    memcpy(all, (const void *)&to, sizeof to);
    follow(program, "typed", all, NULL);
    follow(program, "cast", all, NULL);
    follow(program, "declared", all, to);
    follow(program, "plain", all, NULL);
    printf("%d\n", *to);
}

/* Its rows are padded, and the host may not read it. Then comes one that no case can hold. */
static void play_odd_images(void)
{
    static const char text[] = "kernel void flat(read_only image2d_t in, global float *out) {\n"
                               "    int i = get_global_id(0);\n"
                               "    out[i] = read_imagef(in, (int2)(i % 4, i / 4)).x;\n"
                               "}\n"
                               "kernel void deep(read_only image3d_t in, global int *out) {\n"
                               "    out[get_global_id(0)] = get_image_depth(in);\n"
                               "}\n";
    cl_program program = built(from_source(text), NULL);
    float pixels[2][8][4] = { { { 1 }, { 2 }, { 3 }, { 4 }, { -1 } },
                              { { 5 }, { 6 }, { 7 }, { 8 } } };
    const cl_image_format format = { CL_RGBA, CL_FLOAT };
    const cl_image_desc shapes[] = {
        { .image_type = CL_MEM_OBJECT_IMAGE2D,
          .image_width = 4,
          .image_height = 2,
          .image_row_pitch = sizeof pixels[0] },
        { .image_type = CL_MEM_OBJECT_IMAGE3D,
          .image_width = 2,
          .image_height = 2,
          .image_depth = 2 },
    };
    for (size_t i = 0; i < 2; i++) {
        cl_kernel kernel = MAKE(clCreateKernel, program, i == 0 ? "flat" : "deep");
        cl_mem out = numbers(0, COUNT);
        SET(kernel, 0, cl_mem,
            MAKE(clCreateImage, context, CL_MEM_USE_HOST_PTR | CL_MEM_HOST_NO_ACCESS, &format,
                 &shapes[i], pixels));
        SET(kernel, 1, cl_mem, out);
        launch_as_set(kernel);
        print(out);
    }
}

const struct scenario memory_scenarios[] = {
    { "arguments", play_arguments },
    { "images", play_images },
    { "mapped", play_mapped },
    { "odd-images", play_odd_images },
    { "sub-buffers", play_sub_buffers },
    { "svm", play_svm },
    { "svm-pointers", play_svm_pointers },
    { 0 },
};
