#include "cli/table.h"

#include <libsmartcols.h>
#include <locale.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/log.h"

enum { MIN_LAST_WIDTH = 20 };

static const struct {
    const char *colour, *words;
} colours[] = {
    { "green", "pass ok fixed delivered" },
    { "red", "wrong crash hang build-error api-error driver-bug new open regressed problem" },
    { "brown", "invalid-kernel inconclusive pending warning" },
    { "halfbright", "skip duplicate ignored" },
};

/* The library fails only for want of memory, which ends the program here as anywhere. */
static void need(bool done)
{
    if (!done)
        abort();
}

void table_start(struct table *t, const char *headings)
{
    *t = (struct table){ .columns = scols_new_table() };
    AUTO_STRINGS words = { 0 };
    strings_split(&words, headings, " ");
    for (size_t i = 0; i < words.count; i++) {
        struct libscols_column *column = scols_table_new_column(
            t->columns, words.items[i], 0, i + 1 == words.count ? SCOLS_FL_WRAP : 0);
        need(column && scols_cell_set_color(scols_column_get_header(column), "bold") == 0);
    }
    need(scols_table_set_column_separator(t->columns, "  ") == 0);
    scols_table_enable_noencoding(t->columns, true);
    scols_table_enable_minout(t->columns, true);
}

void table_add_text(struct table *t, const char *text)
{
    char *clean = str_printable(text ? text : "");
    for (char *c = clean; (c = strpbrk(c, "\t\n"));)
        *c = ' ';
    const size_t column = t->n_cells++ % scols_table_get_ncols(t->columns);
    if (column == 0)
        t->row = scols_table_new_line(t->columns, NULL);
    struct libscols_cell *cell = scols_line_get_cell(t->row, column);
    need(scols_cell_refer_data(cell, clean) == 0);
    for (size_t i = 0; i < ARRAY_SIZE(colours); i++)
        if (str_has_word(colours[i].words, clean))
            need(scols_cell_set_color(cell, colours[i].colour) == 0);
}

void table_add(struct table *t, const char *format, ...)
{
    AUTO_BUF text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);
    table_add_text(t, buf_text(&text));
}

void table_free(struct table *t)
{
    scols_unref_table(t->columns);
}

/* Wrapped into a strip of a few letters, the last column could not be read. */
static bool last_column_has_room(struct libscols_table *columns)
{
    AUTO_FREE char *text = NULL;
    need(scols_print_table_to_string(columns, &text) == 0);
    const char *blank = memrchr(text, ' ', strcspn(text, "\n"));
    return blank && (size_t)(blank - text) + MIN_LAST_WIDTH < scols_table_get_termwidth(columns);
}

void table_print(const struct table *t)
{
    if (!t->columns)
        return;
    /* Cells are UTF-8 whatever the user's locale. Without this one, each byte counts a column. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    const bool terminal = isatty(STDOUT_FILENO);
    const char *no_colour = getenv("NO_COLOR");
    scols_table_set_termforce(t->columns, SCOLS_TERMFORCE_NEVER);
    if (terminal && last_column_has_room(t->columns))
        scols_table_set_termforce(t->columns, SCOLS_TERMFORCE_ALWAYS);
    scols_table_enable_colors(t->columns, terminal && !(no_colour && *no_colour) &&
                                              !str_eq(getenv("TERM"), "dumb"));
    log_progress_end();
    need(scols_print_table(t->columns) == 0);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
