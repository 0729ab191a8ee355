/* Passes, the search and the naming of constructs, on libclang's trees and with no driver. */
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/stop.h"
#include "check/narrow.h"
#include "culprit/canonical.h"
#include "culprit/constructs.h"
#include "reduce/base.h"
#include "reduce/copies.h"
#include "reduce/demands.h"
#include "reduce/known.h"
#include "reduce/passes/list.h"
#include "reduce/patience.h"
#include "reduce/search.h"
#include "reduce/suspects.h"

#define KERNEL(body) "kernel void k(global int *out) { " body " }"

static struct parser *parser;

static bool parse(void *context, struct candidate *k)
{
    const struct dialect dialect = { .options = "", .version = 12 };
    assert_int_equal(parser_parse(parser, k->c->source, &dialect, &k->own_tree, NULL), 0);
    return context == NULL || !k->own_tree->has_errors;
}

static struct candidate *candidate_of(const char *source)
{
    struct candidate *k = candidate_new(case_new("test"));
    case_set_source(k->c, source_format(source));
    parse(NULL, k);
    return k;
}

/* Where the failure shows, in `offers`. */
static struct spot spot;

/* Whether one of the pass's edits turns the first source into the second. */
static bool offers(const struct pass *pass, const char *before, const char *after)
{
    AUTO_CANDIDATE *k = candidate_of(before);
    k->spot = spot;
    if (spot.in_argument)
        PUSH(k->c->launches, k->c->n_launches)->kernel = xstrdup("k");
    const struct tokens *tokens = &k->own_tree->tokens;
    k->ids = xcalloc(tokens->count + 1, sizeof *k->ids);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, tokens, &analysis);
    analysis.finishing = true;
    AUTO_EDITS edits = { .analysis = &analysis };
    edits_propose(&edits, pass);
    AUTO_FREE char *wanted = source_format(after);
    atomic_uint ids = 0;
    for (const struct edit *e = edits.items; e && e < edits.items + edits.count; e++) {
        AUTO_CASE *c = edits_apply(&analysis, &e, 1, &ids, NULL);
        if (str_eq(c->source, wanted))
            return true;
    }
    return false;
}

