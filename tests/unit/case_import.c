/* Oclgrind's .sim files, CLsmith's kernels and captured launches. */
#include "case_support.h"

#include "capture/decode.h"
#include "capture/wire.h"

#define SIM_START "k.cl\nk\n4 2 1\n2 1 1\n"

static void a_sim_file_takes_kinds_and_types_from_the_kernel(void **state)
{
    (void)state;
    put("sim/k.cl",
        "#include \"real.h\"\nvoid f() { k(0); }\n"
        "kernel void k(__global real *a, /* b, */ global unsigned short b[],\n"
        "  global int3 *c, local float *d, uint n, global void *e, constant int *f) {}");
    put("sim/real.h", "typedef float real;\n");
    put("sim/k.sim",
        "# A comment\n" SIM_START "<size=12 range=1:0.5:2 ro>\n<size=4 hex> ff\n10 # two\n"
        "<size=16 noinit dump>\n<size=256>\n<size=4>010\n<size=2 char fill=-1 dump>\n<null>\n");
    AUTO_CASE *c = load("sim/k.sim");
    const struct launch *l = &c->launches[0];
    assert_memory_equal(l->global, ((uint64_t[]){ 4, 2, 1 }), sizeof l->global);
    assert_memory_equal(l->local, ((uint64_t[]){ 2, 1, 1 }), sizeof l->local);
    assert_int_equal(l->n_args, 7);
    assert_data(&l->args[0].in, "float[3] 1.0 1.5 2.0");
    assert_int_equal(l->args[0].output, OUTPUT_NONE);
    assert_int_equal(l->args[0].access, BUFFER_READ_ONLY);
    assert_data(&l->args[1].in, "ushort[2] 255 16");
    assert_true(l->args[2].output == OUTPUT_COMPARED && !l->args[2].in.bytes);
    assert_data(&l->args[2].out, "int3[1]");
    assert_true(l->args[3].kind == ARG_LOCAL && l->args[3].size == 256);
    assert_int_equal(l->args[4].kind, ARG_VALUE);
    assert_data(&l->args[4].in, "uint[1] 10");
    assert_data(&l->args[5].in, "char[2] -1 -1");
    assert_int_equal(l->args[6].kind, ARG_NULL);
    assert_survives(c);
}

static void a_sim_file_takes_the_types_that_a_compiler_sees(void **state)
{
    (void)state;
    put("t.cl", "#ifdef WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
                "#define BUFFER(type, name) global type *name\n"
                "kernel void k(BUFFER(real, a)) {}\n");
    put("t.sim", "t.cl k 1 1 1 1 1 1 <size=8 fill=2>");
    AUTO_CASE *c = load("t.sim");
    assert_int_equal(c->launches[0].args[0].kind, ARG_BUFFER);
    assert_data(&c->launches[0].args[0].in, "float[2] 2.0 2.0");
    AUTO_CASE *wide = NULL;
    assert_int_equal(case_load_with("t.sim", "-DWIDE", &wide, NULL), 0);
    assert_data(&wide->launches[0].args[0].in, "double[1] 2.0");
}

static void mistakes_in_a_sim_file_are_refused(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        { "absent.cl k", "bad.sim:1:", "cannot open absent.cl" },
        { "k.cl\nother", "bad.sim:2:", "no kernel 'other'" },
        { "k.cl\nk\n4 1 1\n0 1 1", "bad.sim:4:", "local size is 0" },
        { SIM_START, "bad.sim:4:", "expected <...> for argument 0" },
        { SIM_START "<fill=0>", "bad.sim:5:", "needs size=BYTES" },
        { SIM_START "<size=4 fill=0 ro wo>", "bad.sim:5:", "both ro and wo" },
        { SIM_START "<size=6 fill=0>", "bad.sim:5:", "no multiple" },
        { SIM_START "<size=8 range=0:1:5>", "bad.sim:5:", "2 values" },
        { SIM_START "<size=8 loud>", "bad.sim:5:", "unknown attribute 'loud'" },
        { SIM_START "<size=8>\n1\nx", "bad.sim:7:", "not 'x'" },
        { SIM_START "<size=99999999996 fill=0>", "bad.sim:5:", "limit of 256 MiB" },
        { SIM_START "<size=4> 1\n<size=4> 2", "bad.sim:6:", "after the last argument" },
    };
    put("k.cl", "kernel void k(global int *a) {}\n");
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        put("bad.sim", rows[i][0]);
        assert_refused("bad.sim", rows[i][1], rows[i][2]);
    }
}

