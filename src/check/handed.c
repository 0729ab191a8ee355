#include "check/handed.h"

#include "lang/spirv/tools.h"

enum { SPIRV_HEADER_WORDS = 5, OP_FUNCTION = 54, OP_FUNCTION_END = 56 };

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

int handed_bitcode(const uint8_t *binary, size_t size, struct buf *out, struct error *error)
{
    const uint32_t magic = SPIRV_MAGIC;
    const uint8_t *spirv = size > 2 && memcmp(binary, "BC", 2) == 0
                               ? NULL
                               : memmem(binary, size, &magic, sizeof magic);
    if (!spirv) {
        buf_add(out, binary, size);
        return 0;
    }
    AUTO_BUF module = { 0 };
    buf_add(&module, spirv, spirv_size(spirv, size - (size_t)(spirv - binary)));
    return spirv_translate_binary(&module, out, error);
}
