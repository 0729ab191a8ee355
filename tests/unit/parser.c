/* The typed tree, from the real helper. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/wait.h>

#include <cmocka.h>

#include "base/parallel.h"
#include "base/paths.h"
#include "case/case.h"
#include "check/source.h"
#include "lang/parser.h"
#include "lang/wire.h"
#include "tree_check.h"

static struct parser *parser;

static struct tree *parse_as(const char *source, struct dialect dialect)
{
    struct tree *tree = NULL;
    struct error error;
    if (parser_parse(parser, source, &dialect, &tree, &error) < 0)
        fail_msg("%s", error.message);
    return tree;
}

static struct tree *parse_valid_as(const char *source, struct dialect dialect)
{
    struct tree *tree = parse_as(source, dialect);
    for (size_t i = 0; i < tree->n_diagnostics; i++)
        if (tree->diagnostics[i].error)
            fail_msg("%s: %s", source, tree->diagnostics[i].message);
    AUTO_FREE char *broken = tree_broken_promise(tree);
    if (broken)
        fail_msg("%s: %s", source, broken);
    return tree;
}

static struct tree *parse_valid(const char *source, const char *options)
{
    return parse_valid_as(source, (struct dialect){ .options = options, .version = 12 });
}

static void expect_outline(const struct tree *tree, const struct node *first, const char *expected)
{
    AUTO_BUF got = { 0 };
    for (const struct node *n = first; n; n = n->next) {
        AUTO_FREE char *outline = tree_outline(tree, n);
        buf_join(&got, " ", outline);
    }
    assert_string_equal(buf_text(&got), expected);
}

/* The first node of that kind and text. */
static const struct node *find(const struct tree *tree, enum node_kind kind, const char *text)
{
    FOR_NODES (n, tree) {
        AUTO_FREE char *own = node_text(tree, n);
        if (n->kind == kind && str_eq(own, text))
            return n;
    }
    fail_msg("no such node: %s", text);
    return tree->nodes;
}

static struct tree *parse_body(const char *body)
{
    AUTO_FREE char *source = xasprintf(
        "#define SUM(a, b) b + a\n#define ALIAS SUM\n#define TWO a = 1; v.x++\n#define SWAP "
        "v.wzyx\n"
        "#define EACH(i) for (int i = 0; i < 4;)\n#define BLOCK { a; }\n"
        "typedef struct { int m; } S;\nconstant sampler_t near = CLK_FILTER_NEAREST | 2;\n"
        "kernel void k(global S *p, int a, int4 v, image2d_t im) {\n%s\n}",
        body);
    return parse_valid(source, NULL);
}

static void expressions_have_their_kinds(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        { "a += -a++, a", "BINARY,(ASSIGN+=(NAME'a' UNARY-(UNARY++(NAME'a'))) NAME'a')" },
        { "(int4)(1) + (int4)2", "BINARY+(VECTOR(LITERAL'1') CAST(LITERAL'2'))" },
        { "(int4)(v.lo, 1, (a)).s3",
          "SWIZZLE(VECTOR(SWIZZLE(NAME'v') LITERAL'1' PAREN(NAME'a')))" },
        { "as_uint(as_float(a + INT_MAX))",
          "CALL as_uint(CALL as_float(BINARY+(NAME'a' !LITERAL'INT_MAX')))" },
        { "as_int2((long2)(1).x).y", "SWIZZLE(CALL as_int2(SWIZZLE(VECTOR(LITERAL'1'))))" },
        { "a ? p[1].m : p->m",
          "CONDITIONAL(NAME'a' MEMBER m(INDEX(NAME'p' LITERAL'1')) MEMBER m(NAME'p'))" },
        { "*p = (S){sizeof a}", "ASSIGN=(UNARY*(NAME'p') OTHER(LIST(OTHER(NAME'a'))))" },
        { "read_imagef(im, near, v.xy)", "CALL read_imagef(NAME'im' NAME'near' SWIZZLE(NAME'v'))" },
        { "SUM(a, 1) * 2", "!BINARY(!LITERAL'SUM(a, 1)' BINARY*(!NAME'SUM(a, 1)' LITERAL'2'))" },
        { "ALIAS(a, 1)", "!BINARY(!LITERAL'ALIAS(a, 1)' !NAME'ALIAS(a, 1)')" },
        { "v = SWAP", "ASSIGN=(NAME'v' !SWIZZLE(!NAME'SWAP'))" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
        AUTO_FREE char *statement = xasprintf("%s;", examples[i][0]);
        AUTO_TREE *tree = parse_body(statement);
        expect_outline(tree, tree_function(tree, "k")->body->child->child, examples[i][1]);
    }
}

