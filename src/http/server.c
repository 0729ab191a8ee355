/*
 * One thread polls every connection and never waits for any. The gate changes only while that
 * thread is stopped, so nothing here needs a lock.
 */
#include "http/server.h"

#include <malloc.h>

#include "base/log.h"
#include "http/api.h"
#include "http/clients.h"
#include "http/pages.h"
#include "http/screen.h"

enum { IDLE_TIMEOUT_S = 20, HEADERS_MAX = 32 << 10 };

struct server {
    char *state_dir;
    struct pages pages;
    struct gate *gate;
    struct MHD_Daemon *daemon; /* NULL while it listens nowhere */
    char *url;
    struct clients clients;
};

static const char *const fixed_headers[][2] = {
    { "Content-Security-Policy",
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
      " base-uri 'none'; form-action 'self'; frame-ancestors 'none';"
      " require-trusted-types-for 'script'; trusted-types 'none'" },
    { "X-Content-Type-Options", "nosniff" },
    { "Cross-Origin-Resource-Policy", "same-origin" },
    { "Referrer-Policy", "no-referrer" },
    { "Cache-Control", "no-store" },
};

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

/* A NULL value adds nothing. */
static bool add_header(struct MHD_Response *response, const char *name, const char *value)
{
    return !value || MHD_add_response_header(response, name, value) == MHD_YES;
}

static bool add_headers(struct MHD_Response *response, const struct reply *reply)
{
    for (size_t i = 0; i < ARRAY_SIZE(fixed_headers); i++)
        if (!add_header(response, fixed_headers[i][0], fixed_headers[i][1]))
            return false;
    AUTO_FREE char *disposition =
        reply->download ? xasprintf("attachment; filename=\"%s\"", reply->download) : NULL;
    return add_header(response, "Content-Type", reply->type) &&
           add_header(response, "Content-Disposition", disposition) &&
           add_header(response, "Allow", reply->status == 405 ? "GET, HEAD" : NULL) &&
           add_header(response, "WWW-Authenticate",
                      reply->status == 401 ? "Basic realm=\"clbugd\"" : NULL);
}

/* Takes the reply's body. */
static enum MHD_Result send_reply(struct server *server, struct MHD_Connection *connection,
                                  const struct reply *reply)
{
    const size_t length = strlen(reply->body);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(length, reply->body, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        free(reply->body);
        return MHD_NO;
    }
    clients_set_unsent(&server->clients, socket_of(connection), length);
    const enum MHD_Result result =
        add_headers(response, reply)
            ? MHD_queue_response(connection, reply->status ? reply->status : MHD_HTTP_OK, response)
            : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    struct request *request = context;
    if (*name) {
        strings_add(&request->names, name);
        strings_add(&request->values, value ? value : "");
    }
    return MHD_YES;
}

static enum MHD_Result answer(struct server *server, struct MHD_Connection *connection,
                              const char *path)
{
    AUTO(request_clear) struct request request = { .path = path };
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, &request);
    struct reply reply = { 0 };
    if (!api_answer(server->state_dir, &request, &reply))
        pages_answer(&server->pages, path, &reply);
    return send_reply(server, connection, &reply);
}

/* Its result is the request's first state: a refusal, or NULL. */
static void *on_target(void *context, const char *target, struct MHD_Connection *connection)
{
    (void)context;
    (void)connection;
    return (void *)screen_target(target ? target : "");
}

/*
 * Called after the headers, and again at the end of the request. A reply to the first call closes
 * the connection and leaves any body unread. One that is let in has the server as its state.
 */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *body, size_t *body_size, void **state)
{
    (void)version;
    (void)body;
    struct server *server = context;
    if (*state == server)
        return *body_size ? MHD_NO : answer(server, connection, path);

    const struct refusal *refusal =
        *state ? *state : screen_headers(server->gate, connection, method);
    if (!refusal) {
        *state = server;
        return MHD_YES;
    }
    struct reply reply = { 0 };
    reply_error(&reply, refusal->status, refusal->message);
    return send_reply(server, connection, &reply);
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode code)
{
    (void)state;
    struct server *server = context;
    if (code == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        clients_set_unsent(&server->clients, socket_of(connection), 0);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode code)
{
    (void)state;
    struct server *server = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        clients_add(&server->clients, socket_of(connection));
        return;
    }
    clients_remove(&server->clients, socket_of(connection));
    /* A long list takes tens of megabytes to build, which an idle daemon should not keep. */
    malloc_trim(0);
}

static void stop(struct server *server)
{
    if (server->daemon)
        MHD_stop_daemon(MOVE(server->daemon));
    free(MOVE(server->url));
}

static int start(struct server *server, struct error *error)
{
    if (!server->gate)
        return 0;
    const int fd = address_listen(&server->gate->address, error);
    if (fd < 0)
        return fd;
    /* The library closes the socket. Its limit leaves room for the clients just cut off. */
    const struct MHD_OptionItem options[] = {
        { MHD_OPTION_LISTEN_SOCKET, fd, NULL },
        { MHD_OPTION_CONNECTION_LIMIT, 2 * CLIENTS_MAX, NULL },
        { MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S, NULL },
        { MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADERS_MAX, NULL },
        { MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_target, server },
        { MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_end, server },
        { MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server },
        { MHD_OPTION_END, 0, NULL },
    };
    server->daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request,
                         server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!server->daemon)
        return FAIL(error, errno, "cannot start the dashboard: %s", strerror(errno));
    AUTO_FREE char *address = address_text(&server->gate->address);
    server->url = xasprintf("http://%s/", address);
    log_info("the dashboard is at %s", server->url);
    return 0;
}

struct server *server_new(const char *state_dir)
{
    struct server *server = xcalloc(1, sizeof *server);
    server->state_dir = xstrdup(state_dir);
    return server;
}

void server_free(struct server *server)
{
    if (!server)
        return;
    stop(server);
    gate_free(server->gate);
    pages_clear(&server->pages);
    free(server->state_dir);
    free(server);
}

/* Takes `gate`. The old socket must close first, as the new one may want its port. */
static int change_gate(struct server *server, struct gate *gate, struct error *error)
{
    AUTO(gate_freep) struct gate *old = server->gate;
    if (old && gate && str_eq(old->listen, gate->listen))
        gate->address = old->address; /* keeps a port that the system chose */
    stop(server);
    server->gate = gate;
    const int r = start(server, error);
    if (r >= 0)
        return 0;

    gate_free(server->gate);
    server->gate = MOVE(old);
    struct error second;
    if (start(server, &second) < 0)
        log_error("%s", second.message);
    return r;
}

int server_configure(struct server *server, const struct http_config *config, struct error *error)
{
    AUTO(gate_freep) struct gate *gate = NULL;
    int r = config->listen ? gate_open(config, &gate, error) : 0;
    if (r >= 0 && gate && !server->pages.names.count)
        r = pages_load(&server->pages, error);
    if (r < 0 || (gate && server->daemon && gate_equal(gate, server->gate)))
        return r;
    return change_gate(server, MOVE(gate), error);
}

const char *server_url(const struct server *server)
{
    return server->url;
}
