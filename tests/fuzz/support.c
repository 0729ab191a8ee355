#include "support.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz_one_of(fuzz_fn *const *parsers, size_t count, const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return;
    AUTO_FREE char *rest = xmemdup(bytes + 1, size - 1);
    parsers[(uint8_t)(bytes[0] - '0') % count](rest, size - 1);
}

const char *fuzz_file(const char *bytes, size_t size)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    if (ftruncate(fd, 0) < 0 || pwrite(fd, bytes, size, 0) != (ssize_t)size)
        abort();
    return path;
}

void fuzz_round_trip(const struct kernel_case *c)
{
    struct error error = { "another digest" };
    AUTO_FREE char *written = case_write(c);
    AUTO_CASE *back = NULL;
    if (case_parse(written, "written", &back, &error) < 0 ||
        !str_eq(case_digest(c).hex, case_digest(back).hex)) {
        fprintf(stderr, "%s after reading back:\n%s", error.message, written);
        abort();
    }
}

const struct node *fuzz_kernel(void)
{
    static const struct type pointed_to[] = {
        { .kind = TYPE_NUMBER, .number = { SCALAR_INT, 1 }, .size = 4, .space = SPACE_GLOBAL },
        { .kind = TYPE_NUMBER, .number = { SCALAR_SHORT, 1 }, .size = 2, .space = SPACE_LOCAL },
    };
    static const struct type types[] = {
        { .kind = TYPE_POINTER, .element = &pointed_to[0], .size = 8, .spelling = "global int *" },
        { .kind = TYPE_NUMBER, .number = { SCALAR_FLOAT, 4 }, .size = 16, .spelling = "float4" },
        { .kind = TYPE_POINTER, .element = &pointed_to[1], .size = 8, .spelling = "local short *" },
        { .kind = TYPE_IMAGE, .size = 8, .spelling = "__read_only image2d_t" },
        { .kind = TYPE_SAMPLER, .size = 8, .spelling = "sampler_t" },
    };
    static const struct node nodes[] = {
        { .kind = NODE_FUNCTION, .name = "k", .child = &nodes[1], .is_kernel = true },
        { .kind = NODE_PARAMETER, .name = "a", .type = &types[0], .next = &nodes[2] },
        { .kind = NODE_PARAMETER, .name = "v", .type = &types[1], .next = &nodes[3] },
        { .kind = NODE_PARAMETER, .name = "l", .type = &types[2], .next = &nodes[4] },
        { .kind = NODE_PARAMETER, .name = "i", .type = &types[3], .next = &nodes[5] },
        { .kind = NODE_PARAMETER, .name = "s", .type = &types[4] },
    };
    return nodes;
}