static void statements_have_their_kinds(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        { "if (a) return; else ;", "IF(NAME'a' RETURN'return;' EMPTY';')" },
        { "do continue; while (a);", "DO(CONTINUE'continue;' NAME'a')" },
        { "switch (a) case 1: default: break;",
          "SWITCH(NAME'a' CASE(LITERAL'1' CASE(BREAK'break;')))" },
        { "#pragma unroll\nwhile (a) again: goto again;",
          "WHILE(NAME'a' LABEL again(GOTO'goto again;'))" },
        { "#if 0\n{ ;\n#else\na\n#endif\n;", "STATEMENT(NAME'a')" },
        { "int f(int), (*q)[2] = 0, b __attribute__((aligned(8)));",
          "DECLARATION(VARIABLE q(LITERAL'0') VARIABLE'b __attribute__((aligned(8)))')" },
        { "TWO;", "!STATEMENT(!ASSIGN(!NAME'TWO' !LITERAL'TWO')) "
                  "!STATEMENT(!UNARY(!SWIZZLE(!NAME'TWO')))" },
        { "BLOCK;", "!BLOCK(!STATEMENT(!NAME'BLOCK')) EMPTY';'" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
        AUTO_TREE *tree = parse_body(examples[i][0]);
        expect_outline(tree, tree_function(tree, "k")->body->child, examples[i][1]);
    }
}

static void loops_know_their_parts(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        { "for (;;);", "" },   { "for (a;;);", "i" },         { "for (;a;);", "c" },
        { "for (;;a);", "s" }, { "for (int i;;i++);", "is" }, { "for (a = 0; a; a++);", "ics" },
        { "EACH(j);", "ic" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
        AUTO_TREE *tree = parse_body(examples[i][0]);
        const struct node *n = tree_function(tree, "k")->body->child;
        AUTO_FREE char *got =
            xasprintf("%s%s%s", n->init ? "i" : "", n->condition ? "c" : "", n->step ? "s" : "");
        assert_string_equal(got, examples[i][1]);
        assert_int_equal(n->body->kind, NODE_EMPTY);
    }
}

static void declarations_are_grouped(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        { "typedef struct { int a, *b[2]; } S, *P;",
          "DECLARATION(TYPEDEF S(RECORD(DECLARATION(FIELD'int a' FIELD'*b[2]'))) TYPEDEF'*P')" },
        { "constant struct A { int a; } x = {1};",
          "DECLARATION(RECORD A(DECLARATION(FIELD'int a')) VARIABLE x(LIST(LITERAL'1')))" },
        { "typedef struct B B; enum { N = 1, M };",
          "DECLARATION(TYPEDEF'typedef struct B B') "
          "DECLARATION(ENUM(ENUMERATOR N(LITERAL'1') ENUMERATOR'M'))" },
        { "__attribute__((noinline)) const int f(void) __attribute__((pure));",
          "FUNCTION'__attribute__((noinline)) const int f(void) __attribute__((pure));'" },
        { "void f(global const int *restrict, const int b[2]) {}",
          "FUNCTION f(PARAMETER'global const int *restrict' PARAMETER'const int b[2]' BLOCK'{}')" },
        { "/* nothing */", "" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
        AUTO_TREE *tree = parse_valid(examples[i][0], NULL);
        expect_outline(tree, tree->nodes->child, examples[i][1]);
    }
}

static void nodes_have_types_and_declarations(void **state)
{
    (void)state;
    AUTO_TREE *tree = parse_valid("#define ENTRY __kernel\n"
                                  "typedef struct { char c; float3 v; } S;\n"
                                  "uint f(int row[2]);\n"
                                  "ENTRY void k(global const volatile S *s, short h) {\n"
                                  "    local int grid[2][3]; int own[2];\n"
                                  "    grid[1][h] = f(own) + s->c + sizeof &grid; }\n"
                                  "uint f(int row[2]) { return *(row + 1); }\n",
                                  NULL);
    const struct node *k = tree_function(tree, "k"), *f = tree_function(tree, "f");
    assert_true(k->is_kernel && !f->is_kernel);
    assert_string_equal(f->type->spelling, "uint");
    assert_ptr_equal(find(tree, NODE_CALL, "f(own)")->declaration, f);

    const struct type *s = k->child->type;
    assert_string_equal(s->spelling, "global const volatile S *");
    assert_true(s->element->is_const && s->element->is_volatile && !s->is_const);
    assert_int_equal(s->element->size, 32);
    assert_ptr_equal(s->element->record->child->child,
                     find(tree, NODE_MEMBER, "s->c")->declaration);
    const struct node *v = find(tree, NODE_FIELD, "float3 v");
    assert_true(v->offset == 16 && v->type->number.width == 3);
    assert_int_equal(v->type->number.scalar, SCALAR_FLOAT);

    const struct node *grid = find(tree, NODE_NAME, "grid");
    assert_string_equal(grid->type->spelling, "int[2][3]");
    assert_int_equal(grid->type->element->element->space, SPACE_LOCAL);
    assert_string_equal(grid->converted->spelling, "local int (*)[3]");
    assert_string_equal(find(tree, NODE_MEMBER, "s->c")->type->spelling, "char");
    assert_string_equal(find(tree, NODE_MEMBER, "s->c")->converted->spelling, "uint");
    assert_string_equal(find(tree, NODE_NAME, "row")->type->spelling, "int *");
    assert_string_equal(find(tree, NODE_PAREN, "(row + 1)")->type->spelling, "int *");
}