static const struct example {
    const struct pass *pass;
    const char *before, *after;
} examples[] = {
    { &pass_dead_code,
      "typedef struct { int f; } S; int f(void) { S s = {1}; return s.f; }" KERNEL(
          "int a = 1, b = a, c = 2; for (int i = 0; i < 3; i++) { b += i; if (b) break; } *out = "
          "c;"),
      KERNEL("int c = 2; *out = c;") },
    { &pass_dead_code, KERNEL("union { int i; } u; *out = 1;"), KERNEL("*out = 1;") },
    { &pass_tidy, KERNEL("*out = ((int)(*out + 1)) * 2;"), KERNEL("*out = (*out + 1) * 2;") },
    { &pass_tidy, KERNEL("if (*out) { *out = 1; }"), KERNEL("if (*out) *out = 1;") },
    { &pass_statements, KERNEL("if (*out) goto end; *out = 1; end: *out += 2;"),
      KERNEL("if (*out) ; *out = 1;") },
    { &pass_unwrap, KERNEL("\n#pragma unroll 2\nwhile (*out) *out -= 1;"), KERNEL("*out -= 1;") },
    { &pass_unwrap, KERNEL("__attribute__((opencl_unroll_hint(2))) while (*out) *out -= 1;"),
      KERNEL("*out -= 1;") },
    { &pass_dead_code, KERNEL("*out = 1;\n#pragma nounroll\nfor (int i = 0; i < 2; i++) {}"),
      KERNEL("*out = 1;") },
    { &pass_unwrap, KERNEL("if (*out) *out = 1; else *out = 2;"), KERNEL("*out = 2;") },
    { &pass_unwrap, KERNEL("for (int i = 0; i < 3; i++) { if (i) break; *out = i; }"),
      KERNEL("int i = 0; { if (i) ; *out = i; }") },
    { &pass_variables, KERNEL("int a[2] = {*out, 2}; a[0] += 3; *out = a[1] + 4;"),
      KERNEL("*out = 1 + 4;") },
    { &pass_functions, "int f(int x) { return x + 1; }" KERNEL("*out = f(2); f(3);"),
      KERNEL("*out = 0;") },
    { &pass_functions, "int f(global int *p) { return *p = 1; }" KERNEL("f(out);"),
      "void f(global int *p) { *p = 1; }" KERNEL("f(out);") },
    { &pass_parameters, "int f(int a, int b, int c) { return b; }" KERNEL("*out = f(1, 2, 3);"),
      "int f(int b) { return b; }" KERNEL("*out = f(2);") },
    { &pass_locals,
      "int f(int a) { return a; }" KERNEL("*out = f(7); *out = f(8); *out = f(9); *out = f(1);"),
      "int f() { int a = 7; return a; }" KERNEL(
          "*out = f(); *out = f(); *out = f(); *out = f();") },
    { &pass_operands, KERNEL("*out = 2 * min(*out + 1, 5);"), KERNEL("*out = 2 * (*out + 1);") },
    { &pass_constants, KERNEL("*out = add_sat((short)*out, (short)(*out + 1));"),
      KERNEL("*out = add_sat((short)*out, (short)1);") },
    { &pass_constants, KERNEL("out[4] = 1;"), KERNEL("out[0] = 1;") },
    { &pass_variables, KERNEL("int a = *out; *out = a + get_local_id(0);"),
      KERNEL("int a = *out; *out = a + a;") },
    { &pass_propagate, KERNEL("int a = *out + 1; *out = a * 2;"),
      KERNEL("*out = (*out + 1) * 2;") },
    { &pass_propagate, KERNEL("int a = 1; *out = 5; a = a + *out; out[1] = a;"),
      KERNEL("*out = 5; int a = 1 + *out; out[1] = a;") },
    { &pass_inline,
      "int f(int x) { int t = x; return t + 1; }" KERNEL("int t = 2; *out = f(t) * 3;"),
      KERNEL("int t = 2; int t_f = t; *out = (t_f + 1) * 3;") },
    { &pass_inline,
      "void f(global int *p) {\n#pragma unroll\nwhile (*p) --*p; }" KERNEL("if (out[1]) f(out);"),
      KERNEL("if (out[1]) {\n#pragma unroll\nwhile (*out) --*out; ; }") },
    { &pass_unwrap, KERNEL("for (int i = 0; i < 2; i++) *out += i; int i = 1; *out += i;"),
      KERNEL("{ int i = 0; *out += i; } int i = 1; *out += i;") },
    { &pass_fold, KERNEL("out[*out * (16 / (8 * 8 / 8))] = 1;"), KERNEL("out[*out * (2)] = 1;") },
    { &pass_fold, KERNEL("int a[(16 / 8) * 3]; *a = 1;"), KERNEL("int a[6]; *a = 1;") },
    { &pass_fold, KERNEL("*out = out[1] / 1;"), KERNEL("*out = out[1];") },
    { &pass_fold, KERNEL("if (0) *out = 1; else *out = 2;"), KERNEL("*out = 2;") },
    { &pass_specialise,
      "int f(int x, int a, int b, int c) { return x * (a + b) + c; }" KERNEL(
          "const int w = 4, h = w * w; *out = f(*out, w, 1, h) + f(out[1], 4, 1, 16);"),
      "int f(int x, int a, int b, int c) { return x * 5 + 16; }" KERNEL(
          "const int w = 4, h = w * w; *out = f(*out, 4, 1, 16) + f(out[1], 4, 1, 16);") },
    { &pass_isolate, KERNEL("if (clz(*out) > 3) *out = 1;"), KERNEL("int kept = clz(*out);") },
    { &pass_fields, "typedef struct { int a; int b; } S;" KERNEL("S s = {1, 2}; *out = s.b;"),
      "typedef struct { int b; } S;" KERNEL("S s = {2}; *out = s.b;") },
    { &pass_scalars, KERNEL("int a[2] = {1, 2}; *out = a[0] + a[1];"),
      KERNEL("int a_0 = 1; int a_1 = 2; *out = a_0 + a_1;") },
    { &pass_pointers, "int f(int *p) { return *p; }" KERNEL("int a = 1; *out = f(&a);"),
      "int f(int p) { return p; }" KERNEL("int a = 1; *out = f(a);") },
    { &pass_vectors, KERNEL("int4 v = (int4)(1, 2, 3, 4); *out = convert_uint4(v).w;"),
      KERNEL("int2 v = (int2)(1, 2); *out = convert_uint2(v).y;") },
    { &pass_types, "typedef uint word;" KERNEL("word a = 1; *out = a;"),
      KERNEL("uint a = 1; *out = a;") },
    { &pass_types, KERNEL("int a = 1; int b = 2;"), KERNEL("int a = 1, b = 2;") },
    { &pass_types, "typedef struct { int a; } S;" KERNEL("S s = { 1 };"),
      KERNEL("struct { int a; } s = { 1 };") },
    { &pass_types, "union U { int a; };" KERNEL("union U u = { 1 };"),
      KERNEL("union { int a; } u = { 1 };") },
    { &pass_operands, KERNEL("int a[1][1] = { { 1 } };"), KERNEL("int a[1][1] = { 1 };") },
    { &pass_operands, KERNEL("out[0UL + 3] = 1;"), KERNEL("out[3] = 1;") },
    { &pass_dead_code, "typedef int T; void f() { int a; }" KERNEL(""),
      "void f() { int a; }" KERNEL("") },
    { &pass_tidy, "void f() { };" KERNEL(""), "void f() { }" KERNEL("") },
    { &pass_functions, "void f() { int a; }" KERNEL(""), "kernel void f() { int a; }" },
    { &pass_macros, "#define N 4\n#define M N\n" KERNEL("*out = N;"),
      "#define M 4\n" KERNEL("*out = 4;") },
    { &pass_macros, "#define SUB(a, b) b - a\n" KERNEL("*out = SUB(min(1, 2), 3);"),
      KERNEL("*out = 3 - min(1, 2);") },
    { &pass_macros, "#define SAY(a)\n" KERNEL("SAY((1, 2)) *out = 1;"),
      "#define SAY(a)\n" KERNEL("*out = 1;") },
    { &pass_macros, "#if A\n#if B\n#else\n#endif\nint a;\n#elif C\nint b;\n#else\nint c;\n#endif\n",
      "int b;" },
    { &pass_variables, KERNEL("int g = *out; out[g] = g;"), KERNEL("out[0] = 1;") },
    { &pass_lines, "odd x; void f() { a; b; }", "odd x;" },
    { &pass_brackets, "odd f() { if (a) { b; } }", "odd f() { b; }" },
    { &pass_tokens, "odd a + b;", "odd a;" },
};

