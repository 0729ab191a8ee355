/* Text that needs no escape is copied; jansson writes every other value. */
#include "base/json_list.h"

static void add_break(struct buf *out, size_t flags, int depth)
{
    const int indent = (int)(flags & JSON_MAX_INDENT);
    if (indent)
        buf_addf(out, "\n%*s", depth * indent, "");
}

static void add_key(struct buf *out, size_t flags, int depth, const char *key)
{
    add_break(out, flags, depth);
    buf_addf(out, "\"%s\":%s", key, flags & JSON_COMPACT ? "" : " ");
}

/* What comes before each value of a row, and after the last, is the same in every row. */
static void make_frame(struct json_list *list, json_t *row)
{
    AUTO_BUF piece = { 0 };
    add_break(&piece, list->flags, 2);
    for (void *field = json_object_iter(row); field; field = json_object_iter_next(row, field)) {
        buf_addc(&piece, list->frame.count ? ',' : '{');
        add_key(&piece, list->flags, 3, json_object_iter_key(field));
        strings_take(&list->frame, buf_take(&piece));
    }
    add_break(&piece, list->flags, 2);
    buf_addc(&piece, '}');
    strings_take(&list->frame, buf_take(&piece));
}

static bool is_plain(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] < ' ' || text[i] > '~' || text[i] == '"' || text[i] == '\\')
            return false;
    return true;
}

static void add_value(struct json_list *list, const json_t *value)
{
    const char *text = json_string_value(value);
    if (text && is_plain(text, json_string_length(value))) {
        buf_addc(&list->text, '"');
        buf_adds(&list->text, text);
        buf_addc(&list->text, '"');
    } else if (json_is_null(value)) {
        buf_adds(&list->text, "null");
    } else {
        json_write(&list->text, value, list->flags | JSON_ENCODE_ANY);
    }
}

struct json_list json_list_begin(const char *key, size_t flags)
{
    struct json_list list = { .flags = flags };
    buf_addc(&list.text, '{');
    add_key(&list.text, flags, 1, key);
    buf_addc(&list.text, '[');
    return list;
}

void json_list_add(void *context, json_t *row)
{
    struct json_list *list = context;
    if (list->frame.count)
        buf_addc(&list->text, ',');
    else
        make_frame(list, row);
    char *const *piece = list->frame.items;
    for (void *field = json_object_iter(row); field; field = json_object_iter_next(row, field)) {
        buf_adds(&list->text, *piece++);
        add_value(list, json_object_iter_value(field));
    }
    buf_adds(&list->text, *piece);
}

char *json_list_end(struct json_list *list)
{
    if (list->frame.count)
        add_break(&list->text, list->flags, 1);
    buf_addc(&list->text, ']');
    add_break(&list->text, list->flags, 0);
    buf_adds(&list->text, "}\n");
    return buf_take(&list->text);
}

void json_list_clear(struct json_list *list)
{
    strings_free(&list->frame);
    buf_free(&list->text);
}
