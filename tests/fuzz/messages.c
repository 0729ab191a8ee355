/* What comes from the syntax helper, the checker and the capture layer. */
#include <unistd.h>

#include "base/file.h"
#include "capture/decode.h"
#include "capture/programs.h"
#include "check/bounds.h"
#include "check/replies.h"
#include "lang/expression.h"
#include "lang/wire.h"
#include "support.h"

#define HEAD_BYTES 3

/* The seed is the helper's reply to this. */
static const char parsed[] = "struct S { int m; };\n#if 0\nx\n#endif\n"
                             "kernel void k(global struct S *p) {\n"
                             "    for (int i = 0; i < 2; i++)\n"
                             "        if (i) p[i].m = i ? -i : abs(i); else break;\n"
                             "}\n";

static void ask_about(const struct tree *tree, const struct node *n)
{
    free(node_text(tree, n));
    if (!node_is_expression(n))
        return;
    node_has_effect(n);
    node_is_written(n);
    node_slot_precedence(n);
    lvalue_variable(n);
}

static void syntax_reply(const char *bytes, size_t size)
{
    AUTO_TREE *tree = NULL;
    if (wire_decode(bytes, size, parsed, &tree, NULL) < 0)
        return;
    tree_add_option_error(tree, "an option");
    FOR_NODES (n, tree)
        ask_about(tree, n);
}

static void ask_about_bounds(const struct check *v, const struct kernel_case *c)
{
    static const uint8_t zeros[16];
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    AUTO_CASE *settled = case_copy(c);
    for (const struct place *p = places; p < places + count && bounds_exist(v, p); p++) {
        const struct tally t = bounds_tally(v, p, zeros);
        free(t.cause ? bounds_describe_cause(t.cause, c) : NULL);
        free(bounds_describe_range(v, p, t.first_forbidden));
        bounds_expect(v, p, zeros, settled);
    }
}

/* Frames, each a byte of type, two of length, and the payload. */
static void engine_reply(const char *text, size_t size)
{
    AUTO_CASE *c = case_new("fuzz");
    case_set_source(c, xstrdup(parsed));
    struct launch *l = PUSH(c->launches, c->n_launches);
    *l = (struct launch){ .kernel = xstrdup("k"), .printed = OUTPUT_COMPARED };
    static const enum scalar scalars[] = { SCALAR_FLOAT, SCALAR_SHORT };
    for (uint32_t i = 0; i < ARRAY_SIZE(scalars); i++)
        *PUSH(l->args, l->n_args) = (struct arg){ .index = i,
                                                  .kind = ARG_BUFFER,
                                                  .size = 2 * scalar_size(scalars[i]),
                                                  .output = OUTPUT_COMPARED,
                                                  .out = { { scalars[i], 1 }, 2, NULL } };
    AUTO_CHECK *v = xcalloc(1, sizeof *v);
    struct engine_replies replies = { .c = c, .launch = l, .check = v };
    engine_replies_begin(&replies);
    int r = 0;
    for (const uint8_t *bytes = (const uint8_t *)text;
         r == 0 && !replies.is_over && size >= HEAD_BYTES;) {
        const size_t length = MIN((size_t)(bytes[1] | bytes[2] << 8), size - HEAD_BYTES);
        AUTO_FRAME f = { .type = bytes[0] };
        buf_add(&f.payload, bytes + HEAD_BYTES, length);
        r = engine_replies_accept(&replies, &f);
        bytes += HEAD_BYTES + length;
        size -= HEAD_BYTES + length;
    }
    if (r == 0 && replies.has_outputs)
        ask_about_bounds(v, c);
}

/* With the signature if that has as many parameters as the launch has arguments. */
static void captured_launch(const char *bytes, size_t size)
{
    AUTO_FRAME message = { 0 };
    buf_add(&message.payload, bytes, size);
    AUTO_CASE *c = case_new("fuzz");
    struct launch *l = PUSH(c->launches, c->n_launches);
    l->kernel = xstrdup("k");
    if (decode_launch(&message, fuzz_kernel(), l, &c->notes, NULL) == 0)
        fuzz_round_trip(c);
}

/* A byte of length, a link of that length, and the build that comes before it. */
static void captured_program(const char *bytes, size_t size)
{
    /* It must name no file or folder elsewhere. */
    if (memchr(bytes, '/', size) || memmem(bytes, size, "..", 2))
        return;
    AUTO_FREE char *scratch = xasprintf("scratch-%d", (int)getpid());
    AUTO(programs_clear) struct programs programs = { .scratch = scratch };
    const size_t length = MIN((uint8_t)bytes[0], size);
    AUTO_FRAME link = { 0 };
    AUTO_FRAME build = { 0 };
    buf_add(&link.payload, bytes + 1, length);
    buf_add(&build.payload, bytes + 1 + length, size - MIN(size, length + 1));
    programs_add_build(&programs, &build);
    programs_add_link(&programs, &link);
    dir_remove(scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static fuzz_fn *const parsers[] = { syntax_reply, engine_reply, captured_launch,
                                        captured_program };
    fuzz_one_of(parsers, ARRAY_SIZE(parsers), bytes, size);
    return 0;
}
