/* Command lines, durations and suggestions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/duration.h"
#include "base/flags.h"
#include "base/suggest.h"

static const struct flag table[] = {
    { "driver", 0, "NAME", "a driver" },
    { "jobs", 'j', "N", "how many" },
    { "quiet", 'q', NULL, "say less" },
    { 0 },
};

struct parsed {
    struct flags flags;
    struct strings operands;
    struct error error;
    int result;
};

static void parsed_free(struct parsed *p)
{
    flags_free(&p->flags);
    strings_free(&p->operands);
}

#define AUTO_PARSED AUTO(parsed_free) struct parsed

static struct parsed parse(const char *line)
{
    AUTO_STRINGS words = { 0 };
    strings_add(&words, "program");
    strings_split(&words, line, " ");
    struct parsed p = { 0 };
    flags_accept(&p.flags, table);
    p.result = flags_parse(&p.flags, (int)words.count, words.items, &p.operands, &p.error);
    return p;
}

static void assert_list(const struct strings *list, const char *expected)
{
    AUTO_FREE char *joined = strings_join(list, " ");
    assert_string_equal(joined, expected);
}

static void flags_mix_with_operands(void **state)
{
    (void)state;
    setenv("POSIXLY_CORRECT", "1", 1);
    AUTO_PARSED p = parse("a --driver x - --driver=y=z -qj4 b");
    assert_int_equal(p.result, 0);
    assert_list(&p.operands, "a - b");
    assert_list(flags_values(&p.flags, "driver"), "x y=z");
    assert_string_equal(flags_value(&p.flags, "driver"), "y=z");
    assert_string_equal(flags_value(&p.flags, "jobs"), "4");
    assert_true(flags_has(&p.flags, "quiet"));
}

static void two_dashes_end_the_flags(void **state)
{
    (void)state;
    AUTO_PARSED p = parse("a -- --quiet -- -j");
    assert_int_equal(p.result, 0);
    assert_list(&p.operands, "a --quiet -- -j");
    assert_false(flags_has(&p.flags, "quiet"));
    assert_null(flags_value(&p.flags, "jobs"));
}

static void the_first_mistake_is_named(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        { "a --drvier=x --zzz", "unknown flag '--drvier'; did you mean '--driver'?" },
        { "-j 2 --colour", "unknown flag '--colour'" },
        { "a -x", "unknown flag '-x'" },
        { "-driver", "unknown flag '-driver'; did you mean '--driver'?" },
        { "--driver", "--driver needs a value: NAME" },
        { "--driver=", "--driver needs a value: NAME" },
        { "-j", "--jobs needs a value: N" },
        { "--quiet=yes", "--quiet takes no value" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
        AUTO_PARSED p = parse(mistakes[i][0]);
        assert_int_equal(p.result, -EINVAL);
        assert_string_equal(p.error.message, mistakes[i][1]);
    }
}

static void numbers_stay_in_range(void **state)
{
    (void)state;
    static const char *const bad[] = { "-j0", "-j9", "-j-1", "-j2x", "-j99999999999999999999" };
    uint64_t jobs = 3;
    for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
        AUTO_PARSED p = parse(bad[i]);
        assert_int_equal(flags_number(&p.flags, "jobs", 1, 8, &jobs, NULL), -EINVAL);
    }
    AUTO_PARSED absent = parse("");
    assert_int_equal(flags_number(&absent.flags, "jobs", 1, 8, &jobs, NULL), 0);
    assert_int_equal(jobs, 3);
    AUTO_PARSED given = parse("-j 8");
    assert_int_equal(flags_number(&given.flags, "jobs", 1, 8, &jobs, NULL), 0);
    assert_int_equal(jobs, 8);
}

static void durations_take_units(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t seconds;
    } good[] = {
        { "0", 0 },        { "90", 90 },       { "90s", 90 },    { "15m", 900 }, { "2 h", 7200 },
        { "1h30m", 5400 }, { "1h 30m", 5400 }, { "7d", 604800 }, { "010s", 10 },
    };
    uint32_t seconds;
    for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
        assert_int_equal(duration_parse(good[i].text, &seconds, NULL), 0);
        assert_int_equal(seconds, good[i].seconds);
    }
    static const char *const bad[] = { "", "m", "-5s", "+5", "1.5h", "1h30", "5ms", "1w", "1M" };
    for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
        assert_int_equal(duration_parse(bad[i], &seconds, NULL), -EINVAL);
    assert_int_equal(duration_parse("49711d", &seconds, NULL), -ERANGE);
    assert_int_equal(duration_parse("99999999999999999999999", &seconds, NULL), -ERANGE);
}

static void the_nearest_word_is_suggested(void **state)
{
    (void)state;
    AUTO_STRINGS known = { 0 };
    strings_split(&known, "add dup export list report run", " ");
    static const char *const guesses[][2] = {
        { "lsit", "; did you mean 'list'?" },
        { "LIST", "; did you mean 'list'?" },
        { "eport", "; did you mean 'export'?" },
        { "rport", "; did you mean 'report'?" },
        { "rn", "; did you mean 'run'?" },
        { "cat", "" },
        { "", "" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(guesses); i++) {
        AUTO_FREE char *hint = suggest(guesses[i][0], &known);
        assert_string_equal(hint, guesses[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_mix_with_operands),
        cmocka_unit_test(two_dashes_end_the_flags),
        cmocka_unit_test(the_first_mistake_is_named),
        cmocka_unit_test(numbers_stay_in_range),
        cmocka_unit_test(durations_take_units),
        cmocka_unit_test(the_nearest_word_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
