#include "check/foreign.h"

#define ASM_WORDS "asm __asm __asm__"

static bool is_vendors(const char *name)
{
    static const char *const starts[] = { "__",   "amd_", "arm_", "intel_", "qcom_",
                                          "img_", "nv_",  "ext_", "viv_" };
    for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
        if (str_starts(name, starts[i]))
            return true;
    return str_ends(name, "_intel") || str_ends(name, "_altera");
}

static char *name_limit(const char *message)
{
    const bool is_limit = strstr(message, "exceeded maximum") ||
                          strstr(message, "exceeds maximum") || strstr(message, "maximum step") ||
                          strstr(message, "nested too deeply");
    return is_limit ? xasprintf("more nesting than clang's limit allows (%s)", message) : NULL;
}

static char *name_construct(const struct tokens *t, const struct diagnostic *d)
{
    const uint32_t at = tokens_find(t, d->line, d->column);
    for (uint32_t i = at; i < t->count && !token_in(t, i, "; {"); i--)
        if (token_in(t, i, ASM_WORDS))
            return xstrdup("inline assembly");
    const char *quote = strchr(d->message, '\'');
    AUTO_FREE char *name = quote ? xmemdup(quote + 1, strcspn(quote + 1, "'")) : xstrdup("");
    if (strstr(d->message, " in asm") || (*name && str_has_word(ASM_WORDS, name)))
        return xstrdup("inline assembly");
    if (!*name || (!strstr(d->message, "undeclared") && !strstr(d->message, "unknown ")))
        return NULL;
    if (str_has_word("pipe channel reserve_id_t", name))
        return xstrdup("a pipe");
    if (str_has_word("queue_t ndrange_t clk_event_t enqueue_kernel get_default_queue", name))
        return xstrdup("device-side enqueue");
    return is_vendors(name) &&
                   (at >= t->count || !token_is(t, at, name) || token_is(t, at + 1, "("))
               ? xasprintf("%s, a vendor's builtin", name)
               : NULL;
}

/* The assembly of a macro is not where the error is. */
static bool defines_assembly(const struct tokens *t, const struct diagnostic *d)
{
    const uint32_t at = tokens_find(t, d->line, d->column);
    AUTO_FREE char *name = at < t->count ? token_text(t, at) : NULL;
    for (uint32_t i = 0; name && i < t->count; i = tokens_line_end(t, i)) {
        if (!token_is_directive(t, i, "define") || !token_is(t, i + 2, name))
            continue;
        for (uint32_t k = i, end = tokens_line_end(t, i); k < end; k++)
            if (token_in(t, k, ASM_WORDS))
                return true;
    }
    return false;
}

char *foreign_construct(const struct tree *tree, uint32_t *ret_line)
{
    bool is_first = true;
    for (size_t i = 0; i < tree->n_diagnostics; i++) {
        const struct diagnostic *d = &tree->diagnostics[i];
        if (!d->error)
            continue;
        char *construct = name_limit(d->message) ?: name_construct(&tree->tokens, d);
        if (!construct && is_first && defines_assembly(&tree->tokens, d))
            construct = xstrdup("inline assembly");
        is_first = false;
        if (construct) {
            *ret_line = d->line;
            return construct;
        }
    }
    return NULL;
}
