#include "culprit/signature.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/buf.h"
#include "driver/backtrace.h"
#include "driver/stacks/list.h"

#define SIGNATURE_FRAMES 3
/* A message names the place, so its frames need only tell that function's callers apart. */
#define FRAMES_WITH_MESSAGE 2
#define MESSAGE_MAX 160

char *signature_function(const char *name)
{
    struct buf out = { 0 };
    uint32_t depth = 0;
    for (const char *s = name; *s && (depth > 0 || *s != '(' || s == name); s++) {
        if (*s == '<' || *s == '(')
            depth++;
        else if (depth > 0)
            depth -= *s == '>' || *s == ')';
        else if (*s == ' ')
            buf_truncate(&out, 0); /* that was the return type */
        else
            buf_addc(&out, *s);
    }
    return buf_take(&out);
}

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_address(const char *s)
{
    return str_starts(s, "0x") && strspn(s + 2, "0123456789abcdefABCDEF") > 8;
}

/*
 * Paths lose their folders, PoCL's copy of the source its random name, and addresses become N. For
 * a key so do all numbers, and a type's width, as in i33, is one too.
 */
static void add_normalised(struct buf *out, const char *s, size_t length, bool for_key)
{
    size_t word_start = out->length;
    for (const char *end = s + length; s < end && out->length < MESSAGE_MAX;) {
        const bool in_word = out->length > 0 && is_word_char(out->data[out->length - 1]);
        const bool width =
            in_word && strchr("iv", s[-1]) && (out->length < 2 || !isalpha((unsigned char)s[-2]));
        if (isdigit((unsigned char)*s) && (!in_word || width) && (for_key || is_address(s))) {
            s += str_starts(s, "0x") ? 2 + strspn(s + 2, "0123456789abcdefABCDEF")
                                     : strspn(s, "0123456789");
            buf_addc(out, 'N');
        } else if (!in_word && str_starts(s, "tempfile") && strstr(s, ".cl:")) {
            s = strstr(s, ".cl:");
            buf_adds(out, "source");
        } else if (*s == '/' && s[1] != ' ') {
            buf_truncate(out, word_start);
            s++;
        } else {
            buf_addc(out, *s);
            if (strchr(" '\"(`", *s++))
                word_start = out->length;
        }
    }
}

/* program: file:line: function: Assertion `condition' failed. */
static char *assertion_message(const char *line)
{
    const char *condition = strstr(line, ": Assertion `");
    const char *end = condition ? strrchr(condition, '\'') : NULL;
    if (!end)
        return NULL;
    const char *function = line;
    for (const char *s = line + 1; s < condition; s++)
        if (isdigit((unsigned char)s[-1]) && str_starts(s, ": ") && function == line)
            function = s + 2;
    AUTO_FREE char *prototype = xmemdup(function, (size_t)(condition - function));
    AUTO_FREE char *name = signature_function(prototype);
    condition += strlen(": Assertion `");
    return xasprintf("assertion `%.*s' failed in %s", (int)MIN(end - condition, MESSAGE_MAX),
                     condition, name);
}

/* Some put the cause on the line after their heading. */
static char *marked_message(const struct strings *lines, size_t i, bool for_key)
{
    static const char *const markers[] = { "LLVM ERROR", "panicked at", "UNREACHABLE", "ssertion",
                                           "atal error", "Invalid",     "nternal",     "corrupt" };
    const char *text = lines->items[i];
    const bool heading = stacks_have_heading(text) || strstr(text, "terminate called");
    bool marked = heading;
    for (size_t m = 0; m < ARRAY_SIZE(markers); m++)
        marked |= strstr(text, markers[m]) != NULL;
    if (!marked || strstr(text, "warning"))
        return NULL;
    if (heading && i + 1 < lines->count)
        text = lines->items[i + 1];
    text += strspn(text, " \t");
    struct buf out = { 0 };
    add_normalised(&out, text, strlen(text), for_key);
    return buf_take(&out);
}

static char *message_in(const char *log, bool for_key)
{
    const char *symbol = strstr(log, "undefined symbol: ");
    if (symbol)
        return xmemdup(symbol, MIN(strcspn(symbol, "'\r\n"), MESSAGE_MAX));
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, log, "\r\n");
    char *message = NULL;
    for (size_t i = 0; !message && i < lines.count; i++)
        message = assertion_message(lines.items[i]);
    for (size_t i = 0; !message && i < lines.count; i++)
        message = marked_message(&lines, i, for_key);
    return message;
}

