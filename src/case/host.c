/*
 * A suffix settles it for most languages. Kernels are also saved as .c, .h or .txt, and share
 * headers with their hosts, so there a sign counts only in code that is always compiled.
 */
#include "case/host.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "case/dialect.h"
#include "case/formats/format.h"
#include "lang/lexer.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./"

enum { PYTHON, C, CXX };

static const struct host_language {
    const char *name, *suffixes;
    const char *runner;   /* what runs such a file; NULL if it must be built */
    const char *compiler; /* NULL if that takes a project */
} hosts[] = {
    [PYTHON] = { "Python", ".py .pyw", "python3", NULL },
    [C] = { "C", "", NULL, "cc" },
    [CXX] = { "C++", "", NULL, "c++" },
    { "a notebook", ".ipynb", "jupyter execute", NULL },
    { "shell", ".sh .bash", "bash", NULL },
    { "Java", ".java", "java", NULL },
    { "JavaScript", ".js .mjs", "node", NULL },
    { "Julia", ".jl", "julia", NULL },
    { "Go", ".go", "go run", NULL },
    { "Ruby", ".rb", "ruby", NULL },
    { "Perl", ".pl", "perl", NULL },
    { "Lua", ".lua", "lua", NULL },
    { "R", ".r .R", "Rscript", NULL },
    { "Rust", ".rs", NULL, NULL },
    { "C#", ".cs", NULL, NULL },
    { "Fortran", ".f90 .F90", NULL, NULL },
};

/* Tokens in a row, each with its alternatives. */
static const struct sign {
    size_t language;
    const char *tokens[4];
} signs[] = {
    { PYTHON, { "import from", "pyopencl numpy sys os" } },
    { CXX,
      { "cl boost", ":", ":", "Program Platform Context Device CommandQueue Buffer compute" } },
    { CXX, { "cl boost", "::", "Program Platform Context Device CommandQueue Buffer compute" } },
    { C,
      { "clGetPlatformIDs clGetDeviceIDs clCreateContext clCreateProgramWithSource clBuildProgram "
        "clCreateKernel clCreateBuffer clSetKernelArg clEnqueueNDRangeKernel",
        "(" } },
    { C, { "int", "main", "(" } },
};

static const struct host_language *language_at(const struct tokens *t, uint32_t at)
{
    for (const struct sign *s = signs; s < signs + ARRAY_SIZE(signs); s++) {
        bool matches = s->language != PYTHON || t->items[at].line_start;
        for (uint32_t i = 0; matches && i < ARRAY_SIZE(s->tokens) && s->tokens[i]; i++)
            matches = token_in(t, at + i, s->tokens[i]);
        if (matches)
            return &hosts[s->language];
    }
    return NULL;
}

static bool quotes_a_kernel(const struct tokens *t, uint32_t at)
{
    AUTO_FREE char *text = t->items[at].kind == TOKEN_STRING ? token_text(t, at) : NULL;
    return text && strstr(text, "kernel void ");
}

static const struct host_language *language_by_signs(const struct tokens *t)
{
    bool has_kernel = false, has_quoted_kernel = false;
    int depth = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        depth += directive_nesting(t, i);
        const struct host_language *l =
            depth == 0 && !t->items[i].directive ? language_at(t, i) : NULL;
        if (l)
            return l;
        has_kernel |= token_in(t, i, "kernel __kernel") && !token_in(t, i + 1, "= [ ;");
        has_quoted_kernel |= quotes_a_kernel(t, i);
    }
    return has_quoted_kernel && !has_kernel ? &hosts[C] : NULL;
}

static const struct host_language *language_of(const char *path, const char *text)
{
    const char *suffix = format_suffix(path);
    for (size_t i = 0; *suffix && i < ARRAY_SIZE(hosts); i++)
        if (str_has_word(hosts[i].suffixes, suffix))
            return &hosts[i];
    AUTO_TOKENS t;
    tokens_lex(text, &t);
    uint32_t at;
    const struct host_language *l = language_by_signs(&t);
    if (l == &hosts[C] && dialect_detect(&t, "", &at))
        return NULL;
    const bool is_cxx = str_has_word(".cpp .cc .cxx .hpp .C", suffix) || strstr(text, "std::");
    return l == &hosts[C] && is_cxx ? &hosts[CXX] : l;
}

/* As a shell takes it for one word, and for no flag. */
static char *shell_path(const char *path, bool is_command)
{
    struct buf out = { 0 };
    const char *quote = path[strspn(path, PLAIN_CHARACTERS)] ? "'" : "";
    buf_addf(&out, "%s%s", quote, *path == '-' || (is_command && !strchr(path, '/')) ? "./" : "");
    for (; *path; path++) {
        if (*path == '\'')
            buf_adds(&out, "'\\'");
        buf_addc(&out, *path);
    }
    buf_adds(&out, quote);
    return buf_take(&out);
}

static int refuse(const struct reader *r, const char *what, const char *first, const char *command)
{
    return FAIL(r->error, EINVAL,
                "%s: this is a host program%s, not a kernel; to test the kernels that it launches, "
                "%srun: bugctl triage -o DIR -- %s",
                r->path, what, first, command);
}

int host_refuse_binary(const struct reader *r)
{
    struct stat st;
    char start[4];
    if (stat(r->path, &st) < 0 || !S_ISREG(st.st_mode) || !(st.st_mode & S_IXUSR))
        return 0;
    AUTO(fd_close) int fd = open(r->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || read(fd, start, sizeof start) != sizeof start ||
        memcmp(start, "\177ELF", sizeof start) != 0)
        return 0;
    AUTO_FREE char *command = shell_path(r->path, true);
    return refuse(r, "", "", command);
}

int host_refuse_source(const struct reader *r, const char *text)
{
    const struct host_language *l = language_of(r->path, text);
    if (!l && !str_starts(text, "#!"))
        return 0;
    AUTO_FREE char *path = shell_path(r->path, !l);
    if (!l)
        return refuse(r, "", "", path);
    AUTO_FREE char *what = xasprintf(" in %s", l->name);
    AUTO_FREE char *run = l->runner ? xasprintf("%s %s", l->runner, path) : xstrdup("./host");
    AUTO_FREE char *build =
        l->runner     ? xstrdup("")
        : l->compiler ? xasprintf("build it (%s -o host %s -lOpenCL) and ", l->compiler, path)
                      : xstrdup("build it as ./host and ");
    return refuse(r, what, build, run);
}
