/* Tokens, and the layout of source. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buf.h"
#include "lang/lexer.h"

/* The tokens, with | between them and a newline where a directive starts or ends. */
static char *split(const char *text)
{
    AUTO_TOKENS t;
    tokens_lex(text, &t);
    AUTO_BUF out = { 0 };
    for (uint32_t i = 0; i < t.count; i++) {
        AUTO_FREE char *token = token_text(&t, i);
        const bool edge =
            t.items[i].line_start && (t.items[i].directive || (i > 0 && t.items[i - 1].directive));
        buf_join(&out, edge ? "\n" : "|", token);
    }
    assert_int_equal(t.count, source_count_tokens(text));
    return buf_take(&out);
}

static void tokens_are_the_longest_match(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        { "a+++b<<=c->d...e..f", "a|++|+|b|<<=|c|->|d|...|e|.|.|f" },
        { "1e+5f .5 0x1p-3 0xe+1 v.s01", "1e+5f|.5|0x1p-3|0xe+1|v|.|s01" },
        { "\"a\\\"/*\" '\\'' L'x' \"open\nb", "\"a\\\"/*\"|'\\''|L'x'|\"open|b" },
        { "a/* x\n */b// c \\\n d\ne/* open", "a|b|e" },
        { "lo\\\nng +\\\r\n= @", "long|+=|@" },
        { "a # b\n # define X \\\n 1\ny", "a|#|b\n#|define|X|1\ny" },
        { "", "" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
        AUTO_FREE char *got = split(examples[i][0]);
        assert_string_equal(got, examples[i][1]);
    }
}

static void tokens_know_their_place_and_partner(void **state)
{
    (void)state;
    AUTO_TOKENS t;
    tokens_lex("{ f(\r\n#define A ) [ ]\r\tuint16 x; }\n", &t);
    assert_int_equal(t.items[0].partner, 12);
    assert_int_equal(t.items[12].partner, 0);
    assert_int_equal(t.items[2].partner, NO_TOKEN);
    assert_int_equal(t.items[6].partner, NO_TOKEN);
    assert_int_equal(t.items[7].partner, 8);
    assert_int_equal(tokens_find(&t, 3, 2), 9);
    assert_int_equal(tokens_find(&t, 3, 3), NO_TOKEN);
    assert_int_equal(tokens_next(&t, 2), 9);
    assert_int_equal(tokens_previous(&t, 9), 2);
    assert_true(token_is_keyword(&t, 9));
    assert_false(token_is_keyword(&t, 10));
    assert_true(token_in(&t, 10, "xx ax x"));
    assert_false(token_in(&t, 10, "xx ax"));
    assert_false(token_is(&t, t.count, ""));
    assert_false(token_is(&t, NO_TOKEN, "x"));
}

static void layout_is_for_reading(void **state)
{
    (void)state;
    static const char expected[] =
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
        "#define F(x) ((x) * -2)\n"
        "#define G (-1)\n"
        "\n"
        "typedef struct {\n"
        "    int a[2];\n"
        "    union {\n"
        "        uint *b;\n"
        "    } u;\n"
        "} S;\n"
        "\n"
        "constant int table[2][2] = {{1, -2}, {3, 4}};\n"
        "enum E {A, B};\n"
        "\n"
        "kernel void k(global int *out, global S *s)\n"
        "{\n"
        "    S *q = &(S){.a = {0}};\n"
        "    out[i++] = (uint)x + *p * (int4)(1, 2).x - -(a & b) + sizeof(S) * 2;\n"
        "    for (;;)\n"
        "        if (a)\n"
        "            --b;\n"
        "        else if (!c) {\n"
        "            goto done;\n"
        "        } else\n"
        "            return (a ? b : c);\n"
        "    switch (q->a[0]) {\n"
        "    case 1:\n"
        "        break;\n"
        "    default: {\n"
        "        do {\n"
        "        } while (0);\n"
        "    }\n"
        "    }\n"
        "done:\n"
        "    ;\n"
        "    total = first_function(first_argument, second_argument) +\n"
        "        second_function(third_argument, fourth_argument);\n"
        "}\n";
    AUTO_BUF scrambled = { 0 };
    const char *code = strstr(expected, "typedef");
    buf_add(&scrambled, expected, (size_t)(code - expected));
    AUTO_FREE char *tokens = split(code);
    for (const char *p = tokens; *p; p++)
        buf_addc(&scrambled, *p == '|' ? ' ' : *p);

    AUTO_FREE char *got = source_format(buf_text(&scrambled));
    assert_string_equal(got, expected);
}

static void layout_keeps_any_tokens_and_is_stable(void **state)
{
    (void)state;
    AUTO_STRINGS pieces = { 0 };
    strings_split(
        &pieces,
        "a|int|T|typedef|struct|enum|if|else|do|while|for|case|1|0xe|.5|L|\"s\"|'|(|)|[|]|"
        "{|}|;|,|:|?|.|*|/|+|++|-|--|>|<|%|&|=|#|\\ /**/|\n|\n#define|\n#if|\n#include",
        "|");
    uint64_t random = 1;
    for (int round = 0; round < 5000; round++) {
        AUTO_BUF text = { 0 };
        for (int n = 0; n < round % 90; n++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            buf_join(&text, " ", pieces.items[(random >> 33) % pieces.count]);
        }
        AUTO_FREE char *once = source_format(buf_text(&text));
        AUTO_FREE char *twice = source_format(once);
        AUTO_FREE char *before = split(buf_text(&text));
        AUTO_FREE char *after = split(once);
        assert_string_equal(after, before);
        assert_string_equal(twice, once);
    }
}

static void deep_nesting_is_no_limit(void **state)
{
    (void)state;
    enum { DEPTH = 30000 };
    AUTO_BUF text = { 0 };
    for (int i = 0; i < 2 * DEPTH; i++)
        buf_adds(&text, i < DEPTH ? "if (a) {" : "}");
    AUTO_FREE char *got = source_format(text.data);
    assert_int_equal(source_count_tokens(got), 6 * DEPTH);
    assert_in_range(strlen(got), text.length, 200 * DEPTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_are_the_longest_match),
        cmocka_unit_test(tokens_know_their_place_and_partner),
        cmocka_unit_test(layout_is_for_reading),
        cmocka_unit_test(layout_keeps_any_tokens_and_is_stable),
        cmocka_unit_test(deep_nesting_is_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
