#include "base/json.h"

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