static void clsmith_arguments_come_in_the_launchers_order(void **state)
{
    (void)state;
    put("CLSmith.h", "int runtime;\n");
    put("all.cl",
        "// --atomics 3 ---atomic_reductions ---fake_divergence ---inter_thread_comm ---emi"
        " -g 2,3,1 -l 1,3,1\n// Seed: 1\n#include \"CLSmith.h\"\n"
        "__kernel void entry(__global ulong *result, __global volatile uint *a,\n"
        "  __global volatile uint *b, __global volatile int *c, __global int *emi,\n"
        "  __global int *sequence, __global long *comm) {}\n");
    AUTO_CASE *c = load("all.cl");
    assert_false(c->bare);
    assert_string_equal(c->options, "-w");
    assert_holds(c->source, "int runtime;");
    const struct launch *l = &c->launches[0];
    assert_memory_equal(l->global, ((uint64_t[]){ 2, 3, 1 }), sizeof l->global);
    assert_true(l->args[0].output == OUTPUT_COMPARED && l->args[1].output == OUTPUT_NONE);
    assert_data(&l->args[0].in, "ulong[6] 0 0 0 0 0 0");
    assert_data(&l->args[2].in, "uint[6] 0 0 0 0 0 0");
    assert_data(&l->args[3].in, "int[2] 0 0");
    assert_int_equal(scalar_integer(SCALAR_INT, l->args[4].in.bytes), 1024);
    assert_int_equal(scalar_integer(SCALAR_INT, l->args[4].in.bytes + 4092), 1);
    assert_data(&l->args[5].in, "int[3] 10 11 12");
    assert_data(&l->args[6].in, "long[6] 1 1 1 1 1 1");
    assert_survives(c);
}

static void clsmith_has_defaults_and_must_match_the_kernel(void **state)
{
    (void)state;
    put("plain.cl", "#include \"CLSmith.h\"\nkernel void entry(global ulong *r) {}\n");
    AUTO_CASE *c = load("plain.cl");
    assert_true(c->launches[0].global[0] == 1024 && c->launches[0].local[0] == 32);

    put("other.cl", "// -g is for debugging\nkernel void k(global ulong *r) {}\n");
    AUTO_CASE *other = load("other.cl");
    assert_true(other->bare);
    put("none.cl", "// -g 4 -l 2\nkernel void entry(void) {}\n");
    AUTO_CASE *none = load("none.cl");
    assert_true(none->bare);

    put("bad.cl", "// ---emi -g 4 -l 2\nkernel void entry(global ulong *r) {}\n");
    assert_refused("bad.cl", "bad.cl:1:", "give 2 arguments");
    put("bad.cl", "// -g 5 -l 2\nkernel void entry(global ulong *r) {}\n");
    assert_refused("bad.cl", "bad.cl:1:", "must divide");
}

static int decode_with_local(uint64_t offset, uint64_t local_bytes)
{
    const struct capture_launch sizes = {
        .global = { 4 }, .offset = { offset }, .dimensions = 1, .has_offset = true, .n_args = 1
    };
    const struct capture_arg local = { .kind = CAPTURE_NO_VALUE, .size = local_bytes };
    AUTO_FRAME message = { 0 };
    buf_add(&message.payload, &sizes, sizeof sizes);
    buf_add(&message.payload, &local, sizeof local);
    frame_put_text(&message.payload, "");
    AUTO(launch_clear) struct launch l = { 0 };
    AUTO_STRINGS notes = { 0 };
    return decode_launch(&message, &(struct signature){ 0 }, &l, &notes, NULL);
}

static void a_captured_launch_that_could_not_be_read_back_is_refused(void **state)
{
    (void)state;
    assert_int_equal(decode_with_local(1, 64), 0);
    assert_int_equal(decode_with_local(UINT64_MAX, 64), -EINVAL);
    assert_int_equal(decode_with_local(1, UINT64_MAX), -E2BIG);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sim_file_takes_kinds_and_types_from_the_kernel),
        cmocka_unit_test(a_sim_file_takes_the_types_that_a_compiler_sees),
        cmocka_unit_test(mistakes_in_a_sim_file_are_refused),
        cmocka_unit_test(clsmith_arguments_come_in_the_launchers_order),
        cmocka_unit_test(clsmith_has_defaults_and_must_match_the_kernel),
        cmocka_unit_test(a_captured_launch_that_could_not_be_read_back_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
