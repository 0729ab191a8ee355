/* Votes and excuses, on the real checker's bounds and the results of made-up drivers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <signal.h>

#include "judge/excuse.h"

#define MOST_DRIVERS 4
#define COMPARED "#@ compare: 0"
#define EXPECTED(values) "arg_out: 0 buffer int[2] " values
#define TRIPLE "out[0] = in[0] * 3; out[1] = in[1] * 3;"
#define ONE_AS_BITS 0x3f800000

/* The first witness is the accused. */
static struct helpers *helpers;
static struct judge_options options;
static struct driver drivers[MOST_DRIVERS];
static struct witness witnesses[MOST_DRIVERS];
static struct runs runs;
static struct mismatch mismatch;

static int open_helpers(void **state)
{
    (void)state;
    helpers = helpers_for_checking(NULL, 0);
    return helpers->checker.missing != NULL;
}

static int close_helpers(void **state)
{
    (void)state;
    helpers_free(helpers);
    return 0;
}

static int forget_case(void **state)
{
    (void)state;
    FOR_WITNESSES (w, &runs) {
        execution_free(w->execution);
        execution_free(w->unoptimised);
    }
    free(runs.places);
    check_free(runs.check);
    case_free(runs.c);
    runs = (struct runs){ 0 };
    options = (struct judge_options){ 0 };
    return 0;
}

/* One work-item, with 1 and 2 in `in`. The body is on line 11. */
static void given(const char *output, const char *body)
{
    forget_case(NULL);
    runs = (struct runs){ .helpers = helpers, .options = &options, .witnesses = witnesses };
    AUTO_FREE char *text = xasprintf("/*!\n[config]\nkernel_name: k\n[test]\n"
                                     "arg_in: 0 buffer int[2] 0 0\narg_in: 1 buffer int[2] 1 2\n"
                                     "%s\n!*/\nkernel void k(global int *out, global int *in)\n"
                                     "{\n%s\n}\n",
                                     output, body);
    const struct check_options check = { .steps = 100000 };
    assert_int_equal(case_parse(text, "k", &runs.c, NULL), 0);
    assert_int_equal(check_source(&helpers->checker, runs.c, NULL, &runs.check, NULL), 0);
    assert_int_equal(check_launches(&helpers->checker, runs.c, &check, runs.check, NULL), 0);
    assert_int_equal(runs.check->answer, CHECK_VALID);
    runs.places = places_list(runs.c, &runs.n_places);
}

static struct execution *ending(enum outcome outcome, enum phase phase)
{
    struct execution *e = xcalloc(1, sizeof *e);
    *e = (struct execution){ .outcome = outcome,
                             .phase = phase,
                             .detail = xstrdup(""),
                             .build_log = xstrdup(""),
                             .log = xstrdup("") };
    return e;
}

static struct execution *giving(int32_t first, int32_t second)
{
    const int32_t values[] = { first, second };
    struct execution *e = ending(OUTCOME_PASS, PHASE_NONE);
    struct launch_result *l = PUSH(e->launches, e->n_launches);
    l->printed = xstrdup("");
    *PUSH(l->outputs, l->n_outputs) =
        (struct output){ 0, xmemdup(values, sizeof values), sizeof values };
    return e;
}

static struct execution *witness(char *stack, struct execution *e)
{
    const size_t i = runs.n_witnesses++;
    drivers[i] = (struct driver){ .name = stack, .stack = stack };
    drivers[i].capabilities.limits.local_memory = 32768;
    witnesses[i] = (struct witness){ .driver = &drivers[i], .execution = e, .check = runs.check };
    return e;
}

static enum outcome vote(void)
{
    return vote_on(&runs, witnesses, witnesses->execution, &mismatch);
}

/* Takes `reason`. A `part` of NULL demands that there is none. */
static void assert_reason(char *reason, const char *part)
{
    AUTO_FREE char *text = reason;
    if (part ? !text || !strstr(text, part) : text != NULL)
        fail_msg("the reason is \"%s\", not \"%s\"", text ? text : "", part ? part : "");
}

