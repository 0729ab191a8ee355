#include "lang/spirv/tools.h"

#include "base/tools.h"
#include "lang/spirv/module.h"

#define TRANSLATOR "llvm-spirv-15"
#define CLANG "clang-15"
/* Those without which it cannot say what a builtin does. */
#define TOOL(package, ...) ((struct tool){ package, (const char *const[]){ __VA_ARGS__, NULL } })
#define SPIRV_TOOL(...) TOOL("spirv-tools", __VA_ARGS__)
#define ASSEMBLE(target, to) \
    SPIRV_TOOL("spirv-as", "--preserve-numeric-ids", "--target-env", target, TOOLS_INPUT, "-o", to)
#define DISASSEMBLE(from) SPIRV_TOOL("spirv-dis", "--no-indent", from, "-o", TOOLS_OUTPUT)
#define RUN(input, tools, out, error) run(input, 1, tools, ARRAY_SIZE(tools), out, error)

#define KHRONOS_TRANSLATOR "Khronos LLVM/SPIR-V Translator; "
#define KHRONOS_TRANSLATOR_ID 6
#define GENERATOR_WORD 2
#define COMPLAINT_MAX 300

/* Of all that a tool has said, the line that tells most. */
static void complain(const char *tool, const char *said, struct error *error)
{
    const char *at = strstr(said, "error") ?: strstr(said, "Assertion") ?: said;
    at += str_starts(at, "error: ") ? strlen("error: ") : 0;
    AUTO_FREE char *line = xmemdup(at, MIN(strcspn(at, "\n"), COMPLAINT_MAX));
    AUTO_FREE char *printable = str_printable(line);
    error_set(error, "%s: %s", tool,
              *printable && !str_starts(line, "PLEASE") ? printable : "it crashed");
}

static int run(const struct buf *inputs, size_t n_inputs, const struct tool *tools, size_t n_tools,
               struct buf *out, struct error *error)
{
    AUTO_BUF made = { 0 };
    const int r =
        tools_run(&(const struct tools_job){ inputs, n_inputs, tools, n_tools }, &made, error);
    if (r > 0)
        complain(tools[r - 1].argv[0], buf_text(&made), error);
    else
        buf_add(out, buf_text(&made), made.length);
    return r;
}

static struct buf view(const char *text)
{
    return (struct buf){ .data = (char *)text, .length = strlen(text) };
}

struct target {
    char name[16];
};

static struct target target_of(const char *text)
{
    struct target t = { "spv1.0" };
    t.name[strlen("spv1.")] = (char)('0' + MIN(spirv_version(text), SPIRV_VERSION_MAX) % 10);
    return t;
}

bool spirv_is_binary(const void *bytes, size_t size)
{
    uint32_t first = 0;
    memcpy(&first, bytes, MIN(size, sizeof first));
    return first == SPIRV_MAGIC || first == __builtin_bswap32(SPIRV_MAGIC);
}

/* The header's other comments would soon be false. */
static int take_assembly(int r, const struct buf *raw, struct buf *out)
{
    AUTO_FREE char *text = str_utf8(buf_text(raw), raw->length);
    const char *at = text;
    for (; *at == ';'; at = strchrnul(at, '\n'), at += *at != '\0')
        if (!str_starts(at, "; Bound") && !str_starts(at, "; Schema"))
            buf_addf(out, "%.*s\n", (int)strcspn(at, "\n"), at);
    buf_adds(out, at);
    return r;
}

int spirv_disassemble(const struct buf *binary, struct buf *out, struct error *error)
{
    const struct tool tools[] = { DISASSEMBLE(TOOLS_INPUT) };
    AUTO_BUF raw = { 0 };
    return take_assembly(RUN(binary, tools, &raw, error), &raw, out);
}

/* Drivers mend some of that translator's habits only in modules that name it. */
static void restore_generator(const char *text, struct buf *binary)
{
    const char *name = spirv_find_comment(text, SPIRV_GENERATOR_COMMENT);
    if (!name || !str_starts(name, KHRONOS_TRANSLATOR) ||
        binary->length < (GENERATOR_WORD + 1) * sizeof(uint32_t))
        return;
    const uint32_t word = KHRONOS_TRANSLATOR_ID << 16 |
                          (uint16_t)strtoul(name + strlen(KHRONOS_TRANSLATOR), NULL, 10);
    memcpy(binary->data + GENERATOR_WORD * sizeof word, &word, sizeof word);
}

/* The assembler says "12: 5: text", of a line, and the validator "line 12: text", of a count. */
static uint32_t take_line(const char *text, struct error *error)
{
    const char *said = strchr(error->message, ' ') + 1;
    const bool counts = str_starts(said, "line ");
    char *rest;
    const uint64_t number = strtoull(said + (counts ? strlen("line ") : 0), &rest, 10);
    if (*rest != ':')
        return 0;
    rest += counts ? strlen(": ") : strspn(rest, ": 0123456789");
    error_set(error, "%s", rest);
    AUTO_ASSEMBLY a;
    assembly_read(text, &a);
    return !counts ? (uint32_t)number
           : number > 0 && number <= a.module.count
               ? module_line(&a.module, &a.module.items[number - 1])
               : 0;
}

