#include "check/macros.h"

#include <string.h>

#include "check/prepare.h"
#include "driver/stacks/list.h"
#include "lang/lexer.h"
#include "lang/options.h"

#define PREFIX "clbugd_"
/* For each name: whether it is defined, and its text. */
#define ANSWER_BYTES 96

static bool starts_as_any(const char *name, const char *starts)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, starts, " ");
    for (size_t i = 0; i < list.count; i++)
        if (str_starts(name, list.items[i]))
            return true;
    return false;
}

/* Names that the implementation defines, or not, as it likes. */
static bool is_device_macro(const char *name)
{
    if (str_has_word("__cplusplus __FILE__ __LINE__ __VA_ARGS__", name) || str_ends(name, "_H__") ||
        str_ends(name, "_H"))
        return false;
    return starts_as_any(name, "__ cl_ cles_ CL_VERSION FP_FAST FP_ILOGB DBL_ HALF_") ||
           str_has_word("M_PI M_E NULL _WIN32 _MSC_VER linux unix", name) ||
           stacks_define_macro(name);
}

static bool is_given(const struct kernel_case *c, const char *name)
{
    AUTO_STRINGS options = { 0 };
    options_split(c->options, &options);
    for (size_t i = 0; i < options.count; i++) {
        AUTO_FREE char *value =
            option_kind(options.items[i]) == OPTION_MACRO ? option_value(options.items[i]) : NULL;
        if (value && strcspn(value, "=(") == strlen(name) && str_starts(value, name))
            return true;
    }
    return false;
}

static bool starts_condition(const struct tokens *t, uint32_t i)
{
    return token_is_directive(t, i, "if ifdef ifndef elif");
}

bool macros_list(const struct kernel_case *c, struct strings *names)
{
    AUTO_TOKENS t;
    tokens_lex(c->source, &t);
    bool in_condition = false, can_ask = true;
    for (uint32_t i = 0; i < t.count; i++) {
        if (t.items[i].line_start)
            in_condition = starts_condition(&t, i);
        const char *text = t.text + t.items[i].begin;
        if (t.items[i].kind != TOKEN_WORD ||
            !(in_condition || str_starts(text, "__") || str_starts(text, "FP_")))
            continue;
        can_ask &= !token_in(&t, i, "__FILE__ __DATE__ __TIME__ __TIMESTAMP__");
        if (!in_condition &&
            !token_in(&t, i, "__OPENCL_VERSION__ __OPENCL_C_VERSION__ FP_ILOGB0 FP_ILOGBNAN"))
            continue;
        AUTO_FREE char *name = token_text(&t, i);
        if (str_starts(name, "__has_"))
            can_ask = false;
        else if (is_device_macro(name) && !strings_has(names, name) && !is_given(c, name))
            strings_add(names, name);
    }
    return can_ask;
}

const char *macros_own_name(const char *name)
{
    return str_starts(name, PREFIX) ? name + strlen(PREFIX) : name;
}

struct kernel_case *macros_probe(const struct kernel_case *c, const struct strings *names)
{
    struct buf source = { 0 };
    buf_addf(&source,
             "#define QUOTE(x) #x\n#define TEXT(x) QUOTE(x)\n"
             "#define PUT(n, text) out[n * %d] = 1; \\\n"
             "    for (int i = 0; i < %d && i < (int)sizeof(text); i++) out[n * %d + 1 + i] = "
             "text[i];\n",
             ANSWER_BYTES, ANSWER_BYTES - 1, ANSWER_BYTES);
    for (size_t i = 0; i < names->count; i++)
        buf_addf(&source, "constant char text%zu[] = \"\" TEXT(%s);\n", i, names->items[i]);
    buf_adds(&source, "kernel void probe(global char *out)\n{\n");
    for (size_t i = 0; i < names->count; i++)
        buf_addf(&source, "#ifdef %s\nPUT(%zu, text%zu)\n#endif\n", names->items[i], i, i);
    buf_adds(&source, "}\n");

    const size_t size = names->count * ANSWER_BYTES;
    return prepare_probe(c, buf_take(&source),
                         (struct data){ { SCALAR_CHAR, 1 }, size, xcalloc(size, 1) });
}

bool macros_read(const struct strings *names, const struct execution *e, struct strings *defined)
{
    const struct output *out = e->outcome == OUTCOME_PASS && e->n_launches == 1
                                   ? launch_result_output(e->launches, 0)
                                   : NULL;
    if (!out || out->size != names->count * ANSWER_BYTES)
        return false;
    for (size_t i = 0; i < names->count; i++) {
        const char *answer = (const char *)out->bytes + i * ANSWER_BYTES;
        if (!memchr(answer + 1, '\0', ANSWER_BYTES - 1) || strpbrk(answer + 1, "\"\n\\"))
            return false;
        if (*answer)
            strings_take(defined, xasprintf("%s=%s", names->items[i], answer + 1));
    }
    return true;
}

/* Clang's target is SPIR, and it has some vendors' extensions. */
static bool no_usual_device_has(const struct kernel_case *c, const char *name)
{
    return starts_as_any(name, "__SPIR cl_amd_ cl_intel_ cl_arm_ cl_clang_") &&
           !str_has_word(c->device_extensions, name);
}

/* A name that is no macro may be a keyword, which must stay as it is outside the conditions. */
static char *rename_all(const char *source, const struct strings *names, struct strings *macros)
{
    AUTO_TOKENS t;
    tokens_lex(source, &t);
    for (uint32_t i = 0; i < t.count; i = tokens_line_end(&t, i)) {
        AUTO_FREE char *name =
            token_is_directive(&t, i, "define") ? token_text(&t, MIN(i + 2, t.count)) : NULL;
        if (name && strings_has(names, name))
            strings_add(macros, name);
    }
    struct buf out = { 0 };
    uint32_t copied = 0;
    bool in_condition = false, in_pragma = false;
    for (uint32_t i = 0; i < t.count; i++) {
        if (t.items[i].line_start) {
            in_condition = starts_condition(&t, i);
            in_pragma = token_is_directive(&t, i, "pragma");
        }
        AUTO_FREE char *name =
            t.items[i].kind == TOKEN_WORD && !in_pragma ? token_text(&t, i) : NULL;
        if (!name || !strings_has(in_condition ? names : macros, name))
            continue;
        buf_add(&out, source + copied, t.items[i].begin - copied);
        buf_adds(&out, PREFIX);
        copied = t.items[i].begin;
    }
    buf_adds(&out, source + copied);
    return buf_take(&out);
}

void macros_apply(const struct kernel_case *c, const struct strings *defined, char **ret_source,
                  char **ret_options)
{
    AUTO_STRINGS tested = { 0 };
    AUTO_STRINGS names = { 0 };
    AUTO_STRINGS macros = { 0 };
    struct buf options = { 0 };
    buf_adds(&options, c->options);
    if (defined || strchr(c->source, '#'))
        macros_list(c, &tested);
    for (size_t i = 0; i < tested.count; i++)
        if (defined || no_usual_device_has(c, tested.items[i]))
            strings_add(&names, tested.items[i]);
    for (size_t i = 0; defined && i < defined->count; i++) {
        strings_take(&macros, xmemdup(defined->items[i], strcspn(defined->items[i], "=")));
        buf_addf(&options, " -D\"" PREFIX "%s\"", defined->items[i]);
    }
    *ret_source = names.count > 0 ? rename_all(c->source, &names, &macros) : xstrdup(c->source);
    *ret_options = buf_take(&options);
}