char *signature_message(const char *log)
{
    return message_in(log, true);
}

/* The first of a list, and without its types, since those are mostly missing together. */
static char *missing_symbol(const char *name)
{
    char *rest = NULL;
    const size_t length = str_starts(name, "_Z") ? strtoul(name + 2, &rest, 10) : SIZE_MAX;
    name = rest ? rest : name;
    return xasprintf("cannot find symbol %.*s",
                     (int)MIN(MIN(length, strcspn(name, ", \r\n")), MESSAGE_MAX), name);
}

/*
 * A build log's first error, from the word "error" on. The names that it quotes stay: one missing
 * builtin is not another.
 */
static char *build_message(const char *log, bool for_key)
{
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, log, "\r\n");
    static const char *const leads[] = { "Cannot find symbol ", "Symbols not found: [ " };
    for (size_t i = 0; i < ARRAY_SIZE(leads); i++)
        if (strstr(log, leads[i]))
            return missing_symbol(strstr(log, leads[i]) + strlen(leads[i]));
    const char *line = NULL;
    for (size_t i = 0; !line && i < lines.count; i++) {
        line = strcasestr(lines.items[i], "error");
        line -= line && line > lines.items[i] && line[-1] == '[';
    }
    if (!line && lines.count == 0)
        return NULL;
    AUTO_FREE char *marked = line ? NULL : message_in(log, for_key);
    if (marked)
        return MOVE(marked);
    line = line ? line : lines.items[lines.count - 1];
    struct buf out = { 0 };
    add_normalised(&out, line, strlen(line), for_key);
    return buf_take(&out);
}

bool frame_is_bystander(const struct stack_frame *f)
{
    static const char *const modules[] = { "libc.so",  "libc-",       "libstdc++",  "libgcc_s",
                                           "ld-linux", "libm.so",     "libpthread", "linux-vdso",
                                           "clbugd-",  "libOpenCL.so" };
    for (size_t i = 0; f->module && i < ARRAY_SIZE(modules); i++)
        if (str_starts(f->module, modules[i]))
            return true;
    return f->function &&
           (strstr(f->function, "report_fatal_error") || strstr(f->function, "llvm_unreachable"));
}

/* CPU drivers load the compiled kernel as anonymous memory, or as a library of a random name. */
static bool is_kernel_code(const struct stack_frame *f)
{
    return !f->module || !str_starts(f->module, "lib") ||
           (f->function && stacks_name_a_kernel(f->function));
}

static const struct stack_frame *top_frame(const struct stack_frame *frames, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!frame_is_bystander(&frames[i]))
            return &frames[i];
    return NULL;
}

static char *frame_name(const struct stack_frame *f)
{
    if (f->function)
        return signature_function(f->function);
    return xasprintf("%.*s+%#" PRIx64, (int)strcspn(f->module, "."), f->module, f->offset);
}

char *frame_describe(const struct stack_frame *f)
{
    if (!f->module)
        return xstrdup("(generated code)");
    return xasprintf("%s (%s+%#" PRIx64 ")", f->function ? f->function : "??", f->module,
                     f->offset);
}

static void add_frames(struct buf *out, const struct stack_frame *frames, size_t count, size_t most)
{
    size_t added = 0;
    for (size_t i = 0; i < count && added < most; i++) {
        if (frame_is_bystander(&frames[i]) || !frames[i].module)
            continue;
        AUTO_FREE char *name = frame_name(&frames[i]);
        buf_join(out, " < ", name);
        added++;
    }
}

/* A runaway recursion stops at any of its functions, so name it by the one that sorts first. */
static void add_cycle(struct buf *out, const struct execution *e)
{
    AUTO_STRINGS names = { 0 };
    for (size_t i = e->n_frames / 2; i < e->n_frames; i++)
        if (!frame_is_bystander(&e->frames[i]) && e->frames[i].module)
            strings_take(&names, frame_name(&e->frames[i]));
    strings_sort(&names);
    buf_join(out, " in ", names.count > 0 ? names.items[0] : "an unknown function");
}