static void each_pass_offers_its_edits(void **state)
{
    (void)state;
    for (const struct example *x = examples; x < examples + ARRAY_SIZE(examples); x++)
        if (!offers(x->pass, x->before, x->after))
            fail_msg("%s does not turn %s into %s", x->pass->name, x->before, x->after);
}

static void propose_seven_copies(const struct analysis *s, struct edits *out)
{
    const struct node *first = tree_function(s->tree, "k")->body->child;
    struct edit *e = edit_new(out, first->first, 0);
    if (edit_repeat_by_macros(s, e, first, 7))
        e->bonus = 100;
}

static void copies_are_made_by_macros_of_one_line(void **state)
{
    (void)state;
    const struct pass pass = { .name = "copies", .propose = propose_seven_copies };
    assert_true(
        offers(&pass, KERNEL("if (*out) { out[1]++, out[2]++; } int ONCE;"),
               "#define ONCE2 if (*out) { out[1]++, out[2]++; }\n"
               "#define TIMES_3 ONCE2 ONCE2 ONCE2\n" KERNEL("TIMES_3 TIMES_3 TIMES_3 int ONCE;")));
}

static void assert_demands(const char *source, const char *kept)
{
    static char all[] = "cl_khr_fp16 cl_intel_required_subgroup_size", none[] = "";
    const struct driver d = {
        .clc_version = 12,
        .capabilities = { .extensions = all, .features = none, .languages = { 10, 11, 12 } }
    };
    AUTO_CANDIDATE *k = candidate_of(source);
    k->c->device_extensions = xstrdup(all);
    demands_trim(&(struct helpers){ .parser = parser }, &d,
                 &(struct check){ .compiles = true, .tree = k->own_tree }, k->c);
    assert_string_equal(k->c->device_extensions ?: "", kept);
}

static void a_demand_that_clang_cannot_see_is_kept(void **state)
{
    (void)state;
    assert_demands("__attribute__((intel_reqd_sub_group_size(8))) " KERNEL(""),
                   "cl_intel_required_subgroup_size");
    assert_demands(KERNEL(""), "");
}

static void images_move_with_a_launch_that_is_far_into_them(void **state)
{
    (void)state;
    enum { SIDE = 100 };
    AUTO_CANDIDATE *k = candidate_of("kernel void k(read_only image2d_t in) {}");
    struct launch *l = PUSH(k->c->launches, k->c->n_launches);
    *l = (struct launch){ .kernel = xstrdup("k"),
                          .dimensions = 2,
                          .global = { 4, 1, 1 },
                          .offset = { 90, 50 },
                          .has_offset = true };
    uint32_t *pixels = xcalloc((size_t)SIDE * SIDE, sizeof *pixels);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        pixels[i] = i;
    *PUSH(l->args, l->n_args) = (struct arg){
        .kind = ARG_IMAGE,
        .size = sizeof *pixels * SIDE * SIDE,
        .in = { .type = { SCALAR_UINT, 1 },
                .count = (size_t)SIDE * SIDE,
                .bytes = (uint8_t *)pixels },
        .image = { SIDE, SIDE },
    };
    candidate_number(k);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, &k->own_tree->tokens, &analysis);
    AUTO_EDITS edits = { .analysis = &analysis };
    edits_propose(&edits, &pass_footprints);
    atomic_uint ids = 0;
    AUTO_CASE *c = edits_apply(&analysis, (const struct edit *[]){ edits.items }, 1, &ids, NULL);
    l = c->launches;
    assert_in_range(l->args->size, 1, sizeof *pixels * 400);
    uint32_t own;
    memcpy(&own,
           l->args->in.bytes + sizeof own * (l->offset[1] * l->args->image.width + l->offset[0]),
           sizeof own);
    assert_int_equal(own, 50 * SIDE + 90);
}

