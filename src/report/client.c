/* Paces requests, follows safe redirects, and decides what a reply means for the message. */
#include "report/client.h"

#include <curl/curl.h>
#include <openssl/crypto.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/stop.h"
#include "report/exchange.h"
#include "report/url.h"

#define HIDDEN "[secret]"

enum {
    DEFAULT_TIMEOUT_S = 20,
    MAX_REDIRECTS = 3,
    MAX_WAIT_S = 24 * 3600,
    EXCERPT_LENGTH = 200,
    /* Shorter pieces of a URL are words such as "hook" or "services". */
    SECRET_PIECE_LENGTH = 9,
};

int client_begin(struct client *c, struct error *error)
{
    if (!c->recorded)
        return tracker_read_secret(c->config, &c->secret, error);
    if (c->config->secret_file || c->config->credential)
        c->secret = xstrdup(HIDDEN);
    return 0;
}

void client_end(struct client *c)
{
    if (c->secret)
        OPENSSL_cleanse(c->secret, strlen(c->secret));
    free(MOVE(c->secret));
    for (size_t i = 0; i < c->headers.count; i++)
        OPENSSL_cleanse(c->headers.items[i], strlen(c->headers.items[i]));
    strings_free(&c->headers);
    free(MOVE(c->next_page));
}

int client_sleep(uint64_t ms, struct error *error)
{
    const uint64_t end = clock_ms() + ms;
    for (uint64_t now = clock_ms(); now < end && !stop_requested(); now = clock_ms())
        usleep((useconds_t)MIN(end - now, 100) * 1000);
    return stop_requested() ? FAIL(error, ECANCELED, "stopped") : 0;
}

static void blot(char *text, const char *secret)
{
    for (char *at = text; *secret && (at = strstr(at, secret)); at += strlen(secret))
        memset(at, '*', strlen(secret));
}

/* What the server said, in short. It may have quoted the request, so the secrets are taken out. */
static char *excerpt(const struct client *c, const char *url, const struct reply *reply)
{
    json_auto_t *document = json_loads(buf_text(&reply->body), 0, NULL);
    const char *message = json_get_text(document, "message");
    AUTO_FREE char *text = str_printable(message ? message : buf_text(&reply->body));
    if (c->secret)
        blot(text, c->secret);
    AUTO_STRINGS pieces = { 0 };
    strings_split(&pieces, c->config->type->forge ? NULL : url, "/?&=:@");
    for (size_t i = 0; i < pieces.count; i++)
        if (strlen(pieces.items[i]) >= SECRET_PIECE_LENGTH)
            blot(text, pieces.items[i]);

    AUTO_STRINGS words = { 0 };
    strings_split(&words, text, " \t\n");
    AUTO_FREE char *line = strings_join(&words, " ");
    return str_utf8(line, MIN(strlen(line), EXCERPT_LENGTH));
}

/* Retry-After is seconds or a date. GitHub may give the end of its rate limit instead. */
static bool asked_to_wait(const struct reply *reply, uint32_t *ret_seconds)
{
    const char *after = reply_header(reply, "retry-after");
    const char *reset = reply_header(reply, "x-ratelimit-reset");
    const bool exhausted = str_eq(reply_header(reply, "x-ratelimit-remaining"), "0");
    const int64_t now = time(NULL);
    uint64_t number;
    int64_t until = -1;
    if (after && str_to_u64(after, UINT32_MAX, &number) == 0)
        until = now + (int64_t)number;
    else if (after)
        until = curl_getdate(after, NULL);
    else if (exhausted && reset && str_to_u64(reset, INT64_MAX, &number) == 0)
        until = (int64_t)number;
    if (until < 0)
        return false;
    *ret_seconds = (uint32_t)MIN(MAX(until - now, 0), MAX_WAIT_S);
    return true;
}

static const char *remedy(long status)
{
    if (status < 400)
        return " (a redirect, which is not followed: set url to the new address)";
    if (status == 401 || status == 403)
        return " (check the secret and its rights)";
    return status == 404 ? " (check url and project, and that the secret gives access)" : "";
}