static char *message_of(const struct execution *e, bool for_key)
{
    if (e->outcome == OUTCOME_BUILD_ERROR)
        return build_message(*e->build_log ? e->build_log : e->log, for_key);
    if (e->outcome == OUTCOME_PASS || e->outcome == OUTCOME_WRONG)
        return stacks_have_heading(e->log) ? message_in(e->log, for_key) : NULL;
    return e->outcome == OUTCOME_HANG ? NULL : message_in(e->log, for_key);
}

char *signature_of(const struct execution *e, const struct execution *again)
{
    AUTO_FREE char *message = message_of(e, true);
    const struct stack_frame *top = top_frame(e->frames, e->n_frames);
    const bool located = top && !is_kernel_code(top);
    if (!message && !located)
        return NULL;

    struct buf out = { 0 };
    if (e->outcome == OUTCOME_HANG) {
        const size_t at = backtrace_loop(e, again);
        buf_addf(&out, "hang in %s", phase_name(e->phase));
        add_frames(&out, e->frames + at, e->n_frames - at, SIGNATURE_FRAMES);
    } else if (e->stack_overflow && !message) {
        buf_adds(&out, "stack overflow");
        add_cycle(&out, e);
    } else {
        buf_adds(&out, message ? message : e->detail);
        if (located)
            add_frames(&out, e->frames, e->n_frames,
                       message ? FRAMES_WITH_MESSAGE : SIGNATURE_FRAMES);
    }
    return buf_take(&out);
}

/* In a later launch, an earlier one may have damaged the compiler's memory. */
bool signature_is_compilers(const struct execution *e)
{
    if (e->outcome != OUTCOME_CRASH && e->outcome != OUTCOME_HANG)
        return false;
    const struct stack_frame *top = top_frame(e->frames, e->n_frames);
    bool compiles = false;
    for (size_t i = 0; top && !is_kernel_code(top) && i < e->n_frames; i++)
        compiles |= e->frames[i].module && stacks_compile_with(e->frames[i].module);
    return e->phase == PHASE_BUILD || (compiles && e->n_launches == 0);
}

char *signature_library(const struct execution *e)
{
    AUTO_FREE char *message = message_of(e, true);
    const struct stack_frame *top = top_frame(e->frames, e->n_frames);
    if (e->outcome != OUTCOME_CRASH || message || !top || is_kernel_code(top))
        return NULL;
    return xmemdup(top->module, strcspn(top->module, "."));
}

/* " in FUNCTION", from the innermost frame that has a name, or " in LIBRARY". */
static char *location(const struct execution *e)
{
    const size_t from = e->outcome == OUTCOME_HANG ? backtrace_loop(e, NULL) : 0;
    const struct stack_frame *top = top_frame(e->frames + from, e->n_frames - from);
    if (!top || is_kernel_code(top))
        return xstrdup(top && e->outcome == OUTCOME_CRASH ? " in the compiled kernel" : "");
    const struct stack_frame *end = MIN(top + SIGNATURE_FRAMES, e->frames + e->n_frames);
    for (const struct stack_frame *f = top; f < end && !top->function; f++)
        if (f->function && !frame_is_bystander(f))
            top = f;
    AUTO_FREE char *name = top->function ? signature_function(top->function)
                                         : xmemdup(top->module, strcspn(top->module, "."));
    return xasprintf(" in %s", name);
}

char *signature_summary(const struct execution *e)
{
    AUTO_FREE char *message = message_of(e, false);
    AUTO_FREE char *where = location(e);
    switch (e->outcome) {
    case OUTCOME_HANG:
        return xasprintf("%s hangs%s", e->phase == PHASE_BUILD ? "build" : "launch", where);
    case OUTCOME_CRASH:
        if (message)
            return MOVE(message);
        if (e->signal == 0)
            return xasprintf("exit(%d)%s", e->exit_status, where);
        return e->stack_overflow ? xasprintf("stack overflow%s", where)
                                 : xasprintf("SIG%s%s", sigabbrev_np(e->signal) ?: "NAL", where);
    case OUTCOME_BUILD_ERROR:
        return xasprintf("build fails%s%s", message ? ": " : "", message ? message : "");
    case OUTCOME_API_ERROR:
        return xasprintf("%s%s%s", e->detail, message ? ": " : "", message ? message : "");
    default:
        return message ? xasprintf("wrong result after \"%s\"", message) : xstrdup("wrong result");
    }
}