static bool is_known(const char *source, enum knowledge knowledge, uint64_t *ret)
{
    AUTO_CANDIDATE *k = candidate_of(source);
    assert_false(k->own_tree->has_errors);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, &k->own_tree->tokens, &analysis);
    AUTO_KNOWN known;
    known_init(&known, &analysis, knowledge);
    const struct node *last = NULL;
    FOR_NODES (n, k->own_tree)
        last = n->kind == NODE_RETURN ? n : last;
    return last && known_value(&known, last->child, ret);
}

static void add_random_expression(struct buf *out, uint32_t depth, unsigned *seed)
{
    static const char *const leaves[] = { "0",    "1",     "7",
                                          "(-3)", "33U",   "0x80000000U",
                                          "65L",  "(-1L)", "0xffffffffffffff01UL" };
    static const char *const prefixes[] = { "-",        "~",      "!",      "(char)",
                                            "(ushort)", "(uint)", "(long)", "(bool)" };
    static const char *const operators[] = { "+",  "-",  "*",  "/",  "%",     "&",  "|",
                                             "^",  "<<", ">>", "<",  ">",     "<=", ">=",
                                             "==", "!=", "&&", "||", "? 5U :" };
    if (depth == 0) {
        buf_adds(out, leaves[rand_r(seed) % ARRAY_SIZE(leaves)]);
        return;
    }
    buf_addf(out, "%s(", rand_r(seed) % 3 ? "" : prefixes[rand_r(seed) % ARRAY_SIZE(prefixes)]);
    add_random_expression(out, rand_r(seed) % depth, seed);
    buf_addf(out, " %s ", operators[rand_r(seed) % ARRAY_SIZE(operators)]);
    add_random_expression(out, depth - 1, seed);
    buf_addc(out, ')');
}

/* An array of negative length is clang's way to disagree. */
static void constants_have_the_values_that_clang_gives_them(void **state)
{
    (void)state;
    unsigned seed = 1;
    uint32_t compared = 0;
    for (uint32_t i = 0; i < 300; i++) {
        AUTO_BUF expression = { 0 };
        add_random_expression(&expression, 3, &seed);
        AUTO_FREE char *source = xasprintf("long f(void) { return %s; }", buf_text(&expression));
        uint64_t value;
        if (!is_known(source, KNOWS_LITERALS, &value))
            continue;
        AUTO_FREE char *claim = xasprintf("typedef int a[(ulong)%s == %" PRIu64 "UL ? 1 : -1];",
                                          buf_text(&expression), value);
        AUTO_CANDIDATE *k = candidate_of(claim);
        if (k->own_tree->has_errors)
            fail_msg("clang refuses %s", claim);
        compared++;
    }
    assert_in_range(compared, 200, 300);
}

static void what_may_change_is_not_known(void **state)
{
    (void)state;
    static const char *const sources[] = {
        "int f(void) { int a = 1; a++; return a; }",
        "void g(int *p); int f(void) { int a = 1; g(&a); return a; }",
        "int f(void) { volatile int a = 1; return a; }",
        "int f(void) { int a = a; return a; }",
        "int f(int a); kernel void k() { f(1); f(2); } int f(int a) { return a; }",
        "int f(void) { return 1 / (2 - 2); }",
    };
    uint64_t value;
    for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
        if (is_known(sources[i], KNOWS_ARGUMENTS, &value))
            fail_msg("%s gives %" PRIu64, sources[i], value);
    assert_true(
        is_known("int f(uchar a); kernel void k() { f(1); f(257); } int f(uchar a) { return a; }",
                 KNOWS_VARIABLES, &value));
    assert_int_equal(value, 1);
}

static void a_long_chain_of_variables_is_given_up(void **state)
{
    (void)state;
    enum { LINKS = 30000 };
    AUTO_BUF source = { 0 };
    buf_adds(&source, "int f(void) { int a0 = 0;");
    for (uint32_t i = 0; i < LINKS; i++)
        buf_addf(&source, "int a%u = a%u + 1;", i + 1, i);
    buf_addf(&source, "return a%u; }", LINKS);
    uint64_t value;
    assert_false(is_known(buf_text(&source), KNOWS_VARIABLES, &value));
}

