/* The reserved words of OpenCL C, up to version 3.0, with the GNU spellings that clang accepts. */
#include "lang/lexer.h"

static const char types[] =
    "void bool signed unsigned struct union enum size_t ptrdiff_t intptr_t uintptr_t "
    "const volatile restrict __restrict __restrict__ __const __volatile__ "
    "global local constant private generic __global __local __constant __private __generic "
    "read_only write_only read_write __read_only __write_only __read_write pipe "
    "image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image2d_depth_t "
    "image2d_array_depth_t image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t "
    "image2d_array_msaa_depth_t image3d_t sampler_t event_t queue_t ndrange_t clk_event_t "
    "reserve_id_t cl_mem_fence_flags memory_order memory_scope atomic_int atomic_uint atomic_long "
    "atomic_ulong atomic_float atomic_double atomic_flag atomic_size_t atomic_ptrdiff_t "
    "atomic_intptr_t atomic_uintptr_t";

static const char others[] =
    "if else for while do switch case default break continue return goto sizeof vec_step typedef "
    "static extern inline __inline __inline__ auto register kernel __kernel true false "
    "__attribute__ __attribute __typeof__ __typeof __alignof__ _Alignof _Alignas _Static_assert "
    "_Generic _Pragma __asm__ __asm __extension__";

/* A scalar's name, alone or followed by a vector's width. */
static bool is_number_type(const struct tokens *t, uint32_t i)
{
    char name[sizeof "double16"];
    const size_t length = t->items[i].end - t->items[i].begin;
    if (length >= sizeof name)
        return false;
    memcpy(name, t->text + t->items[i].begin, length);
    name[length] = '\0';

    char *width = name + strcspn(name, "0123456789");
    if (*width && !str_has_word("2 3 4 8 16", width))
        return false;
    *width = '\0';
    return strlen(name) > 2 &&
           str_has_word("char uchar short ushort int uint long ulong half float double", name);
}

bool token_is_type(const struct tokens *t, uint32_t i)
{
    return i < t->count && t->items[i].kind == TOKEN_WORD &&
           (is_number_type(t, i) || token_in(t, i, types));
}

bool token_is_keyword(const struct tokens *t, uint32_t i)
{
    return token_is_type(t, i) || token_in(t, i, others);
}
