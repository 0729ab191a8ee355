/*
 * Portable kernels hide CUDA's words behind macros and conditions. So a sign counts only in code
 * that is always compiled, and only if the source shows nothing of OpenCL's own.
 */
#include "case/dialect.h"

#include "case/directive.h"
#include "case/source.h"

static const char *const opencl_words[] = {
    "__kernel",           "__global",
    "get_global_id",      "get_local_id",
    "get_group_id",       "CLK_LOCAL_MEM_FENCE",
    "__OPENCL_VERSION__", "__OPENCL_C_VERSION__",
};

/* A word, and what must follow it, blanks aside. */
static const struct sign {
    const char *language, *word, *after;
} signs[] = {
    { "Metal", "metal_stdlib", ">" },
    { "Metal", "namespace", "metal;" },
    { "Metal", "thread_position_in_grid", "]]" },
    { "Metal", "thread_position_in_threadgroup", "]]" },
    { "Metal", "threadgroup_barrier", "(mem_flags::" },
    { "CUDA", "__global__", "" },
    { "CUDA", "__device__", "" },
    { "CUDA", "__shared__", "" },
    { "CUDA", "cuda_runtime", ".h" },
    { "CUDA", "__syncthreads", "()" },
};

static bool follows(const char *at, const char *text)
{
    for (; *text; text++) {
        at += strspn(at, " \t\n");
        if (*at++ != *text)
            return false;
    }
    return true;
}

/* What may follow a name in no OpenCL kernel: an attribute of Metal, or a stream of Brook+. */
static const char *language_after_name(const char *at)
{
    if (follows(at, "[[buffer(") || follows(at, "[[texture("))
        return "Metal";
    return follows(at, "<>,") || follows(at, "<>)") ? "Brook+" : NULL;
}

static const char *language_at(const char *at, size_t length)
{
    for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
        if (strlen(signs[i].word) == length && str_starts(at, signs[i].word) &&
            follows(at + length, signs[i].after))
            return signs[i].language;
    return language_after_name(at + length);
}

static const char *scan_line(const char *at, const char *end, const char **ret_at)
{
    while (at < end) {
        const size_t length = source_word_length(at);
        const char *language = length > 0 ? language_at(at, length) : NULL;
        if (language) {
            *ret_at = at;
            return language;
        }
        at += MAX(length, 1);
    }
    return NULL;
}

static bool is_macro(const char *mask, const char *options, const char *at)
{
    AUTO_FREE char *word = xmemdup(at, source_word_length(at));
    for (struct directive d = { .next = mask }; *d.next;) {
        d = directive_at(d.next);
        if (directive_is(&d, "define", word))
            return true;
    }
    return strstr(options, word) != NULL;
}

const char *dialect_detect(const char *mask, const char *options, const char **ret_at)
{
    for (size_t i = 0; i < ARRAY_SIZE(opencl_words); i++)
        if (source_find_word(mask, opencl_words[i]))
            return NULL;
    int depth = 0;
    for (const char *line = mask; *line;) {
        const struct directive d = directive_at(line);
        depth += directive_nesting(&d);
        const bool counts = depth == 0 && (!d.hash || str_eq(d.name, "include"));
        const char *language = counts ? scan_line(line, d.next, ret_at) : NULL;
        if (language)
            return is_macro(mask, options, *ret_at) ? NULL : language;
        line = d.next;
    }
    return NULL;
}