/* "E2 W3:-Wformat": errors and warnings, by line. */
static void expect_diagnostics(const char *source, struct dialect dialect, const char *expected)
{
    AUTO_TREE *tree = parse_as(source, dialect);
    AUTO_BUF got = { 0 };
    for (size_t i = 0; i < tree->n_diagnostics; i++) {
        const struct diagnostic *d = &tree->diagnostics[i];
        buf_addf(&got, "%s%c%u%s", i ? " " : "", d->error ? 'E' : 'W', d->line, d->option);
    }
    assert_string_equal(buf_text(&got), expected);
    assert_int_equal(tree->has_errors, strchr(expected, 'E') != NULL);
}

static void diagnostics_are_on_the_line_of_use(void **state)
{
    (void)state;
    static const char source[] = "#define TWICE(i) i++ + i++\n#line 90\n"
                                 "int f(int i) {\n int u; long long l;\n return TWICE(i) +\n u; }";
    expect_diagnostics(source, (struct dialect){ .options = "-w" },
                       "W4-Wlong-long W5-Wunsequenced W6-Wuninitialized");
    expect_diagnostics(source, (struct dialect){ .options = "-Werror" },
                       "W4-Wlong-long E5-Wunsequenced W6-Wuninitialized");
    expect_diagnostics("void f(void) {\n if (x) y;\n return z; }", (struct dialect){ 0 },
                       "E2 E2 E3");
}

static void what_older_compilers_accept_is_a_warning(void **state)
{
    (void)state;
    static const char source[] = "f(global int *p) {\n return p; }";
    expect_diagnostics(source, (struct dialect){ 0 }, "W1-Wimplicit-int W2-Wint-conversion");
    expect_diagnostics(source, (struct dialect){ .options = "-Werror" },
                       "E1-Wimplicit-int E2-Wint-conversion");
}

static void the_dialect_counts(void **state)
{
    (void)state;
    static const char doubles[] = "constant double2 d = 1;",
                      counts[] = "int f(int i) { return ctz(i); }";
    static const char macros[] =
        "#if A != 1 || B != 3 || defined C || __IMAGE_SUPPORT__\n#error\n#endif";
    expect_diagnostics(doubles, (struct dialect){ .version = 30, .extensions = "cl_khr_fp64" }, "");
    expect_diagnostics(doubles, (struct dialect){ .extensions = "cl_khr_icd" }, "E1");
    expect_diagnostics(counts, (struct dialect){ .version = 11, .options = "-cl-std=CL2.0" }, "");
    expect_diagnostics(counts, (struct dialect){ .version = 12 }, "E1");
    struct dialect defining = { .options = "-DA -D \"B=1 + 2\" -I x -DC -UC -cl-mad-enable" };
    expect_diagnostics(macros, defining, "E2");
    defining.no_images = true;
    expect_diagnostics(macros, defining, "");
    defining.version = 30;
    expect_diagnostics(macros, defining, "");
}

static void other_options_never_reach_clang(void **state)
{
    (void)state;
    expect_diagnostics("", (struct dialect){ .options = "-cl-std=CL9.9" }, "E0");
    expect_diagnostics("#ifdef A\n#error\n#endif",
                       (struct dialect){ .options = "-Wp,-DA @list -includemissing.h -D" },
                       "E0 E0 E0 E0");
}

static void shipped_kernels_keep_the_promises(void **state)
{
    (void)state;
    AUTO_FREE char *kernels = NULL;
    assert_int_equal(paths_data("kernels", &kernels, NULL), 0);
    AUTO_FREE char *large = xasprintf("%s/../tests/bench/cases", kernels);
    AUTO_STRINGS files = { 0 };
    assert_int_equal(case_find(kernels, &files, NULL), 0);
    assert_int_equal(case_find(large, &files, NULL), 0);
    assert_true(files.count > 30);
    for (size_t i = 0; i < files.count; i++) {
        AUTO_CASE *c = NULL;
        assert_int_equal(case_load(files.items[i], &c, NULL), 0);
        if (c->language == &language_opencl_c)
            tree_free(parse_valid_as(c->source, dialect_of_case(c)));
    }
}

