/* Tables, as a pipe and a real pseudo-terminal receive them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <pty.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buf.h"
#include "cli/table.h"

/* ends[1] stands in for standard output. Closes both ends. A cell of "-" is empty. */
static char *print_through(const char *headings, const char *cells, const int ends[2])
{
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    AUTO_STRINGS list = { 0 };
    strings_split(&list, cells, "|");
    AUTO_TABLE t;
    table_start(&t, headings);
    for (size_t i = 0; i < list.count; i++)
        table_add(&t, "%s", str_eq(list.items[i], "-") ? "" : list.items[i]);
    table_print(&t);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(ends[1]);

    struct buf text = { 0 };
    for (char c; read(ends[0], &c, 1) == 1;)
        if (c != '\r')
            buf_addc(&text, c);
    close(ends[0]);
    return buf_take(&text);
}

static char *on_pipe(const char *headings, const char *cells)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    return print_through(headings, cells, ends);
}

static char *on_terminal(const char *headings, const char *cells, uint16_t columns)
{
    int ends[2];
    if (openpty(&ends[0], &ends[1], NULL, NULL, &(struct winsize){ .ws_col = columns }) < 0)
        return NULL;
    setenv("TERM", "xterm", 1);
    return print_through(headings, cells, ends);
}

static void columns_align_by_what_is_seen(void **state)
{
    (void)state;
    AUTO_FREE char *text = on_pipe("CASE OUTCOME", "größe.cl|crash|核.cl|pass");
    assert_string_equal(text, "CASE      OUTCOME\n"
                              "größe.cl  crash\n"
                              "核.cl     pass\n");
}

static void a_cell_cannot_break_its_row_or_reach_the_terminal(void **state)
{
    (void)state;
    AUTO_FREE char *text = on_pipe("A B", "x\ny\tz|\033[2J\xff");
    assert_string_equal(text, "A      B\nx y z  \ufffd[2J\ufffd\n");
}

static void a_terminal_gets_colour(void **state)
{
    (void)state;
    unsetenv("NO_COLOR");
    AUTO_FREE char *text = on_terminal("A B", "pass|no crash", 80);
    if (!text)
        skip();
    assert_string_equal(text,
                        "\033[1mA   \033[0m  \033[1mB\033[0m\n\033[32mpass\033[0m  no crash\n");
}

static void the_last_column_wraps_where_it_has_room(void **state)
{
    (void)state;
    setenv("NO_COLOR", "1", 1);
    const char *cells = "1|éééééééééééééééééééééé|2|exactly twenty wide.";
    AUTO_FREE char *text = on_terminal("ID TITLE", cells, 24);
    if (!text)
        skip();
    assert_string_equal(text, "ID  TITLE\n1   éééééééééééééééééééé\n    éé\n"
                              "2   exactly twenty wide.\n");
    AUTO_FREE char *narrow = on_terminal("ID TITLE", cells, 23);
    assert_non_null(strstr(narrow, "éééééééééééééééééééééé"));
}

static void a_pipe_gets_the_text_as_it_is(void **state)
{
    (void)state;
    AUTO_FREE char *text = on_pipe("A B C", "\\x41|pass|-");
    assert_string_equal(text, "A     B     C\n\\x41  pass\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_align_by_what_is_seen),
        cmocka_unit_test(a_cell_cannot_break_its_row_or_reach_the_terminal),
        cmocka_unit_test(a_terminal_gets_colour),
        cmocka_unit_test(the_last_column_wraps_where_it_has_room),
        cmocka_unit_test(a_pipe_gets_the_text_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
