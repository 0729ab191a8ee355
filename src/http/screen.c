#include "http/screen.h"

#include <strings.h>

#define BEARER "Bearer "

enum { TARGET_MAX = 2048 };

static const struct refusal long_target = { 414, "the URL is too long" };
static const struct refusal bad_target = { 400, "the URL holds a NUL" };
static const struct refusal no_host = { 400, "the request needs one Host header" };
static const struct refusal unknown_host = {
    403, "the dashboard does not go by this name; use its address, or add a host to [http]"
};
static const struct refusal no_token = {
    401, "give the dashboard's token, as a Bearer token or as the password of any user name"
};
static const struct refusal bad_method = { 405, "the dashboard is read-only: use GET or HEAD" };
static const struct refusal has_body = { 413, "a request may have no body" };

const struct refusal *screen_target(const char *target)
{
    if (strlen(target) > TARGET_MAX)
        return &long_target;
    return strstr(target, "%00") ? &bad_target : NULL;
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result count_host(void *context, enum MHD_ValueKind kind, const char *name,
                                  const char *value)
{
    (void)kind;
    (void)value;
    *(size_t *)context += strcasecmp(name, MHD_HTTP_HEADER_HOST) == 0;
    return MHD_YES;
}

/* Basic is for browsers, which ask for it by themselves, so no page has to hold the token. */
static bool has_token(const struct gate *gate, struct MHD_Connection *connection)
{
    const char *authorization = header(connection, MHD_HTTP_HEADER_AUTHORIZATION);
    if (authorization && strncasecmp(authorization, BEARER, strlen(BEARER)) == 0)
        return gate_takes_token(gate, authorization + strlen(BEARER));
    char *password = NULL;
    MHD_free(MHD_basic_auth_get_username_password(connection, &password));
    const bool taken = gate_takes_token(gate, password);
    MHD_free(password);
    return taken;
}

const struct refusal *screen_headers(const struct gate *gate, struct MHD_Connection *connection,
                                     const char *method)
{
    size_t n_hosts = 0;
    MHD_get_connection_values(connection, MHD_HEADER_KIND, count_host, &n_hosts);
    if (n_hosts != 1)
        return &no_host;
    if (!gate_knows_host(gate, header(connection, MHD_HTTP_HEADER_HOST)))
        return &unknown_host;
    if (!has_token(gate, connection))
        return &no_token;
    if (!str_eq(method, MHD_HTTP_METHOD_GET) && !str_eq(method, MHD_HTTP_METHOD_HEAD))
        return &bad_method;
    const char *length = header(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if ((length && !str_eq(length, "0")) || header(connection, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        return &has_body;
    return NULL;
}
