#include "driver/trivial.h"

static struct arg argument = { .kind = ARG_BUFFER,
                               .size = sizeof(int32_t),
                               .output = OUTPUT_COMPARED };
static struct launch launch = {
    .kernel = "probe", .dimensions = 1, .global = { 1, 1, 1 }, .args = &argument, .n_args = 1
};
const struct kernel_case trivial_case = {
    .name = "probe",
    .language = &language_opencl_c,
    .source = "kernel void probe(global int *answer) { *answer = get_global_size(0) + 41; }\n",
    .options = "",
    .launches = &launch,
    .n_launches = 1,
};
