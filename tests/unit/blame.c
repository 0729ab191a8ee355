/* The parts of blame that need no driver. */
#include "case_support.h"

#include <dlfcn.h>
#include <unistd.h>

#include "blame/cure.h"
#include "blame/frames.h"
#include "blame/listing.h"
#include "culprit/signature.h"

static const char passes[] =
    "BISECT: running pass (1) SROAPass on k\n"
    "*** IR Dump Before SROAPass on k ***\n"
    "define void @k() #0 !kernel_arg_type !3 {\n"
    "  %a = load i32, ptr %p, !tbaa !8\n"
    "}\n"
    "; *** IR Dump After SROAPass on k ***\n"
    "define void @k() #0 !kernel_arg_type !3 {\n"
    "}\n"
    "*** IR Dump Before Rotate Loops (loop-rotate) ***\n"
    "old loop\n"
    "BISECT: running pass (2) Rotate Loops on loop\n"
    "*** IR Dump After Rotate Loops (loop-rotate) ***\n"
    "new loop\n"
    "BISECT: running pass (3) X86 DAG->DAG Instruction Selection on function (wrapper)\n"
    "BISECT: running pass (4) Fold on demand on function (wrapper)\n"
    "BISECT: running pass (5) Early CSE on function (other)\n"
    "BISECT: NOT running pass (6) Sink on function (other)\n";

static void assert_pass(uint32_t number, const char *name, const char *function, bool is_machine)
{
    AUTO_LISTED_PASS pass = { 0 };
    assert_true(listing_find(passes, number, &pass));
    assert_string_equal(pass.name, name);
    assert_string_equal(pass.function, function);
    assert_int_equal(pass.is_machine, is_machine);
}

static void assert_sides(uint32_t number, const char *before, const char *after)
{
    AUTO_CULPRIT c = { 0 };
    listing_sides(passes, number, &c.before, &c.after);
    assert_true(str_eq(c.before, before) && str_eq(c.after, after));
}

static void both_of_llvms_managers_are_read(void **state)
{
    (void)state;
    AUTO_LISTED_PASS skipped = { 0 };
    assert_int_equal(listing_count(passes), 5);
    assert_false(listing_find(passes, 6, &skipped));
    assert_pass(1, "SROAPass", "k", false);
    assert_pass(2, "Rotate Loops", "k", false);
    assert_pass(4, "Fold on demand", "wrapper", true);
    assert_pass(5, "Early CSE", "other", false);
    assert_sides(1, "define void @k() #0\n  %a = load i32, ptr %p\n}\n",
                 "define void @k() #0\n}\n");
    assert_sides(2, "old loop\n", "new loop\n");
    assert_sides(5, NULL, NULL);
}

/* `functions` are innermost first, between bars; ? has no name, and ?own is the driver's too. */
static void assert_stack(const char *stack, const char *functions, const char *stage,
                         const char *pass)
{
    AUTO_STRINGS names = { 0 };
    strings_split(&names, functions, "|");
    AUTO_EXECUTION *e = xcalloc(1, sizeof *e);
    for (size_t i = 0; i < names.count; i++)
        *PUSH(e->frames, e->n_frames) = (struct stack_frame){
            .module = xstrdup(str_eq(names.items[i], "?own") ? "libown.so.2" : "libx.so"),
            .function = xstrdup(*names.items[i] == '?' ? NULL : names.items[i])
        };
    AUTO_CULPRIT c = { 0 };
    frames_blame(&(const struct driver){ .stack = (char *)stack, .library = "/lib/libown.so.2.1" },
                 e, &c);
    if (!str_eq(c.stage, stage) || !str_eq(c.pass, pass))
        fail_msg("%s gave %s, %s", functions, c.stage ?: "no stage", c.pass ?: "no pass");
}

static void a_stack_names_its_innermost_pass(void **state)
{
    (void)state;
    assert_stack("pocl",
                 "llvm::Value::getName() const|pocl::WorkitemLoops::runOnFunction(llvm::Function&)|"
                 "llvm::FPPassManager::runOnFunction(llvm::Function&)",
                 "work-group", "WorkitemLoops");
    assert_stack("pocl",
                 "?|llvm::GVNPass::run(llvm::Function&, llvm::AnalysisManager<llvm::Function>&)|"
                 "clang::EmitBackendOutput()",
                 "optimiser", "GVNPass");
    assert_stack("pocl",
                 "?|llvm::FPPassManager::runOnFunction(llvm::Function&)|clang::EmitBackendOutput()",
                 "optimiser", NULL);
    assert_stack("pocl", "clang::Sema::CheckCall()|clang::ParseAST()", "front end", NULL);
    assert_stack("pocl", "?own|llvm::FPPassManager::runOnFunction(llvm::Function&)", "work-group",
                 NULL);
    assert_stack("mesa", "?|nir_opt_copy_prop_vars|?", "back end", "nir_opt_copy_prop_vars");
    assert_stack("mesa", "?|llvm::SelectionDAGISel::runOnMachineFunction(llvm::MachineFunction&)",
                 "back end", "SelectionDAGISel");
    assert_stack("mesa", "?|?|clBuildProgram", NULL, NULL);
}