static void a_work_item_runs_alone_on_what_was_local_memory(void **state)
{
    (void)state;
    AUTO_CANDIDATE *k =
        candidate_of("kernel void k(global float *out, local int *more) { local float tile[4][3]; "
                     "tile[get_local_id(0)][0] = *out; barrier(1); *out = tile[1][0] + *more; }");
    struct launch *l = PUSH(k->c->launches, k->c->n_launches);
    *l = (struct launch){ .kernel = xstrdup("k"), .dimensions = 1, .global = { 4, 1, 1 } };
    launch_put_arg(l, 1)->kind = ARG_LOCAL;
    l->args->size = 8;
    candidate_number(k);
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, &k->own_tree->tokens, &analysis);
    AUTO_EDITS edits = { .analysis = &analysis };
    edits_propose(&edits, &pass_geometry);
    const struct edit *best = edits.items;
    for (size_t i = 0; i < edits.count; i++)
        best = edits.items[i].gain > best->gain ? &edits.items[i] : best;
    atomic_uint ids = 0;
    AUTO_CASE *c = edits_apply(&analysis, &best, 1, &ids, NULL);
    AUTO_FREE char *wanted =
        source_format("kernel void k(global float *out, global int *more, global float (*tile)[3]) "
                      "{ *out = tile[1][0] + *more; }");
    assert_string_equal(c->source, wanted);
    assert_int_equal(launch_items(c->launches), 1);
    const struct arg *more = launch_arg(c->launches, 1), *tile = launch_arg(c->launches, 2);
    assert_true(more->kind == ARG_BUFFER && tile->kind == ARG_BUFFER);
    assert_memory_equal(more->in.bytes, ((int32_t[]){ 1, 2 }), more->size);
    assert_int_equal(tile->size, 12 * sizeof(float));
    assert_true(scalar_real(SCALAR_FLOAT, tile->in.bytes + 3 * sizeof(float)) == 4);
}

/* Groups of 4 by 2 work-items write tiles of 8 by 4, by columns, in a padded matrix. */
static void the_group_of_any_element_follows_from_the_first_three(void **state)
{
    (void)state;
    enum { PITCH = 15, COLUMNS = 40, ROWS = 12, MARGIN = 2 };
    struct launch l = { .global = { COLUMNS / 2, ROWS / 2, 1 } };
    const struct arg arg = { .out = { { SCALAR_INT, 1 }, (size_t)PITCH * COLUMNS } };
    const struct place p = { &(struct kernel_case){ .launches = &l, .n_launches = 1 }, 0, &arg };
    uint32_t writers[PITCH * COLUMNS];
    for (uint32_t i = 0; i < ARRAY_SIZE(writers); i++)
        writers[i] = i / PITCH < 8 && i % PITCH - MARGIN < 4 ? 0 : NO_WRITER;
    const struct tiling tiling = {
        &l, (const uint64_t[]){ 4, 2, 1 }, writers, { 8 * PITCH + MARGIN, 4 + MARGIN, 0 }
    };
    for (uint32_t x = 0; x < COLUMNS; x++)
        for (uint32_t y = 0; y < ROWS; y++)
            assert_int_equal(narrow_find_tile(&tiling, &p, x * PITCH + y + MARGIN),
                             x / 8 * 4 + y / 4 * 2 * l.global[0]);
}

static void tidying_keeps_an_else_with_its_if(void **state)
{
    (void)state;
    assert_false(offers(&pass_tidy, KERNEL("if (*out) { if (out[1]) *out = 1; } else *out = 2;"),
                        KERNEL("if (*out) if (out[1]) *out = 1; else *out = 2;")));
}

static void tidying_chains_no_comparisons(void **state)
{
    (void)state;
    assert_false(
        offers(&pass_tidy, KERNEL("*out = (*out < 1) >= 1;"), KERNEL("*out = *out < 1 >= 1;")));
    assert_true(
        offers(&pass_tidy, KERNEL("*out = (*out + 1) >= 1;"), KERNEL("*out = *out + 1 >= 1;")));
}

#define KEPT "kept += 3; kept ^= kept >> 2; kept |= out[1]; kept &= out[2]; kept ^= out[3];"

/* A large kernel, most of which is about `a` and `b`. */
static char *woven(const char *end)
{
    struct buf source = { 0 };
    buf_adds(&source, "kernel void k(global int *out) { int kept = *out, a = kept, b = 2;");
    for (int i = 0; i < 500; i++)
        buf_adds(&source, "b ^= a + kept; a |= b >> 1;");
    buf_addf(&source, KEPT "%s }", end);
    return buf_take(&source);
}

static void one_edit_cuts_all_that_hangs_on_a_variable(void **state)
{
    (void)state;
    AUTO_FREE char *before = woven("*out = kept ^ b;");
    assert_true(offers(&pass_slice, before,
                       KERNEL("int kept = *out, a = 1, b = 1;" KEPT "*out = kept ^ 1;")));
    assert_true(offers(&pass_slice,
                       KERNEL("int a = out[1]; int b = a * a + 3; int c = a * b + 3; "
                              "int d = b * c + a; *out += d;"),
                       KERNEL("int a = 1; int b = 1; int c = 1; int d = 1; *out += 1;")));
}

static void the_slice_keeps_what_flows_into_the_wrong_output(void **state)
{
    (void)state;
#define HEAD                                                                                     \
    "kernel void k(global int *out, global int *other) { local int a[1], b[1]; global int *p = " \
    "out;"
    const char *before = HEAD "*a = clz(*out); *b = *out * *out * *out * *out * *out * *out * *out;"
                              "barrier(1); *p = *a; other[0] = *b * *b * *b * *b + *a; }";
    spot = (struct spot){ .in_argument = true };
    assert_true(offers(&pass_slice, before, HEAD "*a = clz(*out); barrier(1); *p = *a; }"));
    spot = (struct spot){ 0 };
}

