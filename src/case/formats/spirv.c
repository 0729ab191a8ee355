#include "case/formats/spirv.h"

#include "base/text.h"
#include "case/formats/format.h"
#include "lang/spirv/module.h"
#include "lang/spirv/tools.h"

static const char *next_line(const char *at)
{
    at = strchrnul(at, '\n');
    return at + (*at != '\0');
}

static const char *uncommented(const char *line)
{
    const char *at = line + strspn(line, " \t");
    return *at == ';' ? at + 1 + (at[1] == ' ') : line;
}

/* The line that opens the header, if only comments come before it; and *ret_end after its last. */
static const char *find_header(const char *text, const char **ret_end)
{
    for (const char *line = text; *line; line = next_line(line)) {
        const char *start = line + strspn(line, " \t;");
        if (str_starts(start, "/*!")) {
            *ret_end = next_line(strstr(start, "!*/") ?: start);
            return line;
        }
        if (uncommented(line) == line && *start != '\n')
            break;
    }
    *ret_end = text;
    return NULL;
}

static bool recognises(const char *text)
{
    const char *end;
    find_header(text, &end);
    return spirv_is_assembly(end);
}

static int read_assembly(struct reader *r, const char *text, struct kernel_case *c)
{
    const char *end, *begin = find_header(text, &end);
    AUTO_BUF header = { 0 };
    AUTO_BUF source = { 0 };
    for (const char *line = text; line < end; line = next_line(line)) {
        const char *words = line < begin ? strchrnul(line, '\n') : uncommented(line);
        buf_add(&header, words, (size_t)(next_line(line) - words));
        if (line < begin)
            buf_add(&source, line, (size_t)(next_line(line) - line));
        else
            buf_addc(&source, '\n');
    }
    const int status = format_piglit.read(r, buf_text(&header), c);
    if (status < 0)
        return status;
    if (begin && c->bare)
        return REFUSE(r, "the header must start with [config], and end with '!*/'");
    buf_adds(&source, end);
    case_set_source(c, buf_take(&source));
    c->language = &language_spirv;
    return 0;
}

/* The oldest in which it is valid, or else in which the most of it is. */
static int note_version(const struct reader *r, struct kernel_case *c)
{
    AUTO_FREE char *best = NULL;
    uint32_t furthest = 0;
    for (uint32_t version = 10; version <= SPIRV_VERSION_MAX && furthest < UINT32_MAX; version++) {
        AUTO_FREE char *text = xasprintf("%s%s" SPIRV_VERSION_COMMENT "1.%u\n", c->source,
                                         str_ends(c->source, "\n") ? "" : "\n", version % 10);
        AUTO_BUF binary = { 0 };
        uint32_t line;
        const int status = spirv_assemble(text, &binary, &line, r->error);
        if (status < 0)
            return FAIL(r->error, -status, "%s: %s", r->path, r->error->message);
        if (best && status > 0 && line <= furthest)
            continue;
        furthest = status > 0 ? line : UINT32_MAX;
        free(best);
        best = MOVE(text);
    }
    /* The lines stay where they are. */
    free(c->source);
    c->source = MOVE(best);
    return 0;
}

static bool is_cut_short(const struct module *m)
{
    const struct instruction *last = &m->items[m->count - 1];
    bool cut = !module_find_op(m, "MemoryModel", NULL) ||
               (last->function && !instruction_is(last, "FunctionEnd"));
    FOR_INSTRUCTIONS (i, m)
        cut |= instruction_is(i, "EntryPoint") && !instruction_operand(i, 1);
    return cut;
}

int spirv_load(struct reader *r, const char *text, struct kernel_case *c)
{
    (void)text;
    AUTO_ASSEMBLY a;
    assembly_read(c->source, &a);
    const char *problem = NULL;
    if (!module_find_op(&a.module, "Capability", NULL))
        problem = a.module.count > 0 || !spirv_version(c->source)
                      ? "this is no SPIR-V module: it has neither the magic number nor an "
                        "OpCapability"
                      : "the SPIR-V module is truncated after its header";
    else if (module_find_op(&a.module, "Capability", "Shader") &&
             !module_find_op(&a.module, "Capability", "Kernel"))
        problem = "this is a shader for Vulkan or OpenGL, and OpenCL takes only SPIR-V with the "
                  "Kernel capability";
    else if (is_cut_short(&a.module))
        problem = "the SPIR-V module is truncated: it ends before its entry point does";
    if (problem)
        return FAIL(r->error, EINVAL, "%s: %s", r->path, problem);
    return spirv_version(c->source) ? 0 : note_version(r, c);
}

const struct format format_spirv = { .suffixes = ".spv .spvasm", .read = read_assembly };
const struct format format_assembly = { .recognises = recognises, .read = read_assembly };