/* The validator knows OpenCL's own rules up to SPIR-V 1.2, and for the core's capabilities. */
static bool fits_opencl_2_2(const char *text)
{
    AUTO_ASSEMBLY a;
    assembly_read(text, &a);
    bool fits = spirv_version(text) <= 12;
    FOR_INSTRUCTIONS (i, &a.module)
        fits &= !instruction_is(i, "Capability") ||
                str_has_word("Addresses Linkage Kernel Vector16 Float16Buffer Float64 Int8 Int16 "
                             "Int64 ImageBasic ImageReadWrite LiteralSampler Groups GenericPointer",
                             instruction_word(i, 0));
    return fits;
}

int spirv_assemble(const char *text, struct buf *out, uint32_t *ret_line, struct error *error)
{
    const struct target target = target_of(text);
    const struct tool tools[] = {
        ASSEMBLE(target.name, TOOLS_OUTPUT),
        SPIRV_TOOL("spirv-val", "--target-env", fits_opencl_2_2(text) ? "opencl2.2" : target.name,
                   TOOLS_OUTPUT),
    };
    const struct buf input = view(text);
    struct error cause;
    const int r = RUN(&input, tools, out, &cause);
    const uint32_t line = r > 0 ? take_line(text, &cause) : 0;
    if (ret_line)
        *ret_line = line;
    if (r == 0)
        restore_generator(text, out);
    else
        error_set(error, "%s", cause.message);
    return r;
}

int spirv_link(const struct buf *binaries, size_t count, struct buf *out, struct error *error)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, "spirv-link --allow-partial-linkage -o linked " TOOLS_INPUT, " ");
    for (size_t i = 2; i <= count; i++)
        strings_take(&words, xasprintf(TOOLS_INPUT "%zu", i));
    const struct tool tools[] = { { "spirv-tools", (const char *const *)words.items },
                                  DISASSEMBLE("linked") };
    AUTO_BUF raw = { 0 };
    return take_assembly(run(binaries, count, tools, ARRAY_SIZE(tools), &raw, error), &raw, out);
}

/* The ids keep their numbers, but not their names; the header stays as it was. */
int spirv_optimise(const char *text, const char *passes, struct buf *out, struct error *error)
{
    const struct target target = target_of(text);
    AUTO_STRINGS words = { 0 };
    strings_split(&words, "spirv-opt --skip-validation before -o after", " ");
    strings_split(&words, passes, " ");
    const struct tool tools[] = {
        ASSEMBLE(target.name, "before"),
        { "spirv-tools", (const char *const *)words.items },
        SPIRV_TOOL("spirv-dis", "--no-indent", "--no-header", "after", "-o", TOOLS_OUTPUT),
    };
    static const char *const comments[] = { SPIRV_VERSION_COMMENT, SPIRV_GENERATOR_COMMENT };
    for (size_t i = 0; i < ARRAY_SIZE(comments); i++) {
        const char *rest = spirv_find_comment(text, comments[i]);
        if (rest)
            buf_addf(out, "%s%.*s\n", comments[i], (int)strcspn(rest, "\n"), rest);
    }
    const struct buf input = view(text);
    return RUN(&input, tools, out, error);
}

int spirv_compile(const char *source, const struct strings *arguments, struct buf *out,
                  struct error *error)
{
    /* Every driver that takes SPIR-V takes 1.0. Only the later sub-group functions need more. */
    const char *version =
        strstr(source, "sub_group") ? "--spirv-max-version=1.3" : "--spirv-max-version=1.0";
    AUTO_STRINGS words = { 0 };
    strings_split(&words,
                  CLANG " -c -x cl -target spir64 -emit-llvm -w "
                        "-fno-discard-value-names -Xclang -no-opaque-pointers -Xclang "
                        "-disable-llvm-passes -o bitcode " TOOLS_INPUT,
                  " ");
    strings_add_all(&words, arguments);
    const char *extensions = "--spirv-ext=+SPV_INTEL_subgroups,+SPV_KHR_bit_instructions,"
                             "+SPV_KHR_integer_dot_product,+SPV_KHR_subgroup_rotate";
    const struct tool tools[] = {
        { CLANG, (const char *const *)words.items },
        TOOL(TRANSLATOR, TRANSLATOR, version, extensions, "bitcode", "-o", "module"),
        DISASSEMBLE("module"),
    };
    const struct buf input = view(source);
    AUTO_BUF raw = { 0 };
    return take_assembly(RUN(&input, tools, &raw, error), &raw, out);
}

#define TRANSLATE(environment, from) \
    TOOL(TRANSLATOR, TRANSLATOR, "-r", environment, from, "-o", TOOLS_OUTPUT)

int spirv_translate(const char *text, enum spir_builtins builtins, struct buf *out,
                    struct error *error)
{
    const struct target target = target_of(text);
    const struct tool tools[] = {
        ASSEMBLE(target.name, "module"),
        TRANSLATE(builtins == SPIR_OF_1_2 ? "--spirv-target-env=CL1.2" : "--spirv-target-env=CL2.0",
                  "module"),
    };
    const struct buf input = view(text);
    return RUN(&input, tools, out, error);
}

int spirv_translate_binary(const struct buf *binary, struct buf *out, struct error *error)
{
    const struct tool tools[] = { TRANSLATE("--spirv-target-env=CL1.2", TOOLS_INPUT) };
    return RUN(binary, tools, out, error);
}
