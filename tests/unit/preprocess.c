/* Conditionals and macros. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lang/parser.h"

static struct parser *parser;

static void expect(const char *source, const char *options, const char *expected)
{
    AUTO_FREE char *got = NULL;
    struct error error;
    if (parser_preprocess(parser, source, &(struct dialect){ .options = options }, &got, &error) <
        0)
        fail_msg("%s", error.message);
    assert_string_equal(got, expected);
}

static void macros_expand_as_in_c(void **state)
{
    (void)state;
    /* Definitions, a use, and what it gives. */
    static const char *const examples[][3] = {
        { "-DA=B+A -DB=A", "A B", "A+A B+A" },
        { "-DF(x)=[x] -DG=F", "F G(1) F(F((2,3))) F()", "F [1] [[(2,3)]] []" },
        { "-DF(a)=a*G -DG(a)=F(a)", "F(2)(9)", "2*9*G" },
        { "-DF(x)=x -DN=F(N)", "F(N) F(F)(1)", "N F(1)" },
        { "-DJ(a,b)=a##b -DK(a,b)=J(a,b) -DN=4", "J(u,N) K(u,N) J(,N) J(,) J(<,<=)",
          "uN u4 4 <<=" },
        { "-DJ(a,b,c)=[a##b##c]", "J(1,,3) J(,,3) J(x y,,z w)", "[13] [3] [x yz w]" },
        { "-DS(x)=#x -DT(x)=S(x) -DN=4", "S( N  +\"\\n\" ) T(N) S()",
          "\"N +\\\"\\\\n\\\"\" \"4\" \"\"" },
        { "-DP(f,...)=p(f,##__VA_ARGS__) -DQ(a...)=#a", "P(1) P(1,2,3) Q(a, b)",
          "p(1) p(1,2,3) \"a, b\"" },
        { "-DO(a,...)=a+__VA_OPT__((__VA_ARGS__)+)0", "O(1) O(1,2)", "1 +0 1 +(2)+0" },
        { "-DM=- -DE= -DZ()=0", "-M 1 E.E 5 Z()", "- - 1 . 5 0" },
        { "-DX -UX -DY", "X Y INT_MAX as_int(Y)", "X 1 INT_MAX as_int(1)" },
        { "", "__COUNTER__ __COUNTER__ __LINE__", "0 1 1" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
        AUTO_FREE char *expected = xasprintf("%s\n", examples[i][2]);
        expect(examples[i][1], examples[i][0], expected);
    }
}

static void tokens_stay_on_their_lines(void **state)
{
    (void)state;
    expect("#define F(a, b) \\\n b a\n  F(1,\n 2) x /* c\n */ y\n#line 50\n__LINE__\n# 7 \"f\"\n"
           "#undef F\nF(3)\n",
           NULL, "\n\n  2 1\n    x\n    y\n\n50\n\n\nF(3)\n");
}

static void clang_decides_the_conditionals(void **state)
{
    (void)state;
    expect("#if INT_MAX < N\na\n#define X 1\n#elif defined cl_khr_fp64\nb\n#ifdef X\nc\n#endif\n"
           "#if 1\nX\n#endif\n#else\nd\n#endif\ne\n",
           "-DN=4", "\n\n\n\nb\n\n\n\n\nX\n\n\n\n\ne\n");
}

static void what_clang_needs_stays(void **state)
{
    (void)state;
    expect("#define enable 4\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
           "#pragma unroll enable\n#undef M_PI\n#error enable\n",
           NULL,
           "\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#pragma unroll 4\n#undef M_PI\n"
           "#error enable\n");
    expect("#pragma unroll \\\n N\n_Pragma(\"unroll\") __FILE__\n#\n#include <N.h>\n", "-DN=2",
           "#pragma unroll 2\n\n_Pragma(\"unroll\") __FILE__\n\n#include <N.h>\n");
}

static void a_macro_can_be_pushed_and_popped(void **state)
{
    (void)state;
    expect("#pragma push_macro(\"N\")\n#undef N\n#define N 2\nN\n#pragma pop_macro(\"N\")\nN\n",
           "-DN=1", "\n\n\n2\n\n1\n");
}

static void bad_uses_and_blow_ups_fail(void **state)
{
    (void)state;
    AUTO_BUF deep = { 0 };
    for (int i = 0; i < 20000; i++)
        buf_adds(&deep, i < 10000 ? "I(" : ")");
    const struct {
        const char *source, *message;
    } examples[] = {
        { "\nJ(1)", "line 2: too few arguments" },
        { "J(1, 2", "unterminated" },
        { "J(+, /)", "an invalid preprocessing token" },
        { "X(X(X(X(X(X(X(X(X(X(X(X(1))))))))))))", "too much" },
        { deep.data, "too much" },
    };
    const struct dialect dialect = { .options = "-DJ(a,b)=a##b -DI(a)=a -DX(a)=(a,a,a,a,a,a,a,a)" };
    for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
        AUTO_FREE char *got = NULL;
        struct error error;
        assert_true(parser_preprocess(parser, examples[i].source, &dialect, &got, &error) < 0);
        assert_non_null(strstr(error.message, examples[i].message));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_expand_as_in_c),
        cmocka_unit_test(tokens_stay_on_their_lines),
        cmocka_unit_test(clang_decides_the_conditionals),
        cmocka_unit_test(what_clang_needs_stays),
        cmocka_unit_test(a_macro_can_be_pushed_and_popped),
        cmocka_unit_test(bad_uses_and_blow_ups_fail),
    };
    parser = parser_new();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    parser_free(parser);
    return failed;
}