#define LATER "c += 3; c ^= c >> 2; c |= out[1]; c &= out[2]; c ^= out[3]; *out = kept ^ c;"

static void one_edit_cuts_the_variables_that_feed_each_other(void **state)
{
    (void)state;
    AUTO_FREE char *before = woven("int c = a + kept;" LATER);
    assert_true(offers(&pass_slice, before,
                       KERNEL("int kept = *out, a = 1, b = 1;" KEPT "int c = 1 + kept;" LATER)));
}

struct wanted {
    const char *first, *second;
    atomic_uint tests;
    struct terms terms;
    atomic_uint successes;
};

static bool admit(void *context, struct candidate *k)
{
    (void)context, (void)k;
    return true;
}

static int test(void *context, struct candidate *const *batch, size_t count)
{
    struct wanted *w = context;
    for (size_t i = 0; i < count; i++, w->tests++) {
        const char *source = batch[i]->c->source;
        batch[i]->trial =
            strstr(source, w->first) && strstr(source, w->second) ? TRIAL_SAME : TRIAL_RIGHT;
        w->successes += batch[i]->trial == TRIAL_SAME;
    }
    return 0;
}

static struct terms terms(void *context)
{
    return ((const struct wanted *)context)->terms;
}

static bool adopt(void *context, const struct candidate *best)
{
    const struct wanted *w = context;
    return strstr(best->c->source, w->first) != NULL;
}

/* Bisection would take about 2 log2(400) queries to find two statements, and one by one takes 400.
 */
static void the_search_finds_two_statements_among_hundreds(void **state)
{
    (void)state;
    AUTO_BUF source = { 0 };
    buf_adds(&source, "kernel void k(global int *out) {");
    for (uint32_t i = 0; i < 400; i++)
        buf_addf(&source, "out[%u] += %s(out[%u]);", i,
                 i == 77    ? "clz"
                 : i == 310 ? "popcount"
                            : "abs",
                 i + 1);
    buf_adds(&source, "}");
    struct wanted wanted = { "clz", "popcount", .terms = { .jobs = 3, .batch = 2 } };
    const struct predicate predicate = { &wanted, parse, admit, test, terms, 0 };
    AUTO(stats_clear) struct stats stats;
    stats_init(&stats);
    AUTO(search_freep)
    struct search *s = search_new(&predicate, candidate_of(source.data), &stats, adopt, &wanted);
    struct stop_scope over = { .stopped = true };
    stop_enter(&over);
    assert_int_equal(search_run(s, 3), 0);
    stop_leave(&over);
    assert_int_equal(search_run(s, 3), 1);
    const char *best = search_best(s)->c->source;
    assert_true(strstr(best, "clz") && strstr(best, "popcount"));
    assert_in_range(source_count_tokens(best), 10, 24);
    assert_in_range(wanted.tests, 10, 300);
}

/* Each variable can go only after the one before it. */
static void count_successes(bool deepens, uint32_t *successes, uint32_t *tokens)
{
    const char *source = KERNEL("int a = *out; int b = a * 3; int c = b + b; int d = c ^ c;"
                                "int e = d - d; if (e) { if (d) out[1] = clz(e + popcount(e)); }");
    struct wanted wanted = { "clz", "popcount",
                             .terms = { 1, 1, .dearness = 30, .deepens = deepens } };
    const struct predicate predicate = { &wanted, parse, admit, test, terms, 0 };
    AUTO(stats_clear) struct stats stats;
    stats_init(&stats);
    AUTO(search_freep)
    struct search *s = search_new(&predicate, candidate_of(source), &stats, adopt, &wanted);
    assert_int_equal(search_run(s, 1), 1);
    const char *best = search_best(s)->c->source;
    assert_true(strstr(best, "clz") && strstr(best, "popcount"));
    *tokens = source_count_tokens(best);
    *successes = wanted.successes;
}

static void deeper_candidates_need_fewer_successes(void **state)
{
    (void)state;
    uint32_t shallow, deep, tokens;
    count_successes(false, &shallow, &tokens);
    count_successes(true, &deep, &tokens);
    assert_in_range(deep, 1, shallow - 1);
    assert_in_range(tokens, 10, 20);
}

/* As when a launch has shrunk, and its work-items no longer race for one place. */
static void a_refused_edit_is_tried_again_after_one_that_takes_no_token(void **state)
{
    (void)state;
    struct candidate *k = candidate_of(KERNEL("out[get_global_id(0)] = 1;"));
    candidate_number(k);
    struct base *base = base_new(k, 0, false);
    AUTO(beliefs_free) struct beliefs beliefs = { 0 };
    const struct economy economy = { .width = 1 };
    struct choice choice;
    while (beliefs_choose(&beliefs, &base->edits, economy, &choice))
        beliefs_learn(&beliefs, &base->edits, &choice, TRIAL_REJECTED, false);
    assert_false(beliefs_forgive(&beliefs, &base->edits));
    base->analysis.serial++;
    assert_true(beliefs_forgive(&beliefs, &base->edits));
    base_release(base);
}