static void assert_excused(enum outcome outcome, const char *part)
{
    assert_int_equal(vote(), outcome);
    char *doubt = excuse_doubt(&runs, witnesses, &mismatch);
    assert_reason(doubt ? doubt : excuse_votes(&runs, &mismatch), part);
}

static void assert_blamed(enum outcome outcome)
{
    assert_excused(outcome, NULL);
}

static void the_checker_needs_a_second_opinion(void **state)
{
    (void)state;
    given(COMPARED, TRIPLE);
    witness("a", giving(3, 7));
    assert_excused(OUTCOME_WRONG, "only the checker");
    witness("b", giving(3, 8));
    witness("c", ending(OUTCOME_CRASH, PHASE_RUN));
    assert_excused(OUTCOME_WRONG, "only the checker");
    witness("d", giving(3, 6));
    assert_blamed(OUTCOME_WRONG);
    assert_int_equal(mismatch.first, 1);
}

static void the_driver_unoptimised_is_one_if_it_is_right(void **state)
{
    (void)state;
    given(COMPARED, TRIPLE);
    witness("a", giving(3, 7));
    witnesses->unoptimised = giving(3, 8);
    assert_excused(OUTCOME_WRONG, "only the checker");
    execution_free(witnesses->unoptimised);
    witnesses->unoptimised = giving(3, 6);
    assert_blamed(OUTCOME_WRONG);
}

static void an_expectation_is_one_if_the_checker_allows_it(void **state)
{
    (void)state;
    given(EXPECTED("3 6"), TRIPLE);
    witness("a", giving(3, 7));
    assert_blamed(OUTCOME_WRONG);
    given(EXPECTED("3 8"), TRIPLE);
    witness("a", giving(3, 7));
    assert_excused(OUTCOME_WRONG, "only the checker");
}

static void no_majority_outvotes_what_opencl_allows(void **state)
{
    (void)state;
    given(EXPECTED("3 7"), TRIPLE);
    options.provenance = CASE_VERIFIED;
    witness("a", giving(3, 6));
    witness("b", giving(3, 7));
    witness("c", giving(3, 7));
    assert_excused(OUTCOME_WRONG, "the expectation is what is wrong");
    assert_false(mismatch_is_outvoted(&mismatch));
}

static void a_free_element_is_neither_judged_nor_in_the_way(void **state)
{
    (void)state;
    const char *body = "out[0] = 5 / (in[0] - 1); out[1] = in[1];";
    given(COMPARED, body);
    witness("a", giving(77, 2));
    witness("b", giving(-1, 2));
    witness("c", giving(-1, 2));
    assert_int_equal(vote(), OUTCOME_PASS);
    given(COMPARED, body);
    witness("a", giving(77, 3));
    witness("b", giving(-1, 2));
    assert_blamed(OUTCOME_WRONG);
    assert_int_equal(mismatch.first, 1);
    assert_int_equal(mismatch.differing, 1);
    assert_int_equal(mismatch.determined, 1);
}

static void any_value_in_the_range_passes_and_is_a_second_opinion(void **state)
{
    (void)state;
    const char *body = "out[0] = as_int(in[0] / (float)in[0]);";
    given(COMPARED, body);
    witness("a", giving(ONE_AS_BITS + 2, 0));
    assert_int_equal(vote(), OUTCOME_PASS);
    given(COMPARED, body);
    witness("a", giving(ONE_AS_BITS + 4, 0));
    witness("b", giving(ONE_AS_BITS - 1, 0));
    assert_blamed(OUTCOME_WRONG);
    given(EXPECTED("0x3f800000 0"), body);
    witness("a", giving(ONE_AS_BITS + 2, 0));
    assert_excused(OUTCOME_WRONG, "line 11");
    assert_excused(OUTCOME_WRONG, "give the expectation a tolerance");
}

