/*
 * The syntax helper: parses each source that it is sent, and replies with the tree. While clang's
 * arguments stay the same it reparses, which spares the set-up; a precompiled preamble gains
 * nothing.
 */
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/frame.h"
#include "lang/clang_options.h"
#include "lang/helper/builder.h"
#include "lang/helper/expand.h"

/* It is never opened, and no #include finds anything beside it. */
#define SOURCE_PATH "/nonexistent/kernel.cl"

struct session {
    CXIndex index;
    CXTranslationUnit unit;
    struct strings arguments; /* those of `unit` */
};

static bool same_strings(const struct strings *a, const struct strings *b)
{
    for (size_t i = 0; i < MIN(a->count, b->count); i++)
        if (!str_eq(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

/* Takes `arguments`, if it needs them. */
static bool parse(struct session *s, const char *source, struct strings *arguments)
{
    struct CXUnsavedFile file = { SOURCE_PATH, source, strlen(source) };
    if (s->unit && same_strings(arguments, &s->arguments) &&
        clang_reparseTranslationUnit(s->unit, 1, &file, CXReparse_None) == 0)
        return true;

    clang_disposeTranslationUnit(MOVE(s->unit));
    strings_free(&s->arguments);
    s->arguments = *arguments;
    *arguments = (struct strings){ 0 };
    return clang_parseTranslationUnit2(
               s->index, SOURCE_PATH, (const char *const *)s->arguments.items,
               (int)s->arguments.count, &file, 1,
               CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing,
               &s->unit) == CXError_Success;
}

static void refuse(const char *why)
{
    frame_write(WIRE_REFUSAL, why, strlen(why));
    _exit(EXIT_SUCCESS);
}

static bool answer(struct session *s, struct frame *request)
{
    const char *source = frame_get_text(request);
    if (request->type == WIRE_EXPAND) {
        AUTO_FREE char *text = expand_macros(frame_get_text(request), source, refuse);
        return text && frame_write(WIRE_REPLY, text, strlen(text)) == 0;
    }
    AUTO_STRINGS arguments = { 0 };
    while (!request->bad && !frame_done(request))
        strings_add(&arguments, frame_get_text(request));
    if (request->bad || !parse(s, source, &arguments)) {
        fputs("clang could not start to parse\n", stderr);
        return false;
    }
    const bool has_generic = !strings_has(&s->arguments, "-cl-std=CL1.0") &&
                             !strings_has(&s->arguments, "-cl-std=CL1.1") &&
                             !strings_has(&s->arguments, "-cl-std=CL1.2");
    AUTO_BUF reply = { 0 };
    build_reply(s->unit, clang_getFile(s->unit, SOURCE_PATH), source, has_generic, &reply);
    return frame_write(WIRE_REPLY, reply.data, reply.length) == 0;
}

/* The first parse pages clang in. It is done ahead, unless a request is already waiting. */
static void warm_up(struct session *s)
{
    struct pollfd waiting = { .fd = FRAME_FD, .events = POLLIN };
    if (poll(&waiting, 1, 0) != 0)
        return;
    AUTO_CLANG_OPTIONS options;
    clang_options_make(&(struct dialect){ .version = 12 }, &options);
    parse(s, "kernel void k(global int *p) { p[get_global_id(0)] += 1; }", &options.arguments);
}

static void session_free(struct session *s)
{
    clang_disposeTranslationUnit(s->unit);
    clang_disposeIndex(s->index);
    strings_free(&s->arguments);
}

int main(void)
{
    /* After a crash its memory is not to be trusted, and a thread for each parse costs time. */
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    AUTO(session_free)
    struct session s = { .index = clang_createIndex(0, 0) };
    if (access(CLANG_HEADERS "/opencl-c-base.h", R_OK) < 0) {
        fputs("no " CLANG_HEADERS ": install libclang-common-16-dev\n", stderr);
        return EXIT_FAILURE;
    }
    warm_up(&s);
    AUTO_FRAME request = { 0 };
    while (frame_read(&request) == 0)
        if (!answer(&s, &request))
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
