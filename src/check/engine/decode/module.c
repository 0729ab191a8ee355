#include "check/engine/decode/module.h"

#include "base/file.h"
#include "base/process.h"

#define TRANSLATOR "llvm-spirv-15"
#define BITCODE_MAX (64u << 20)

enum { SPIRV_MAGIC = 0x07230203, SPIRV_HEADER_WORDS = 5, OP_FUNCTION = 54, OP_FUNCTION_END = 56 };

/* Drivers wrap the module in a format of their own. It ends with its last function. */
static size_t spirv_size(const uint8_t *start, size_t room)
{
    size_t end = 0;
    uint32_t word;
    for (size_t at = SPIRV_HEADER_WORDS * sizeof word; at + sizeof word <= room;) {
        memcpy(&word, start + at, sizeof word);
        const uint32_t opcode = word & 0xffff, words = word >> 16;
        if (words == 0 || (at == end && opcode != OP_FUNCTION))
            break;
        at += words * sizeof word;
        end = opcode == OP_FUNCTION_END && at <= room ? at : end;
    }
    return end;
}

/* The working directory is our scratch folder. */
static int translate(const uint8_t *spirv, size_t size, struct buf *bitcode, struct error *error)
{
    static const char *const argv[] = { TRANSLATOR,   "-r", "--spirv-target-env=CL1.2",
                                        "module.spv", "-o", "module.bc",
                                        NULL };
    AUTO_BUF log = { 0 };
    int r = file_write("module.spv", spirv, size, error);
    if (r == 0)
        r = process_run(&(const struct process){ .argv = argv, .out = &log, .with_errors = true },
                        error);
    if (r == -ENOENT)
        return FAIL(error, ENOENT, "SPIR-V needs " TRANSLATOR "; install that package");
    if (r > 0)
        return FAIL(error, EBADMSG, TRANSLATOR " refuses it: %.*s",
                    (int)MIN(strcspn(buf_text(&log), "\n"), 200), buf_text(&log));
    return r < 0 ? r : file_read("module.bc", BITCODE_MAX, bitcode, error);
}

struct unit *module_read(const uint8_t *binary, size_t size, struct error *error)
{
    const uint32_t magic = SPIRV_MAGIC;
    const uint8_t *spirv = size > 2 && memcmp(binary, "BC", 2) == 0
                               ? NULL
                               : memmem(binary, size, &magic, sizeof magic);
    AUTO_BUF bitcode = { 0 };
    if (!spirv)
        buf_add(&bitcode, binary, size);
    else if (translate(spirv, spirv_size(spirv, size - (size_t)(spirv - binary)), &bitcode, error) <
             0)
        return NULL;
    AUTO_FREE char *why = NULL;
    struct unit *unit = unit_read(buf_text(&bitcode), bitcode.length, &why);
    if (!unit)
        error_set(error, "%s", why);
    return unit;
}