static void without_bounds_it_takes_two_stacks_and_a_majority(void **state)
{
    (void)state;
    given(COMPARED, TRIPLE);
    check_forget_results(runs.check);
    witness("a", giving(3, 7));
    assert_false(votes_are_enough(&runs));
    witness("b", giving(3, 6));
    witness("b", giving(3, 6));
    assert_int_equal(vote(), OUTCOME_PASS);
    assert_ptr_equal(votes_find_dissent(&runs, witnesses), &witnesses[1]);
    witness("c", giving(3, 6));
    assert_blamed(OUTCOME_WRONG);

    given(EXPECTED("3 6"), TRIPLE);
    check_forget_results(runs.check);
    witness("a", giving(3, 7));
    assert_excused(OUTCOME_WRONG, "no other driver gives");
    witness("b", giving(3, 7));
    witness("c", giving(3, 6));
    assert_excused(OUTCOME_WRONG, "expectation may be");
}

static void only_what_is_determined_is_settled(void **state)
{
    (void)state;
    given(COMPARED, TRIPLE);
    witness("a", giving(3, 7));
    AUTO_CASE *settled = votes_settle(&runs, witnesses);
    const int32_t right[] = { 3, 6 };
    assert_int_equal(settled->launches->args->output, OUTPUT_EXPECTED);
    assert_memory_equal(settled->launches->args->out.bytes, right, sizeof right);
    given(COMPARED, "out[0] = 5 / (in[0] - 1);");
    witness("a", giving(3, 7));
    AUTO_CASE *open = votes_settle(&runs, witnesses);
    assert_int_equal(open->launches->args->output, OUTPUT_COMPARED);
}

static void a_doubt_about_the_run_excuses_no_build(void **state)
{
    (void)state;
    const char *body = "out[0] = in[(int)native_sin((float)in[0])];";
    given(COMPARED, body);
    witness("a", ending(OUTCOME_CRASH, PHASE_RUN))->signal = SIGSEGV;
    assert_excused(OUTCOME_CRASH, "line 11");
    witnesses->execution->phase = PHASE_BUILD;
    assert_blamed(OUTCOME_CRASH);
    witnesses->execution->outcome = OUTCOME_BUILD_ERROR;
    assert_blamed(OUTCOME_BUILD_ERROR);
}

static void unknown_macros_and_a_lack_of_memory_are_doubts(void **state)
{
    (void)state;
    given(EXPECTED("3 6"), TRIPLE);
    witness("a", giving(3, 7));
    witnesses->macros_unknown = true;
    assert_excused(OUTCOME_WRONG, "macros");
    given(COMPARED, TRIPLE);
    witness("a", ending(OUTCOME_CRASH, PHASE_RUN));
    assert_blamed(OUTCOME_CRASH);
    witnesses->execution->out_of_memory = true;
    assert_excused(OUTCOME_CRASH, "out of memory");
}

static void out_of_resources_is_honest_only_for_a_launch_that_asks_much(void **state)
{
    (void)state;
    const int32_t out_of_resources = -5;
    given(COMPARED, "local int few[4]; few[in[0]] = 1; out[0] = few[1];");
    witness("a", ending(OUTCOME_API_ERROR, PHASE_RUN))->api_error = out_of_resources;
    assert_reason(excuse_limit(&runs, witnesses), NULL);
    given(COMPARED, "local int many[6000]; many[in[0]] = 1; out[0] = many[1];");
    witness("a", ending(OUTCOME_API_ERROR, PHASE_RUN))->api_error = out_of_resources;
    assert_reason(excuse_limit(&runs, witnesses), "resources");
}

#define TEST(name) cmocka_unit_test_teardown(name, forget_case)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_checker_needs_a_second_opinion),
        TEST(the_driver_unoptimised_is_one_if_it_is_right),
        TEST(an_expectation_is_one_if_the_checker_allows_it),
        TEST(no_majority_outvotes_what_opencl_allows),
        TEST(a_free_element_is_neither_judged_nor_in_the_way),
        TEST(any_value_in_the_range_passes_and_is_a_second_opinion),
        TEST(without_bounds_it_takes_two_stacks_and_a_majority),
        TEST(only_what_is_determined_is_settled),
        TEST(a_doubt_about_the_run_excuses_no_build),
        TEST(unknown_macros_and_a_lack_of_memory_are_doubts),
        TEST(out_of_resources_is_honest_only_for_a_launch_that_asks_much),
    };
    return cmocka_run_group_tests(tests, open_helpers, close_helpers);
}
