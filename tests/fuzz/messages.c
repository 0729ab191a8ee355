/* What comes from the syntax helper, the checker and the capture layer, and goes to the checker. */
#include <unistd.h>

#include "base/file.h"
#include "capture/decode.h"
#include "capture/programs.h"
#include "check/findings.h"
#include "check/plugin/request.h"
#include "lang/expression.h"
#include "lang/wire.h"
#include "support.h"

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

static void checker_findings(const char *bytes, size_t size)
{
    (void)size;
    AUTO_FINDINGS findings;
    findings_parse(bytes, &findings);
    findings_find(&findings, "depends", "rounding");
}

static void checker_request(const char *bytes, size_t size)
{
    AUTO(request_clear) struct request request;
    if (request_read(fuzz_file(bytes, size), &request) == 0)
        request_is_signed(&request, (struct place){ 1, 1 });
}

/* With the signature if that has as many parameters as the launch has arguments. */
static void captured_launch(const char *bytes, size_t size)
{
    AUTO_FRAME message = { 0 };
    buf_add(&message.payload, bytes, size);
    AUTO_CASE *c = case_new("fuzz");
    struct launch *l = PUSH(c->launches, c->n_launches);
    l->kernel = xstrdup("k");
    if (decode_launch(&message, fuzz_kernel(), l, NULL) == 0)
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
    static fuzz_fn *const parsers[] = { syntax_reply, checker_findings, checker_request,
                                        captured_launch, captured_program };
    fuzz_one_of(parsers, ARRAY_SIZE(parsers), bytes, size);
    return 0;
}
