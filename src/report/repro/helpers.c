/* The fixed text of a repro.c. It links against nothing but libc and OpenCL, not even libm. */
#include "report/repro/helpers.h"

/* clang-format off */
static const char common_text[] =
    "static cl_context context;\n"
    "static cl_command_queue queue;\n"
    "static cl_program program;\n"
    "static cl_int status;\n"
    "static int wrong;\n"
    "\n"
    "#define CHECK(call) check(call, #call)\n"
    "static void check(cl_int result, const char *call)\n"
    "{\n"
    "    if (result != CL_SUCCESS) {\n"
    "        fprintf(stderr, \"FAIL: %s: expected CL_SUCCESS, actual %d\\n\", call, result);\n"
    "        _exit(1);\n"
    "    }\n"
    "}\n"
    "\n"
    "/* The first device of the platform that has `name` in its name or version, or that `part` names. */\n"
    "static cl_device_id find_device(const char *name, const char *part, int pinned)\n"
    "{\n"
    "    cl_platform_id platforms[32];\n"
    "    cl_device_id devices[32];\n"
    "    cl_uint n_platforms = 0, n_devices = 0;\n"
    "    char platform[512], version[512], device[512];\n"
    "    clGetPlatformIDs(32, platforms, &n_platforms);\n"
    "    for (cl_uint p = 0; p < n_platforms && p < 32; p++) {\n"
    "        CHECK(clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, 512, platform, NULL));\n"
    "        CHECK(clGetPlatformInfo(platforms[p], CL_PLATFORM_VERSION, 512, version, NULL));\n"
    "        if (!(strcasestr(platform, name) || strcasestr(version, name) || (pinned && n_platforms == 1)) ||\n"
    "            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 32, devices, &n_devices) || !n_devices)\n"
    "            continue;\n"
    "        cl_uint d = n_devices < 32 ? n_devices : 32;\n"
    "        do\n"
    "            CHECK(clGetDeviceInfo(devices[--d], CL_DEVICE_NAME, 512, device, NULL));\n"
    "        while (d > 0 && !strcasestr(device, part));\n"
    "        printf(\"%s (%s), %s\\n\", platform, version, device);\n"
    "        return devices[d];\n"
    "    }\n"
    "    fprintf(stderr, \"no OpenCL platform with a device is named \\\"%s\\\"\\n\", name);\n"
    "    _exit(2);\n"
    "}\n";

static const char buffer_text[] =
    "static cl_mem buffer(size_t size, const void *pattern, size_t period)\n"
    "{\n"
    "    char *bytes = malloc(size);\n"
    "    for (size_t i = 0; i < size; i++)\n"
    "        bytes[i] = ((const char *)pattern)[i % period];\n"
    "    cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, bytes, &status);\n"
    "    check(status, \"clCreateBuffer\");\n"
    "    free(bytes);\n"
    "    return memory;\n"
    "}\n";

static const char part_text[] =
    "static cl_mem part(cl_mem whole, size_t offset, size_t size)\n"
    "{\n"
    "    const cl_buffer_region region = { offset, size };\n"
    "    cl_mem memory = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);\n"
    "    check(status, \"clCreateSubBuffer\");\n"
    "    return memory;\n"
    "}\n";

static const char guard_text[] =
    "/* Each buffer lies between two zones that nothing may write to. */\n"
    "#define GUARD 4096\n"
    "static cl_mem guarded(cl_mem inner, size_t size)\n"
    "{\n"
    "    cl_mem whole = buffer(size + 2 * GUARD, \"\\xa5\", 1);\n"
    "    CHECK(clEnqueueCopyBuffer(queue, inner, whole, 0, GUARD, size, 0, NULL, NULL));\n"
    "    return whole;\n"
    "}\n"
    "\n"
    "static void check_guards(int index, cl_mem whole, long size)\n"
    "{\n"
    "    unsigned char *bytes = malloc(size + 2 * GUARD);\n"
    "    CHECK(clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, size + 2 * GUARD, bytes, 0, NULL, NULL));\n"
    "    for (long i = -GUARD; i < size + GUARD; i++)\n"
    "        if ((i < 0 || i >= size) && bytes[GUARD + i] != 0xa5 && wrong++ < 8)\n"
    "            printf(\"argument %d, byte %ld of %ld: expected no write, actual %#x\\n\", index, i, size,\n"
    "                   bytes[GUARD + i]);\n"
    "    free(bytes);\n"
    "}\n";

static const char image_text[] =
    "static cl_mem image(cl_image_format format, size_t width, size_t height, const void *pixels)\n"
    "{\n"
    "    const cl_image_desc shape = {\n"
    "        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height\n"
    "    };\n"
    "    cl_mem memory = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);\n"
    "    check(status, \"clCreateImage\");\n"
    "    const size_t origin[3] = { 0 }, region[3] = { width, height, 1 };\n"
    "    CHECK(clEnqueueWriteImage(queue, memory, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));\n"
    "    return memory;\n"
    "}\n";

