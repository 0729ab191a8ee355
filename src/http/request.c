#include "http/request.h"

#include <inttypes.h>

void request_clear(struct request *request)
{
    strings_free(&request->names);
    strings_free(&request->values);
}

bool request_path_matches(const char *path, const char *pattern, int64_t *ret_id)
{
    const size_t before = strcspn(pattern, "#");
    if (!pattern[before] || strncmp(path, pattern, before) != 0)
        return !pattern[before] && str_eq(path, pattern);
    const size_t length = strspn(path + before, "0123456789");
    AUTO_FREE char *digits = xmemdup(path + before, length);
    uint64_t id = 0;
    if (!str_eq(path + before + length, pattern + before + 1) ||
        str_to_u64(digits, INT64_MAX, &id) < 0)
        return false;
    *ret_id = (int64_t)id;
    return true;
}

int request_check_names(const struct request *request, const char *accepted, struct error *error)
{
    AUTO_STRINGS known = { 0 };
    strings_split(&known, accepted, " ");
    for (size_t i = 0; i < request->names.count; i++)
        if (!strings_has(&known, request->names.items[i]))
            return FAIL(error, EINVAL, "unknown parameter '%s'; this takes %s",
                        request->names.items[i], known.count ? accepted : "none");
    return 0;
}

const char *request_value(const struct request *request, const char *name)
{
    for (size_t i = request->names.count; i-- > 0;)
        if (str_eq(request->names.items[i], name))
            return *request->values.items[i] ? request->values.items[i] : NULL;
    return NULL;
}

int request_number(const struct request *request, const char *name, uint64_t min, uint64_t max,
                   uint64_t *value, struct error *error)
{
    const char *text = request_value(request, name);
    uint64_t number = 0;
    if (!text)
        return 0;
    if (str_to_u64(text, max, &number) < 0 || number < min)
        return FAIL(error, EINVAL, "%s must be a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                    name, min, max, text);
    *value = number;
    return 0;
}

int request_filter(const struct request *request, struct given_filter *out, struct error *error)
{
    uint64_t limit = 0, offset = 0;
    int r = request_number(request, "limit", 0, UINT32_MAX, &limit, error);
    if (r >= 0)
        r = request_number(request, "offset", 0, UINT32_MAX, &offset, error);
    out->filter.limit = (uint32_t)limit;
    out->filter.offset = (uint32_t)offset;
    for (size_t i = 0; r >= 0 && i < request->names.count; i++)
        if (*request->values.items[i])
            r = filter_read(out, request->names.items[i], request->values.items[i], error);
    return r;
}

void reply_text(struct reply *reply, const char *type, char *text)
{
    free(reply->body);
    reply->type = type;
    reply->body = text;
}

void reply_json(struct reply *reply, json_t *document)
{
    struct buf text = { 0 };
    if (!json_write(&text, document, JSON_COMPACT))
        reply->status = 500;
    json_decref(document);
    buf_addc(&text, '\n');
    reply_text(reply, "application/json", buf_take(&text));
}

void reply_error(struct reply *reply, uint32_t status, const char *message)
{
    reply->status = status;
    reply_json(reply, json_pack("{so}", "error", json_text(message)));
}
