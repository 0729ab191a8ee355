#include "check/via.h"

#include "check/bounds.h"
#include "check/check.h"
#include "check/prepare.h"
#include "lang/options.h"
#include "lang/spirv/module.h"
#include "lang/spirv/settle.h"
#include "lang/spirv/tools.h"

#define SCOPE_DEVICE 1
#define SCOPE_WORK_GROUP 2
#define OBSTACLE(error, ...) (error_set(error, __VA_ARGS__), 1)

/*
 * The translator gives the atomics of OpenCL C 1.x the scope of a work-group, in any memory, and
 * leaves out the capability for half.
 */
static char *mend_module(const char *text)
{
    AUTO_ASSEMBLY a;
    assembly_read(text, &a);
    AUTO_BUF out = { 0 };
    const char *rest = text;
    if (module_find_undeclared_half(&a.module)) {
        rest += a.tokens.items[a.module.items->first].begin;
        buf_addf(&out, "%.*sOpCapability Float16\n", (int)(rest - text), text);
    }
    FOR_INSTRUCTIONS (i, &a.module) {
        const struct instruction *pointer = instruction_operand(i, 0);
        const struct instruction *scope = instruction_operand(i, 1);
        if (!str_starts(i->op, "Atomic") || constant_number(scope) != SCOPE_WORK_GROUP ||
            !pointer || str_eq(instruction_word(pointer->type, 0), "Workgroup"))
            continue;
        const struct token *first = &a.tokens.items[i->first];
        const struct token *old = &a.tokens.items[instruction_token(i, 1)];
        buf_addf(&out, "%.*s%%device_%u = OpConstant %s %d\n%.*s%%device_%u",
                 (int)(text + first->begin - rest), rest, i->first, scope->type->id, SCOPE_DEVICE,
                 (int)(old->begin - first->begin), text + first->begin, i->first);
        rest = text + old->end;
    }
    buf_adds(&out, rest);
    return spirv_settle(buf_text(&out), NULL);
}

/* The macros and the language are clang's business. The rest may be the driver's too. */
static void share_options(const struct check *v, struct strings *clang, struct kernel_case *c)
{
    AUTO_STRINGS all = { 0 };
    AUTO_BUF kept = { 0 };
    strings_take(clang, xasprintf(OPTION_LANGUAGE "CL%u.%u", v->dialect.version / 10,
                                  v->dialect.version % 10));
    options_split(v->options, &all);
    for (size_t i = 0; i < all.count; i++) {
        const enum option_kind kind = option_kind(all.items[i]);
        const bool is_clangs = str_starts(all.items[i], OPTION_LANGUAGE) ||
                               str_eq(all.items[i], "-cl-single-precision-constant");
        if (is_clangs || (kind == OPTION_STANDARD && !str_eq(all.items[i], "-g")))
            strings_add(clang, all.items[i]);
        if (!is_clangs && kind & (OPTION_STANDARD | OPTION_VENDOR))
            buf_join(&kept, " ", all.items[i]);
    }
    free(c->options);
    c->options = buf_take(&kept);
}

int via_spirv(const struct kernel_case *c, const struct check *v, struct kernel_case **ret,
              struct error *error)
{
    AUTO_CASE *made = prepare_padding(c, v->tree);
    AUTO_STRINGS arguments = { 0 };
    AUTO_BUF text = { 0 };
    share_options(v, &arguments, made);
    /* With no optimiser, `inline` alone would leave a function without a body. */
    AUTO_FREE char *language = options_language(v->options);
    if (!language_is_cxx(language))
        strings_add(&arguments, "-fgnu89-inline");
    if (v->dialect.vendor_builtins)
        strings_split(&arguments, "-include opencl-c.h", " ");
    const int r = spirv_compile(v->tree->tokens.text, &arguments, &text, error);
    if (r != 0)
        return r;
    case_set_source(made, mend_module(buf_text(&text)));
    made->language = &language_spirv;
    made->clc_version_min = 10;
    made->clc_version_max = 0;
    *ret = MOVE(made);
    return 0;
}

static bool results_differ(const struct kernel_case *c, const struct check *v,
                           const struct check *other)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    for (const struct place *p = places; p && p < places + count; p++) {
        const uint8_t *got = place_actual(p, other->execution);
        if (got && bounds_exist(v, p) && bounds_tally(v, p, got).forbidden > 0)
            return true;
    }
    return false;
}

static int check_as_usual(struct checker *checker, const struct kernel_case *c, struct check **ret,
                          struct error *error)
{
    return check_whole(checker, c, &(struct check_options){ .steps = check_usual_steps(c) }, ret,
                       error);
}

static int translate(struct checker *checker, const struct language *to,
                     const struct kernel_case *c, const struct check *v, struct kernel_case **ret,
                     struct error *error)
{
    if (!v->compiles || c->expect_build_fail || v->answer == CHECK_INVALID)
        return OBSTACLE(error, "it is not valid OpenCL C");
    AUTO_CASE *made = NULL;
    AUTO_CHECK *other = NULL;
    int r = to->from_source(c, v, &made, error);
    if (r == 0)
        r = check_as_usual(checker, made, &other, error);
    if (r != 0)
        return r;
    const struct problem *p = check_find(other, SEVERITY_UNDEFINED);
    if (!p && !v->bad_expectation)
        p = other->bad_expectation;
    if (p)
        return OBSTACLE(error, "the translation is at fault: %s: %s", p->kind, p->message);
    if (v->execution && other->execution && results_differ(made, v, other))
        return OBSTACLE(error,
                        "the translation is at fault: it gives other results on the checker");
    *ret = MOVE(made);
    return 0;
}

int via_translate(struct checker *checker, const struct language *to, const struct kernel_case *c,
                  const struct check *v, struct kernel_case **ret, struct error *error)
{
    if (c->language == to) {
        *ret = case_copy(c);
        return 0;
    }
    AUTO_CHECK *own = NULL;
    struct error cause;
    int r = v ? 0 : check_as_usual(checker, c, &own, &cause);
    if (r == 0)
        r = translate(checker, to, c, v ? v : own, ret, &cause);
    if (r == -ECANCELED || r == -ENOEXEC || r == -ENOENT)
        return FAIL(error, -r, "%s", cause.message);
    if (r != 0) {
        *ret = case_copy(c);
        (*ret)->obstacle = xasprintf("not sent as %s: %s", to->title, cause.message);
    }
    return 0;
}