static const char half_text[] =
    "static double widen(cl_half h)\n"
    "{\n"
    "    const int exponent = h >> 10 & 31, fraction = h & 1023;\n"
    "    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)\n"
    "                        : exponent     ? (1024 + fraction) * 0x1p-25 * (1 << exponent)\n"
    "                                       : fraction * 0x1p-24;\n"
    "    return h >> 15 ? -size : size;\n"
    "}\n";

static const char ulp_text[] =
    "/* The gap between values at x, in a type with this epsilon and this least normal value. */\n"
    "static double ulp(double x, double epsilon, double least)\n"
    "{\n"
    "    while (isfinite(x) && least * 2 <= (x < 0 ? -x : x))\n"
    "        least *= 2;\n"
    "    return least * epsilon;\n"
    "}\n";

static const char differs_text[] =
    "static int differs(double actual, double expected, double tolerance)\n"
    "{\n"
    "    if (!isfinite(actual) || !isfinite(expected))\n"
    "        return actual != expected && !(isnan(actual) && isnan(expected));\n"
    "    return actual - expected > tolerance || expected - actual > tolerance;\n"
    "}\n";

static const char capture_text[] =
    "/* Collects what the driver writes to a descriptor, from capture() to captured(). */\n"
    "static struct { FILE *file; int saved; } captures[3];\n"
    "static void capture(int fd)\n"
    "{\n"
    "    captures[fd].saved = dup(fd);\n"
    "    if (!(captures[fd].file = tmpfile()) || dup2(fileno(captures[fd].file), fd) < 0)\n"
    "        _exit(2);\n"
    "}\n"
    "\n"
    "static char *captured(int fd)\n"
    "{\n"
    "    fflush(NULL);\n"
    "    const off_t size = lseek(fd, 0, SEEK_END);\n"
    "    char *text = calloc(size + 1, 1);\n"
    "    if (pread(fd, text, size, 0) != size || dup2(captures[fd].saved, fd) < 0)\n"
    "        _exit(2);\n"
    "    fclose(captures[fd].file);\n"
    "    return text;\n"
    "}\n";

static const char sort_lines_text[] =
    "/* Work-items print in any order. */\n"
    "static int by_text(const void *a, const void *b)\n"
    "{\n"
    "    return strcmp(*(char *const *)a, *(char *const *)b);\n"
    "}\n"
    "\n"
    "static char *sorted_lines(const char *text)\n"
    "{\n"
    "    char **lines = calloc(strlen(text) + 1, sizeof *lines), *result = calloc(strlen(text) + 2, 1);\n"
    "    size_t n = 0;\n"
    "    for (char *line = strtok(strdup(text), \"\\n\"); line; line = strtok(NULL, \"\\n\"))\n"
    "        lines[n++] = line;\n"
    "    qsort(lines, n, sizeof *lines, by_text);\n"
    "    for (size_t i = 0, length = 0; i < n; i++)\n"
    "        length += sprintf(result + length, \"%s\\n\", lines[i]);\n"
    "    return result;\n"
    "}\n";

static const char sort_bytes_text[] =
    "/* What work-items print may interleave. */\n"
    "static int by_byte(const void *a, const void *b)\n"
    "{\n"
    "    return memcmp(a, b, 1);\n"
    "}\n"
    "\n"
    "static char *sorted_bytes(const char *text)\n"
    "{\n"
    "    char *result = strdup(text);\n"
    "    qsort(result, strlen(result), 1, by_byte);\n"
    "    return result;\n"
    "}\n";

static const char alarm_text[] =
    "static void on_alarm(int number)\n"
    "{\n"
    "    static const char message[] = \"FAIL: expected an end, actual a hang\\n\";\n"
    "    (void)number;\n"
    "    _exit(write(2, message, sizeof message - 1) < 0 ? 2 : 1);\n"
    "}\n";

static const char exit_text[] =
    "static void on_exit_call(void)\n"
    "{\n"
    "    fputs(\"FAIL: expected a return, actual a call of exit() by the driver\\n\", stderr);\n"
    "    _exit(1);\n"
    "}\n";

/* clang-format on */

static const struct {
    enum helper helper;
    const char *text;
} helpers[] = {
    { HELPER_BUFFER, buffer_text },
    { HELPER_PART, part_text },
    { HELPER_GUARD, guard_text },
    { HELPER_IMAGE, image_text },
    { HELPER_HALF, half_text },
    { HELPER_ULP, ulp_text },
    { HELPER_DIFFERS, differs_text },
    { HELPER_CAPTURE, capture_text },
    { HELPER_SORT_LINES, sort_lines_text },
    { HELPER_SORT_BYTES, sort_bytes_text },
    { HELPER_ALARM, alarm_text },
    { HELPER_EXIT, exit_text },
};

void helpers_write(struct buf *out, uint32_t wanted)
{
    buf_addf(out, "\n%s", common_text);
    for (size_t i = 0; i < ARRAY_SIZE(helpers); i++)
        if (wanted & helpers[i].helper)
            buf_addf(out, "\n%s", helpers[i].text);
}
