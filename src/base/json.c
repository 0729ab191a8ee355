#include "base/json.h"

#include <time.h>

json_t *json_text(const char *s)
{
    if (!s)
        return json_null();
    AUTO_FREE char *clean = str_utf8(s, strlen(s));
    return json_string(clean);
}

json_t *json_texts(const struct strings *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_text(list->items[i]));
    return array;
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_int_t json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

json_t *json_time(int64_t seconds)
{
    struct tm parts;
    char text[32];
    if (!gmtime_r(&(time_t){ seconds }, &parts) ||
        !strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        return json_null();
    return json_string_nocheck(text);
}

static int add_piece(const char *piece, size_t length, void *out)
{
    buf_add(out, piece, length);
    return 0;
}

bool json_write(struct buf *out, const json_t *value, size_t flags)
{
    return json_dump_callback(value, add_piece, out, flags) == 0;
}

void json_append_row(void *context, json_t *row)
{
    json_array_append_new(context, json_copy(row));
}

void json_write_row(void *context, json_t *row)
{
    struct buf *rows = context;
    buf_adds(rows, rows->length > 0 ? ",\n" : "\n");
    json_write(rows, row, JSON_COMPACT | JSON_ENSURE_ASCII);
}

char *json_list_text(const char *key, const struct buf *rows)
{
    return xasprintf("{\"%s\":[%s]}\n", key, buf_text(rows));
}