static void a_setting_can_go_in_any_version(void **state)
{
    (void)state;
    AUTO_CANDIDATE *k = candidate_of(KERNEL("*out = 1;"));
    k->c->settings = xstrdup("POCL_WORK_GROUP_METHOD=loops");
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, &k->own_tree->tokens, &analysis);
    AUTO_EDITS edits = { .analysis = &analysis };
    edits_propose(&edits, &pass_options);
    assert_int_equal(edits.count, 1);
    edits.items[0].change(k->c, &edits.items[0]);
    assert_true(!k->c->settings || !*k->c->settings);
}

static void only_a_barrier_on_some_paths_is_a_suspect(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        bool is_suspect;
    } bodies[] = {
        { "if (*out) barrier(1);", true },        { "while (*out) waits();", true },
        { "*out ? waits() : idles();", true },    { "barrier(1); if (*out) *out = 1;", false },
        { "waits(); if (*out) idles();", false },
    };
    for (size_t i = 0; i < ARRAY_SIZE(bodies); i++) {
        AUTO_FREE char *source = xasprintf(
            "void waits(void) { barrier(1); } void idles(void) {}" KERNEL("%s"), bodies[i].body);
        AUTO_CANDIDATE *k = candidate_of(source);
        if (suspects_have_barrier(candidate_tree(k)) != bodies[i].is_suspect)
            fail_msg("%s", bodies[i].body);
    }
}

static void a_hang_is_known_by_its_pass_while_that_pays(void **state)
{
    (void)state;
    char llvm[] = "libLLVM.so", run[] = "llvm::Split::run()";
    struct stack_frame original[] = { { llvm, NULL, 7 }, { llvm, NULL, 20 }, { llvm, run, 30 } },
                       same[] = { { llvm, NULL, 5 }, { llvm, NULL, 9 }, original[1], original[2] },
                       other[] = { { llvm, NULL, 7 }, { llvm, NULL, 21 }, original[2] };
    AUTO(patience_clear) struct patience p;
    patience_init(&p);
    patience_aim(&p,
                 &(struct execution){ .outcome = OUTCOME_HANG, .frames = original, .n_frames = 3 });
    assert_int_equal(patience_look_ms(&p), 0);
    patience_warm(&p);
    assert_in_range(patience_look_ms(&p), 1, patience_deadline(&p) - 1);
    assert_true(patience_finds(&p, &(struct execution){ .frames = same, .n_frames = 4 }));
    assert_false(patience_finds(&p, &(struct execution){ .frames = other, .n_frames = 3 }));
    for (int i = 0; i < 8; i++)
        patience_note_miss(&p);
    assert_int_equal(patience_look_ms(&p), 0);
}

static void the_deadline_falls_with_the_case_but_lets_a_worker_warm_up(void **state)
{
    (void)state;
    AUTO(patience_clear) struct patience p;
    patience_init(&p);
    patience_aim(&p, &(struct execution){ .build_ms = 1000, .total_ms = 5000 });
    assert_int_equal(patience_deadline(&p), 20000);
    p.kept_ms = 2000;
    assert_int_equal(patience_deadline(&p), 8000);
    p.kept_ms = 50;
    assert_int_equal(patience_deadline(&p), 4000);
    assert_int_equal(patience_warm_deadline(&p), 1000);
}

static char *key_of(const char *source)
{
    AUTO_CANDIDATE *k = candidate_of(source);
    AUTO_CONSTRUCTS constructs = { 0 };
    constructs_find(k->own_tree, &constructs);
    constructs_keep_telling(&constructs);
    return constructs_key(&constructs);
}

#define BARRIER "barrier(CLK_LOCAL_MEM_FENCE);"
#define PAIR "typedef struct { int a, b; } S;"

