/* Scenarios with each way to come by a program. */
#include "application.h"

#include <semaphore.h>

static void play_include(void)
{
    static const char text[] =
        "#include \"step.h\"\n"
        "kernel void add(global int *a, int n) { a[get_global_id(0)] += STEP * SCALE; }\n";
    launch_and_print(only_kernel(built(from_source(text), "-I headers -DSCALE=3"), "add"));
}

static void play_link(void)
{
    cl_program header = from_source("int scaled(int x);\n");
    cl_program parts[] = {
        from_source("#include \"lib/scaled.h\"\n"
                    "kernel void add(global int *a, int n) { a[get_global_id(0)] = scaled(N); }\n"),
        from_source("int scaled(int x) { return x * N; }\n"),
    };
    CHECK(clCompileProgram(parts[0], 1, &device, "-DN=5", 1, &header,
                           &(const char *){ "lib/scaled.h" }, NULL, NULL));
    CHECK(clCompileProgram(parts[1], 1, &device, "-D N=7", 0, NULL, NULL, NULL, NULL));
    launch_and_print(
        only_kernel(MAKE(clLinkProgram, context, 1, &device, NULL, 2, parts, NULL, NULL), "add"));
}

/* NULL if there is no file, or the driver will not have it. */
static cl_program load_binary(const char *path)
{
    static unsigned char binary[1 << 22];
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    const size_t size = fread(binary, 1, sizeof binary, file);
    fclose(file);
    return clCreateProgramWithBinary(context, 1, &device, &size, &(const unsigned char *){ binary },
                                     NULL, NULL);
}

static void save_binary(cl_program program, const char *path)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(binary, 1, size, file) == size ? fclose(file) : CL_INVALID_VALUE);
    free(binary);
}

/* Keeps a cache in the file that BINARY names, and always launches from that. */
static void play_binary(void)
{
    const char *path = getenv("BINARY");
    path = path ? path : "binary";
    cl_program program = load_binary(path);
    if (!program) {
        save_binary(built(from_source(source), "-DCACHED"), path);
        program = load_binary(path);
    }
    launch_and_print(only_kernel(built(program, NULL), "add"));
}

static cl_program compiled(const char *text)
{
    cl_program header =
        from_source("#ifndef PAIR_H\n#define PAIR_H\n"
                    "typedef struct { int a, b; } pair;\nint sum(pair p);\n#endif\n");
    cl_program program = from_source(text);
    CHECK(clCompileProgram(program, 1, &device, NULL, 1, &header, &(const char *){ "pair.h" }, NULL,
                           NULL));
    return program;
}

static void play_library(void)
{
    cl_program sum = compiled("#include <pair.h>\nint sum(pair p) { return p.a + p.b; }\n");
    cl_program parts[] = {
        compiled("#include <pair.h>\n"
                 "kernel void add(global int *a, int n) {\n"
                 "    a[get_global_id(0)] = sum((pair){ a[get_global_id(0)], n });\n"
                 "}\n"),
        MAKE(clLinkProgram, context, 1, &device, "-create-library", 1, &sum, NULL, NULL),
    };
    launch_and_print(
        only_kernel(MAKE(clLinkProgram, context, 1, &device, NULL, 2, parts, NULL, NULL), "add"));
}

static void post(cl_program program, void *done)
{
    (void)program;
    sem_post(done);
}

static void play_async(void)
{
    sem_t done;
    sem_init(&done, 0, 0);
    cl_program good = from_source(source);
    clBuildProgram(from_source("kernel void k(void) { late }"), 1, &device, NULL, post, &done);
    sem_wait(&done);
    CHECK(clBuildProgram(good, 1, &device, NULL, post, &done));
    sem_wait(&done);
    launch_and_print(only_kernel(good, "add"));
}

static void play_typo(void)
{
    printf("%d\n", clBuildProgram(from_source("kernel void k(void) { typo }"), 1, &device, NULL,
                                  NULL, NULL));
}

const struct scenario program_scenarios[] = {
    { "async", play_async },
    { "binary", play_binary },
    { "include", play_include },
    { "library", play_library },
    { "link", play_link },
    { "typo", play_typo },
    { 0 },
};