static void any_cut_of_a_source_gives_a_tree(void **state)
{
    (void)state;
    AUTO_TREE *whole = parse_body("S s = {.m = 1}, *q = &s; EACH(i) switch (i) { case 1: TWO; } "
                                  "do a = as_int(q->m) ? (int4)(a).x : ALIAS(a, 2); while (a--);");
    const struct tokens *t = &whole->tokens;
    for (uint32_t i = 0; i < t->count; i++) {
        AUTO_FREE char *cut =
            xasprintf("%.*s %s", (int)t->items[i].begin, t->text, t->text + t->items[i].end);
        AUTO_TREE *tree = parse_as(cut, (struct dialect){ 0 });
        assert_int_equal(tree->tokens.count, t->count - 1);
    }
}

static int parse_chain(const char *link, size_t length)
{
    AUTO_BUF source = { 0 };
    buf_adds(&source, "int f(int a) { return ");
    for (size_t i = 0; i < length; i++)
        buf_adds(&source, link);
    buf_adds(&source, "a; }");
    AUTO_TREE *tree = NULL;
    return parser_parse(parser, source.data, &(struct dialect){ 0 }, &tree, NULL);
}

static void a_failure_costs_one_parse(void **state)
{
    (void)state;
    assert_int_equal(parse_chain("a ^ ", TREE_MAX_DEPTH), -E2BIG);
    assert_int_equal(parse_chain("~", 1000000), -EPIPE);
    assert_int_equal(parse_chain("a ^ ", 1000), 0);
}

static void parse_numbered(void *context, size_t i)
{
    AUTO_FREE char *name = xasprintf("f%zu", i);
    AUTO_FREE char *source = xasprintf("void %s(void) {}", name);
    AUTO_TREE *tree = NULL;
    ((bool *)context)[i] = parser_parse(parser, source, &(struct dialect){ 0 }, &tree, NULL) == 0 &&
                           tree_function(tree, name);
}

static void threads_get_their_own_answers(void **state)
{
    (void)state;
    bool right[30];
    parser_rest(parser);
    parallel_for(ARRAY_SIZE(right), 3, parse_numbered, right);
    for (size_t i = 0; i < ARRAY_SIZE(right); i++)
        assert_true(right[i]);
}

static void a_rest_leaves_no_process(void **state)
{
    (void)state;
    tree_free(parse_as("", (struct dialect){ 0 }));
    parser_rest(parser);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static void replies_are_distrusted(void **state)
{
    (void)state;
    const struct {
        struct wire_reply head;
        struct wire_type type;
        struct wire_node nodes[3];
        char strings[8];
    } sound = {
        .head = { .failure = WIRE_NONE, .n_types = 1, .n_nodes = 3, .strings_size = 8 },
        .type = { .record = WIRE_NONE },
        .nodes = { { .kind = NODE_FILE, .last = 2 },
                   { .kind = NODE_PAREN, .last = 2 },
                   { .kind = NODE_NAME, .parent = 1, .first = 1, .last = 1, .at = 1 } },
    };
    size_t refused = 0;
    for (size_t bit = 0; bit <= 8 * sizeof sound; bit++) {
        AUTO_FREE uint8_t *reply = xmemdup(&sound, sizeof sound);
        reply[bit / 8] ^= (uint8_t)(1 << bit % 8);
        AUTO_TREE *tree = NULL;
        if (wire_decode(reply, sizeof sound, "(a)", &tree, NULL) < 0) {
            assert_int_not_equal(bit, 8 * sizeof sound);
            refused++;
            continue;
        }
        FOR_NODES (n, tree) {
            assert_true(n->first <= n->last && n->last < 3 && strlen(n->name) <= 8);
            assert_true(n->kind != NODE_PAREN || node_count_children(n) == 1);
        }
    }
    assert_true(refused > 4 * sizeof sound);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_their_kinds),
        cmocka_unit_test(statements_have_their_kinds),
        cmocka_unit_test(loops_know_their_parts),
        cmocka_unit_test(declarations_are_grouped),
        cmocka_unit_test(nodes_have_types_and_declarations),
        cmocka_unit_test(diagnostics_are_on_the_line_of_use),
        cmocka_unit_test(what_older_compilers_accept_is_a_warning),
        cmocka_unit_test(the_dialect_counts),
        cmocka_unit_test(other_options_never_reach_clang),
        cmocka_unit_test(shipped_kernels_keep_the_promises),
        cmocka_unit_test(any_cut_of_a_source_gives_a_tree),
        cmocka_unit_test(a_failure_costs_one_parse),
        cmocka_unit_test(threads_get_their_own_answers),
        cmocka_unit_test(a_rest_leaves_no_process),
        cmocka_unit_test(replies_are_distrusted),
    };
    parser = parser_new();
    parser_warm(parser);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    parser_free(parser);
    return failed;
}
