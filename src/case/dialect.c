/*
 * Portable kernels hide CUDA's words behind macros and conditions. So a sign counts only in code
 * that is always compiled, and only if the source shows nothing of OpenCL's own.
 */
#include "case/dialect.h"

static const char opencl_words[] = "__kernel __global get_global_id get_local_id get_group_id "
                                   "CLK_LOCAL_MEM_FENCE __OPENCL_VERSION__ __OPENCL_C_VERSION__";

/* Tokens in a row, each with its alternatives. The first is a word; "" is any. */
static const struct sign {
    const char *language, *tokens[5];
} signs[] = {
    { "Metal", { "metal_stdlib", ">" } },
    { "Metal", { "namespace", "metal", ";" } },
    { "Metal", { "thread_position_in_grid thread_position_in_threadgroup", "]", "]" } },
    { "Metal", { "threadgroup_barrier", "(", "mem_flags", ":" } },
    { "Metal", { "", "[", "[", "buffer texture", "(" } },
    { "CUDA", { "__global__ __device__ __shared__" } },
    { "CUDA", { "cuda_runtime", ".", "h" } },
    { "CUDA", { "__syncthreads", "(", ")" } },
    { "Brook+", { "", "<", ">", ", )" } },
};

static const char *language_at(const struct tokens *t, uint32_t at)
{
    for (const struct sign *s = signs; s < signs + ARRAY_SIZE(signs); s++) {
        bool matches = t->items[at].kind == TOKEN_WORD;
        for (uint32_t i = 0; matches && i < ARRAY_SIZE(s->tokens) && s->tokens[i]; i++)
            matches = !*s->tokens[i] || token_in(t, at + i, s->tokens[i]);
        if (matches)
            return s->language;
    }
    return NULL;
}

static bool is_macro(const struct tokens *t, const char *options, uint32_t at)
{
    AUTO_FREE char *word = token_text(t, at);
    for (uint32_t i = 0; i < t->count; i++)
        if (token_is_directive(t, i, "define") && token_is(t, i + 2, word))
            return true;
    return strstr(options, word) != NULL;
}

const char *dialect_detect(const struct tokens *t, const char *options, uint32_t *ret_at)
{
    for (uint32_t i = 0; i < t->count; i++)
        if (token_in(t, i, opencl_words))
            return NULL;
    int depth = 0;
    bool counts = false;
    for (uint32_t i = 0; i < t->count; i++) {
        depth += directive_nesting(t, i);
        if (t->items[i].line_start)
            counts = depth == 0 && (!t->items[i].directive || token_is_directive(t, i, "include"));
        const char *language = counts ? language_at(t, i) : NULL;
        if (language) {
            *ret_at = i;
            return is_macro(t, options, i) ? NULL : language;
        }
    }
    return NULL;
}
