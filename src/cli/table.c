#include "cli/table.h"

#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "base/buf.h"
#include "base/log.h"

enum { GAP = 2, MIN_LAST_WIDTH = 20 };

#define ELLIPSIS "..."
#define BLANKS "                                "
#define BOLD "1"

static const struct {
    const char *colour; /* an SGR code */
    const char *words;
} colours[] = {
    { "32", "pass ok fixed delivered" },
    { "31", "wrong crash hang build-error api-error driver-bug new open regressed problem" },
    { "33", "invalid-kernel inconclusive pending warning" },
    { "2", "skip duplicate ignored" },
};

struct layout {
    size_t *widths;
    bool colour;
};

void table_start(struct table *t, const char *headings)
{
    *t = (struct table){ 0 };
    AUTO_STRINGS words = { 0 };
    strings_split(&words, headings, " ");
    for (; t->n_columns < words.count; t->n_columns++)
        *PUSH(t->cells, t->n_cells) = xstrdup(words.items[t->n_columns]);
}

void table_add_text(struct table *t, const char *text)
{
    char *cell = str_printable(text ? text : "");
    for (char *c = cell; (c = strpbrk(c, "\t\n"));)
        *c = ' ';
    *PUSH(t->cells, t->n_cells) = cell;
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
    for (size_t i = 0; i < t->n_cells; i++)
        free(t->cells[i]);
    free(t->cells);
}

/* How much of a text fits in so many columns. */
struct span {
    size_t bytes, columns;
};

static struct span first_character(const char *text)
{
    static const struct span one_byte = { 1, 1 };
    if ((unsigned char)*text < 0x80)
        return one_byte;
    wchar_t c;
    const size_t left = strnlen(text, MB_LEN_MAX);
    const size_t bytes = mbrtowc(&c, text, left, &(mbstate_t){ 0 });
    if (bytes > left)
        return one_byte;
    return (struct span){ bytes, wcwidth(c) < 0 ? 1 : (size_t)wcwidth(c) };
}

static struct span measure(const char *text, size_t max_columns)
{
    struct span span = { 0 };
    while (text[span.bytes]) {
        const struct span next = first_character(text + span.bytes);
        if (span.columns + next.columns > max_columns)
            break;
        span.bytes += next.bytes;
        span.columns += next.columns;
    }
    return span;
}

static const char *colour_of(const char *cell)
{
    for (size_t i = 0; i < ARRAY_SIZE(colours); i++)
        if (str_has_word(colours[i].words, cell))
            return colours[i].colour;
    return NULL;
}

static bool wants_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && !str_eq(getenv("TERM"), "dumb");
}

static size_t *column_widths(const struct table *t)
{
    size_t *widths = xcalloc(t->n_columns, sizeof *widths);
    for (size_t i = 0; i < t->n_cells; i++) {
        const size_t columns = measure(t->cells[i], SIZE_MAX).columns;
        widths[i % t->n_columns] = MAX(widths[i % t->n_columns], columns);
    }

    size_t used = 0, *last = &widths[t->n_columns - 1];
    for (const size_t *width = widths; width < last; width++)
        used += *width + GAP;
    /* With no room for a useful part, wrapping loses less than cutting. */
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col >= used + MIN_LAST_WIDTH)
        *last = MIN(*last, window.ws_col - used);
    return widths;
}

static void add_cell(struct buf *line, const char *cell, size_t width, const char *colour)
{
    struct span span = measure(cell, width);
    const char *tail = cell[span.bytes] ? ELLIPSIS : "";
    if (*tail)
        span = measure(cell, width - strlen(tail));
    if (colour)
        buf_addf(line, "\033[%sm", colour);
    buf_add(line, cell, span.bytes);
    buf_adds(line, tail);
    if (colour)
        buf_adds(line, "\033[m");
    for (size_t used = span.columns + strlen(tail); used < width + GAP; used += strlen(BLANKS))
        buf_add(line, BLANKS, MIN(width + GAP - used, strlen(BLANKS)));
}

static void print_row(const struct table *t, const struct layout *layout, size_t first)
{
    AUTO_BUF line = { 0 };
    for (size_t i = 0; i < t->n_columns && first + i < t->n_cells; i++) {
        const char *cell = t->cells[first + i];
        const char *colour = !layout->colour ? NULL : first == 0 ? BOLD : colour_of(cell);
        add_cell(&line, cell, layout->widths[i], colour);
    }
    size_t length = line.length;
    while (length > 0 && line.data[length - 1] == ' ')
        length--;
    buf_truncate(&line, length);
    puts(buf_text(&line));
}

void table_print(const struct table *t)
{
    if (t->n_columns == 0)
        return;
    /* Cells are UTF-8 whatever the user's locale. Without this one, each byte counts a column. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);

    AUTO_FREE size_t *widths = column_widths(t);
    const struct layout layout = { .widths = widths, .colour = wants_colour() };
    log_progress_end();
    for (size_t first = 0; first < t->n_cells; first += t->n_columns)
        print_row(t, &layout, first);

    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
