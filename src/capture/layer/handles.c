/*
 * Hooks that only keep the table of objects true. An object is forgotten before its release is
 * forwarded, since another thread may get the same address straight after.
 */
#include "capture/layer/layer.h"
#include "capture/layer/objects.h"

static void *added(void *handle, enum object_kind kind)
{
    object_add(handle, kind, 0);
    return handle;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    return added(next.clCreateBuffer(context, flags, size, host, status), OBJECT_MEMORY);
}

static cl_mem create_buffer_with(cl_context context, const cl_mem_properties *properties,
                                 cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    return added(next.clCreateBufferWithProperties(context, properties, flags, size, host, status),
                 OBJECT_MEMORY);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *status)
{
    return added(next.clCreateSubBuffer(parent, flags, type, region, status), OBJECT_MEMORY);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *status)
{
    return added(next.clCreateImage(context, flags, format, shape, host, status), OBJECT_MEMORY);
}

static cl_mem create_image_with(cl_context context, const cl_mem_properties *properties,
                                cl_mem_flags flags, const cl_image_format *format,
                                const cl_image_desc *shape, void *host, cl_int *status)
{
    return added(
        next.clCreateImageWithProperties(context, properties, flags, format, shape, host, status),
        OBJECT_MEMORY);
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t pitch, void *host, cl_int *status)
{
    return added(next.clCreateImage2D(context, flags, format, width, height, pitch, host, status),
                 OBJECT_MEMORY);
}

static cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t pitch, size_t slice,
                              void *host, cl_int *status)
{
    return added(next.clCreateImage3D(context, flags, format, width, height, depth, pitch, slice,
                                      host, status),
                 OBJECT_MEMORY);
}

static cl_sampler create_sampler(cl_context context, cl_bool normalized,
                                 cl_addressing_mode addressing, cl_filter_mode filter,
                                 cl_int *status)
{
    return added(next.clCreateSampler(context, normalized, addressing, filter, status),
                 OBJECT_SAMPLER);
}

static cl_sampler create_sampler_with(cl_context context, const cl_sampler_properties *properties,
                                      cl_int *status)
{
    return added(next.clCreateSamplerWithProperties(context, properties, status), OBJECT_SAMPLER);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    return added(next.clCreateKernel(program, name, status), OBJECT_KERNEL);
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels,
                             cl_uint *ret_count)
{
    cl_uint own = 0;
    cl_uint *count = ret_count ? ret_count : &own;
    const cl_int status = next.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count && i < room; i++)
        added(kernels[i], OBJECT_KERNEL);
    return status;
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *status)
{
    cl_kernel clone = added(next.clCloneKernel(original, status), OBJECT_KERNEL);
    kernel_copy_settings(original, clone);
    return clone;
}

#define COUNT_REFERENCES(name, type, Object)   \
    static cl_int retain_##name(type handle)   \
    {                                          \
        object_retain(handle);                 \
        return next.clRetain##Object(handle);  \
    }                                          \
    static cl_int release_##name(type handle)  \
    {                                          \
        object_release(handle);                \
        return next.clRelease##Object(handle); \
    }

COUNT_REFERENCES(memory, cl_mem, MemObject)
COUNT_REFERENCES(sampler, cl_sampler, Sampler)
COUNT_REFERENCES(kernel, cl_kernel, Kernel)

static cl_int set_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const cl_int status = next.clSetKernelArg(kernel, index, size, value);
    if (status == CL_SUCCESS)
        kernel_set(kernel, index, &(struct setting){ SETTING_MADE, size, (void *)value });
    return status;
}

static cl_int set_svm_arg(cl_kernel kernel, cl_uint index, const void *pointer)
{
    const cl_int status = next.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS)
        kernel_set(kernel, index,
                   &(struct setting){ SETTING_SVM, sizeof pointer, (void *)&pointer });
    return status;
}

static cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                            const void *value)
{
    const cl_int status = next.clSetKernelExecInfo(kernel, name, size, value);
    if (status == CL_SUCCESS && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        kernel_set(kernel, SETTING_INDIRECT,
                   &(struct setting){ .state = size > 0 ? SETTING_SVM : SETTING_ABSENT });
    return status;
}

void hook_handles(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
    table->clRetainMemObject = retain_memory;
    table->clReleaseMemObject = release_memory;
    table->clCreateSampler = create_sampler;
    table->clCreateSamplerWithProperties = create_sampler_with;
    table->clRetainSampler = retain_sampler;
    table->clReleaseSampler = release_sampler;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
    table->clSetKernelArg = set_arg;
    table->clSetKernelArgSVMPointer = set_svm_arg;
    table->clSetKernelExecInfo = set_exec_info;
}
