/* Five kernels in a row, for triage. Mesa 22.3 gets `grade` wrong, on what few work-items reach. */
#include "application.h"

enum { LATE_ITEMS = 20, GROUP = 64 };

static const char stages[] =
    "\n"
    "kernel void fill(global uint *out, global const uint *in, uint n) {\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] = in[i] * 2654435761u + n;\n"
    "}\n"
    "kernel void blur(global uint *out, global const uint *in, uint n) {\n"
    "    size_t i = get_group_id(0) * get_local_size(0) + get_local_id(0);\n"
    "    out[i] = in[i] / 2 + in[(i + 1) % get_global_size(0)] / 2 + n;\n"
    "}\n"
    "kernel void grade(global uint *out, global const uint *in, uint n) {\n"
    "    size_t i = get_group_id(0) * get_local_size(0) + get_local_id(0);\n"
    "    uint level = in[i] >> 4;\n"
    "    if (i >= n && i < n + 20) {\n"
    "        int hash = (int)(in[i] * 0x9e3779b97f4a7c15UL);\n"
    "        if (1L <= (long)hash)\n"
    "            level += 1;\n"
    "    }\n"
    "    out[i] = level;\n"
    "}\n"
    "kernel void mirror(global uint *out, global const uint *in, uint n) {\n"
    "    local uint tile[64];\n"
    "    tile[get_local_id(0)] = in[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[get_global_id(0)] = tile[63 - get_local_id(0)] ^ n;\n"
    "}\n"
    "kernel void scale(global uint *out, global const uint *in, uint n) {\n"
    "    size_t i = get_global_id(0);\n"
    "    out[i] = n ? in[i] * 7 + n : in[i];\n"
    "}\n"
    "kernel void tally(global uint *out, global const uint *in, uint n) {\n"
    "    out[n] += in[get_global_id(0)];\n"
    "}\n";

struct stage {
    const char *kernel;
    cl_uint n;
};

static void play_stages(const struct stage *list, size_t items)
{
    cl_program program = built(from_source(stages), NULL);
    cl_mem buffers[] = { numbers(0, items), numbers(0, items) };
    size_t i = 0;
    for (; list[i].kernel; i++) {
        cl_kernel kernel = MAKE(clCreateKernel, program, list[i].kernel);
        SET(kernel, 0, cl_mem, buffers[i % 2]);
        SET(kernel, 1, cl_mem, buffers[1 - i % 2]);
        SET(kernel, 2, cl_uint, list[i].n);
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &(size_t){ GROUP }, 0, NULL,
                                     NULL));
    }
    print(buffers[1 - i % 2]);
}

static void play_five(cl_uint items)
{
    play_stages((const struct stage[]){ { "fill", 1 },
                                        { "blur", 2 },
                                        { "grade", items - 5 * LATE_ITEMS },
                                        { "mirror", 3 },
                                        { "scale", 4 },
                                        { 0 } },
                items);
}

static void pipeline(void)
{
    play_five(4096);
}

static void million(void)
{
    play_five(1 << 20);
}

/* A race, between a launch that changes nothing and one of the same kernel that does. */
static void racy(void)
{
    play_stages((const struct stage[]){ { "scale", 0 }, { "tally", 0 }, { "scale", 9 }, { 0 } },
                128);
}

const struct scenario pipeline_scenarios[] = {
    { "pipeline", pipeline },
    { "million", million },
    { "racy", racy },
    { 0 },
};
