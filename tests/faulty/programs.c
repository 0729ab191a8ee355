/* Faults of the build. A miscompiled program has a stand-in, built from rewritten source. */
#include "faulty.h"
#include "narrow.h"
#include "perverse.h"
#include "source.h"

#define REMEMBERED 8
#define INTERNAL_ERROR "error: internal compiler error"

struct build {
    cl_program program, stand_in;
    char *source, *options;
    char *log; /* of an injected build error */
};

/* A ring: no test has more programs alive at once. */
static struct build builds[REMEMBERED];
static size_t n_builds;

static struct build *build_of(cl_program program)
{
    for (size_t i = 0; i < REMEMBERED; i++)
        if (builds[i].program == program || builds[i].stand_in == program)
            return &builds[i];
    return NULL;
}

static void forget(struct build *b)
{
    if (!b)
        return;
    if (b->stand_in)
        real.clReleaseProgram(b->stand_in);
    free(b->source);
    free(b->options);
    free(b->log);
    *b = (struct build){ 0 };
}

const char *program_source(cl_program program)
{
    return build_of(program) ? build_of(program)->source : "";
}

const char *program_options(cl_program program)
{
    return build_of(program) ? build_of(program)->options : "";
}

static cl_program in_effect(cl_program program)
{
    const struct build *b = build_of(program);
    return b && b->stand_in ? b->stand_in : program;
}

static struct build *remember(cl_program program, const char *options)
{
    forget(build_of(program));
    struct build *b = &builds[n_builds++ % REMEMBERED];
    forget(b);
    size_t size = 0;
    real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    *b = (struct build){ .program = program,
                         .source = xcalloc(size + 1, 1),
                         .options = xstrdup(options ? options : "") };
    real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, b->source, NULL);
    return b;
}

static cl_int apply(const struct rule *rule, struct build *b, char **source)
{
    if (str_eq(rule->action, "build-error")) {
        b->log = xasprintf(INTERNAL_ERROR "%s%s\n", rule->value[0] ? ": " : "", rule->value);
        return CL_BUILD_PROGRAM_FAILURE;
    }
    if (!str_has_word("narrow perverse rewrite", rule->action))
        return faulty_act(rule);
    AUTO_FREE char *old = *source;
    *source = str_eq(rule->action, "narrow")     ? narrow_products(old)
              : str_eq(rule->action, "perverse") ? perverse_source(old, b->options)
                                                 : source_rewrite(old, &rule->pattern, rule->value);
    return CL_SUCCESS;
}

static cl_int build_program(cl_program program, cl_uint n_devices, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data)
{
    struct build *b = remember(program, options);
    AUTO_FREE char *compact = source_compact(b->source);
    AUTO_FREE char *source = xstrdup(b->source);
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < rules.count && status == CL_SUCCESS; i++)
        if (rule_fires(&rules.items[i], STAGE_BUILD, compact, b->options))
            status = apply(&rules.items[i], b, &source);
    if (status != CL_SUCCESS)
        return status;

    if (!str_eq(source, b->source)) {
        cl_context context;
        real.clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, NULL);
        cl_program stand_in =
            real.clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
        /* It may have the address of a program that is gone. */
        forget(build_of(stand_in));
        b->stand_in = stand_in;
    }
    AUTO_FREE char *own =
        rules_have(&rules, "perverse") ? perverse_options(b->options) : xstrdup(b->options);
    AUTO_FREE char *all_options = xasprintf("%s %s", own, base_options);
    status = real.clBuildProgram(in_effect(program), n_devices, devices, all_options, notify, data);
    return notify && getenv("FAULTY_ASYNC") ? CL_SUCCESS : status;
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t room, void *to, size_t *ret_length)
{
    const struct build *b = build_of(program);
    if (b && b->log && name == CL_PROGRAM_BUILD_LOG)
        return faulty_answer_text(b->log, room, to, ret_length);
    return real.clGetProgramBuildInfo(in_effect(program), device, name, room, to, ret_length);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *ret_status)
{
    return real.clCreateKernel(in_effect(program), name, ret_status);
}

void programs_intercept(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_program;
    table->clGetProgramBuildInfo = get_build_info;
    table->clCreateKernel = create_kernel;
}
