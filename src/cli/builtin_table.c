#include "cli/builtin_table.h"

#include "cli/cli.h"
#include "cli/table.h"

static void add_distance(struct table *table, const json_t *row, const char *key)
{
    const json_t *distance = json_object_get(row, key);
    if (json_is_number(distance))
        table_add(table, json_number_value(distance) < 1e7 ? "%.0f" : "%.1e",
                  json_number_value(distance));
    else
        table_add_text(table, json_get_text(row, "operands") ? "NaN" : "-");
}

static void add_row(struct table *table, const json_t *row)
{
    const json_int_t wrong = json_get_integer(row, "wrong");
    const json_int_t untested = json_get_integer(row, "untested");
    const char *operands = json_get_text(row, "operands");
    table_add_text(table, json_get_text(row, "driver"));
    table_add_text(table, json_get_text(row, "builtin"));
    table_add_text(table, json_get_text(row, "type"));
    add_distance(table, row, "error");
    add_distance(table, row, "allowed");
    table_add(table, "%lld", json_get_integer(row, "values"));
    table_add(table, "%lld", wrong);
    table_add(table, "%lld", untested);
    table_add_text(table,
                   operands && (wrong > 0 || json_get_integer(row, "error") > 0) ? operands : "");
}

void builtin_table_print(const json_t *rows)
{
    AUTO_TABLE table = { 0 };
    table_start(&table, "DRIVER BUILTIN TYPE ERROR ALLOWED VALUES WRONG UNTESTED WORST-AT");
    size_t i, exact = 0, unbounded = 0;
    const json_t *row;
    json_array_foreach (rows, i, row) {
        const json_t *allowed = json_object_get(row, "allowed");
        if (json_get_integer(row, "wrong") + json_get_integer(row, "untested") > 0 ||
            json_number_value(allowed) > 0)
            add_row(&table, row);
        else if (json_get_integer(row, "free") * 2 > json_get_integer(row, "values"))
            unbounded++;
        else
            exact++;
    }
    if (exact + unbounded < json_array_size(rows))
        table_print(&table);
    cli_print(
        "errors are in ULP, or units of an integer; not shown are %zu that were exact as they "
        "must be, and %zu with no bound\n",
        exact, unbounded);
}