static int judge_reply(struct client *c, const char *url, const struct reply *reply,
                       struct error *error)
{
    const long status = reply->status;
    if (status >= 200 && status < 300)
        return 0;
    AUTO_FREE char *said = excerpt(c, url, reply);
    const bool asked = asked_to_wait(reply, &c->wait_s);
    if (status == 429 || (status == 403 && (asked || strcasestr(said, "rate limit")))) {
        if (!asked)
            c->wait_s = c->config->type->limit_wait_s;
        return FAIL(error, EBUSY, "HTTP %ld: %s", status, said);
    }
    if (status >= 500 || status == 408 || status == 409 || status == 425)
        return FAIL(error, EAGAIN, "HTTP %ld: %s", status, said);
    /* Standard Webhooks: the receiver wants no more. */
    if (status == 410 && !c->config->type->forge)
        c->wait_s = MAX_WAIT_S;
    const bool retried = c->config->type->retries_refusals && status != 410;
    return FAIL(error, retried ? EAGAIN : EPERM, "HTTP %ld: %s%s", status, said, remedy(status));
}

/* The token must never go to another host. */
static bool same_server(const char *url, const char *other)
{
    AUTO_FREE char *from = url_origin(url);
    AUTO_FREE char *to = url_origin(other);
    return to && str_eq(from, to);
}

/* Link: <URL>; rel="prev", <URL>; rel="next" */
static char *next_page_of(const char *url, const struct reply *reply)
{
    const char *link = reply_header(reply, "link");
    const char *relation = link ? strstr(link, "rel=\"next\"") : NULL;
    const char *start = relation ? memrchr(link, '<', (size_t)(relation - link)) : NULL;
    AUTO_FREE char *next = start ? xmemdup(start + 1, strcspn(start + 1, ">")) : NULL;
    return next && same_server(url, next) ? MOVE(next) : NULL;
}

/* A project that was renamed redirects. */
static bool may_follow(const struct client *c, const char *url, const struct reply *reply)
{
    return c->config->type->forge && reply->location && reply->status != 303 &&
           same_server(url, reply->location);
}

static int fetch(const struct client *c, struct request request, struct reply *reply,
                 struct error *error)
{
    AUTO_FREE char *moved = NULL;
    for (uint32_t hops = 0;; hops++) {
        const int r = exchange(&request, reply, error);
        if (r < 0 || hops == MAX_REDIRECTS || !may_follow(c, request.url, reply))
            return r;
        free(moved);
        request.url = moved = MOVE(reply->location);
        reply_clear(reply);
    }
}

static void record(const struct client *c, const struct request *request, json_t **ret)
{
    if (ret)
        *ret = request->body ? json_object() : json_array();
    if (!request->body)
        return;
    AUTO_FREE char *origin = url_origin(request->url);
    AUTO_FREE char *path = url_path(request->url);
    const char *shown = c->config->type->url_is_secret ? "/" HIDDEN : path;
    AUTO_FREE char *url = origin ? xasprintf("%s%s", origin, shown) : xstrdup(request->url);
    json_array_append_new(c->recorded,
                          json_pack("{ss so so so}", "method", request->method, "url",
                                    json_text(url), "headers", json_texts(request->headers), "body",
                                    json_loads(request->body, 0, NULL)));
}

static int pace(struct client *c, struct error *error)
{
    const uint64_t next = c->last_write_ms + c->config->type->write_gap_ms, now = clock_ms();
    return c->last_write_ms && now < next ? client_sleep(next - now, error) : 0;
}

int client_request(struct client *c, const char *method, const char *url, const char *body,
                   json_t **ret, struct error *error)
{
    const struct request request = {
        .method = method,
        .url = url,
        .headers = &c->headers,
        .body = body,
        .ca_file = c->config->ca_file,
        .timeout_s = c->config->timeout_s ? c->config->timeout_s : DEFAULT_TIMEOUT_S,
    };
    if (c->recorded) {
        record(c, &request, ret);
        return 0;
    }
    AUTO_REPLY reply = { 0 };
    int r = body ? pace(c, error) : 0;
    if (r == 0)
        r = fetch(c, request, &reply, error);
    if (body)
        c->last_write_ms = clock_ms();
    if (r == 0)
        r = judge_reply(c, url, &reply, error);
    free(c->next_page);
    c->next_page = next_page_of(url, &reply);
    if (r < 0 || !ret)
        return r;
    json_t *document = json_loadb(buf_text(&reply.body), reply.body.length, JSON_ALLOW_NUL, NULL);
    if (!document)
        return FAIL(error, EPROTO, "the reply is not JSON: check url and type");
    *ret = document;
    return 0;
}

int client_send(struct client *c, const char *method, const char *url, json_t *body, json_t **ret,
                struct error *error)
{
    AUTO_FREE char *text = json_dumps(body, JSON_COMPACT);
    json_decref(body);
    if (!text)
        return FAIL(error, EINVAL, "cannot write the request as JSON");
    return client_request(c, method, url, text, ret, error);
}