static void kernels_of_one_cause_share_a_key_and_others_do_not(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        { "add_sat", KERNEL("*out = add_sat((ushort)*out, (ushort)3);") },
        { "add_sat", KERNEL("int x = out[1]; while (x--) *out = add_sat(x / 3, x);") },
        { "sub_sat", KERNEL("*out = sub_sat(*out, 3);") },
        { "convert_sat", KERNEL("*out = convert_char2_sat((int2)(*out)).y;") },
        { "printf of a vector", KERNEL("printf(\"%v2hld\", (int2)(1));") },
        { "a conditional barrier", KERNEL("if (*out) { " BARRIER " *out = clz(*out); }") },
        { "a conditional barrier", "void f() {" BARRIER "}" KERNEL("for (;;) if (*out) f();") },
        { "a barrier and nested loops", KERNEL(BARRIER "for (;;) while (*out) ++*out;") },
        { "a barrier and nested loops",
          "void f() { for (;;); }" KERNEL(BARRIER "while (*out) f();") },
        { "atomic", KERNEL("local int n; " BARRIER "atomic_inc(&n);") },
        { "abs_diff", KERNEL("atomic_sub(out, abs_diff(*out, 1));") },
        { "a narrow argument of a call",
          "__attribute__((noinline)) int f(char c) { return clz(c); }" KERNEL("*out = f(*out);") },
        { "a constant table of 3-vectors",
          "constant int3 t[] = { 1, 2 };" KERNEL("*out = rhadd(1, t[*out].y);") },
        { "a struct copy", PAIR KERNEL("S s = { *out }, t = s; for (;;) *out = t.a;") },
        { "a struct copy; stores to its source",
          PAIR KERNEL("S s = { *out }, t = s; s.a = 1; *out = t.a;") },
        { "a struct copy; narrow members",
          "typedef struct { char a[3]; } S;" KERNEL("S s = { { *out } }, t = s; *out = t.a[0];") },
        { "a value that leaves a do loop",
          KERNEL("int x = 0; do x += 3; while (x < *out); *out = x;") },
        { "a narrow sign extension", KERNEL("*out = (char)*out > 0;") },
        { "a constant initialiser", PAIR KERNEL("S s = { INT_MIN }; *out = s.b;") },
        { "a comparison of vectors", KERNEL("*out = ((int2)(*out) < 1).y * 3;") },
        { "a comparison of vectors", KERNEL("while (*out) *out = ((char4)(*out) != (char4)1).y;") },
        { "a division of vectors", KERNEL("*out = (abs((long3)(*out) % 7L) * 3 >> 1).y;") },
        { "a sign extension", KERNEL("for (ulong v = *out; 3L < (int)v; v++) ++*out;") },
        { "a sign extension", KERNEL("int x = *out; *out = x >= 1L;") },
        { "nested loops", KERNEL("for (; *out % 3;) while (*out) *out *= 5;") },
        { "a loop; a shift", KERNEL("for (int i = 0; i < 2; i++) *out <<= i;") },
        { "a division; a loop", KERNEL("for (int i = 1; i < 2; i++) *out /= i;") },
        { "+ on int; ^ on int", KERNEL("*out = (*out + 1) ^ 3;") },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_FREE char *key = key_of(rows[i][1]);
        assert_string_equal(key, rows[i][0]);
    }
}

static void the_canonical_form_hides_names_and_constants(void **state)
{
    (void)state;
    AUTO_CANDIDATE *a =
        candidate_of("__kernel void one(__global int *p) { int x = 3; *p = clz(x); }");
    AUTO_CANDIDATE *b = candidate_of("kernel void two(global int *q) { int y = 9; *q = clz(y); }");
    AUTO_CANDIDATE *c = candidate_of("kernel void two(global int *q) { int y = 9; *q = abs(y); }");
    AUTO_FREE char *x = canonical_form(a->own_tree, true);
    AUTO_FREE char *y = canonical_form(b->own_tree, true);
    AUTO_FREE char *z = canonical_form(c->own_tree, true);
    assert_string_equal(x, y);
    assert_string_not_equal(y, z);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pass_offers_its_edits),
        cmocka_unit_test(copies_are_made_by_macros_of_one_line),
        cmocka_unit_test(a_demand_that_clang_cannot_see_is_kept),
        cmocka_unit_test(images_move_with_a_launch_that_is_far_into_them),
        cmocka_unit_test(constants_have_the_values_that_clang_gives_them),
        cmocka_unit_test(what_may_change_is_not_known),
        cmocka_unit_test(a_long_chain_of_variables_is_given_up),
        cmocka_unit_test(a_work_item_runs_alone_on_what_was_local_memory),
        cmocka_unit_test(the_group_of_any_element_follows_from_the_first_three),
        cmocka_unit_test(tidying_keeps_an_else_with_its_if),
        cmocka_unit_test(tidying_chains_no_comparisons),
        cmocka_unit_test(one_edit_cuts_the_variables_that_feed_each_other),
        cmocka_unit_test(one_edit_cuts_all_that_hangs_on_a_variable),
        cmocka_unit_test(the_slice_keeps_what_flows_into_the_wrong_output),
        cmocka_unit_test(the_search_finds_two_statements_among_hundreds),
        cmocka_unit_test(deeper_candidates_need_fewer_successes),
        cmocka_unit_test(a_refused_edit_is_tried_again_after_one_that_takes_no_token),
        cmocka_unit_test(a_setting_can_go_in_any_version),
        cmocka_unit_test(only_a_barrier_on_some_paths_is_a_suspect),
        cmocka_unit_test(a_hang_is_known_by_its_pass_while_that_pays),
        cmocka_unit_test(the_deadline_falls_with_the_case_but_lets_a_worker_warm_up),
        cmocka_unit_test(kernels_of_one_cause_share_a_key_and_others_do_not),
        cmocka_unit_test(the_canonical_form_hides_names_and_constants),
    };
    parser = parser_new();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    parser_free(parser);
    return failed;
}