__attribute__((noinline)) static int nir_opt_planted(void)
{
    return getpid();
}

static void a_function_that_is_not_exported_is_named_by_its_symbols(void **state)
{
    (void)state;
    Dl_info self;
    assert_true(dladdr((const void *)passes, &self));
    AUTO_FREE char *path = realpath("/proc/self/exe", NULL);
    AUTO_FREE char *library = xasprintf("%s 0123", path);
    const struct driver d = { .stack = "mesa", .libraries = { &library, 1 } };
    struct stack_frame frame = { .module = "blame",
                                 .offset = (uintptr_t)nir_opt_planted - (uintptr_t)self.dli_fbase };
    AUTO_CULPRIT c = { 0 };
    assert_true(frames_blame(&d, &(const struct execution){ .frames = &frame, .n_frames = 1 }, &c));
    assert_string_equal(c.pass, "nir_opt_planted");
}

/* The context lists the settings that cure. */
static enum response cured_by_listed(void *context, struct job job)
{
    return str_has_word(context, job.options ? job.options : job.env) ? RESPONSE_CURED
                                                                      : RESPONSE_FAILS;
}

static void a_cure_is_the_narrowest_and_tells_two_faults_apart(void **state)
{
    (void)state;
    char *switches[] = { "-cl-nv-opt-level=2", "-cl-nv-opt-level=1", "-cl-nv-opt-level=0" };
    const struct driver d = { .stack = "nvidia", .switches = { switches, ARRAY_SIZE(switches) } };
    AUTO_CASE *c = case_new("k");
    char late[] = "-cl-nv-opt-level=0 -cl-nv-opt-level=1 " UNOPTIMISED, early[] = UNOPTIMISED,
         none[] = "";

    struct cure cure = cure_find(&d, c, 2, cured_by_listed, late);
    assert_string_equal(cure.cured_by, "-cl-nv-opt-level=1");
    assert_string_equal(cure_switch(&d, &cure)->stage, "assembler");
    assert_true(cure_holds(&cure, cured_by_listed, late));
    assert_false(cure_holds(&cure, cured_by_listed, early));

    cure = cure_find(&d, c, 2, cured_by_listed, early);
    assert_string_equal(cure_switch(&d, &cure)->stage, "optimiser");
    cure = cure_find(&d, c, 2, cured_by_listed, none);
    assert_null(cure.cured_by);
    assert_true(cure_holds(&cure, cured_by_listed, none));
    assert_false(cure_holds(&cure, cured_by_listed, early));
}

static void a_title_keeps_the_numbers_that_a_signature_drops(void **state)
{
    (void)state;
    const struct execution e = {
        .outcome = OUTCOME_CRASH,
        .log = "LLVM ERROR: 0x55d0c0a81230: cannot split i33 into 4 bytes\n"
    };
    AUTO_FREE char *title = signature_summary(&e);
    AUTO_FREE char *signature = signature_of(&e, NULL);
    assert_string_equal(title, "LLVM ERROR: N: cannot split i33 into 4 bytes");
    assert_string_equal(signature, "LLVM ERROR: N: cannot split iN into N bytes");
}

static void a_signature_has_no_random_name(void **state)
{
    (void)state;
    const struct execution e = { .outcome = OUTCOME_BUILD_ERROR,
                                 .build_log =
                                     "error: /tmp/pocl/tempfile_3Ywd63.cl:28:18: no '_cl_f'\n" };
    AUTO_FREE char *signature = signature_of(&e, NULL);
    assert_string_equal(signature, "error: source.cl:N:N: no '_cl_f'");
}

static void a_missing_builtin_is_named_without_its_types(void **state)
{
    (void)state;
    const struct execution e = { .outcome = OUTCOME_BUILD_ERROR,
                                 .build_log = "Error(s) while linking: \n"
                                              "Cannot find symbol _Z5bit_xDv4_j in library\n" };
    AUTO_FREE char *signature = signature_of(&e, NULL);
    assert_string_equal(signature, "cannot find symbol bit_x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_of_llvms_managers_are_read),
        cmocka_unit_test(a_stack_names_its_innermost_pass),
        cmocka_unit_test(a_missing_builtin_is_named_without_its_types),
        cmocka_unit_test(a_function_that_is_not_exported_is_named_by_its_symbols),
        cmocka_unit_test(a_cure_is_the_narrowest_and_tells_two_faults_apart),
        cmocka_unit_test(a_title_keeps_the_numbers_that_a_signature_drops),
        cmocka_unit_test(a_signature_has_no_random_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
