/*
 * Each request has a connection of its own. When a reused one dies, libcurl sends the request again
 * unasked, and that would file an issue twice.
 */
#include "report/exchange.h"

#include <curl/curl.h>
#include <pthread.h>
#include <strings.h>

#include "base/stop.h"
#include "config.h"
#include "report/url.h"

/* A page of 100 issues, each of the greatest length that is usual, fits several times. */
enum { BODY_LIMIT = 32 << 20, HEADER_LIMIT = 200 };

void reply_clear(struct reply *r)
{
    buf_free(&r->body);
    strings_free(&r->headers);
    free(r->location);
    *r = (struct reply){ 0 };
}

const char *reply_header(const struct reply *r, const char *name)
{
    const size_t length = strlen(name);
    for (size_t i = 0; i < r->headers.count; i++) {
        const char *line = r->headers.items[i];
        if (strncasecmp(line, name, length) == 0 && line[length] == ':')
            return line + length + 1 + strspn(line + length + 1, " \t");
    }
    return NULL;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    struct reply *r = context;
    if (r->body.length < BODY_LIMIT)
        buf_add(&r->body, bytes, size * count);
    return size * count;
}

static size_t on_header(char *bytes, size_t size, size_t count, void *context)
{
    struct reply *r = context;
    AUTO_FREE char *line = xmemdup(bytes, size * count);
    if (r->headers.count < HEADER_LIMIT)
        strings_add(&r->headers, str_trim(line));
    return size * count;
}

static void start_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

static struct curl_slist *header_list(const struct request *request)
{
    /* An empty Expect spares a large body the wait for "100 Continue". */
    struct curl_slist *list = curl_slist_append(NULL, "Expect:");
    if (request->body)
        list = curl_slist_append(list, "Content-Type: application/json");
    for (size_t i = 0; i < request->headers->count; i++)
        list = curl_slist_append(list, request->headers->items[i]);
    return list;
}

static void set_options(CURL *curl, const struct request *request, struct reply *reply)
{
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)request->timeout_s);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, reply);
    if (request->body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    if (request->ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, request->ca_file);
    if (url_is_loopback(request->url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    /* A stop must not wait for a name lookup. */
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
#endif
}

/* curl_easy_perform, but looking for a stop request ten times a second. */
static CURLcode perform(CURL *curl)
{
    CURLM *multi = curl_multi_init();
    CURLMcode status = curl_multi_add_handle(multi, curl);
    for (int running = 1; status == CURLM_OK && running && !stop_requested();) {
        status = curl_multi_perform(multi, &running);
        if (status == CURLM_OK && running)
            status = curl_multi_poll(multi, NULL, 0, 100, NULL);
    }
    int left;
    const CURLMsg *done = curl_multi_info_read(multi, &left);
    const CURLcode unfinished = status == CURLM_OK ? CURLE_ABORTED_BY_CALLBACK : CURLE_FAILED_INIT;
    const CURLcode result = done ? done->data.result : unfinished;
    curl_multi_remove_handle(multi, curl);
    curl_multi_cleanup(multi);
    return result;
}

static int explain(CURLcode result, const char *cause, struct error *error)
{
    if (!*cause)
        cause = curl_easy_strerror(result);
    switch (result) {
    case CURLE_OK:
        return 0;
    case CURLE_ABORTED_BY_CALLBACK:
        return FAIL(error, ECANCELED, "stopped");
    case CURLE_OPERATION_TIMEDOUT:
        return FAIL(error, ETIMEDOUT, "%s", cause);
    case CURLE_PEER_FAILED_VERIFICATION:
        return FAIL(error, EIO, "%s; for a private authority, set ca_file", cause);
    default:
        return FAIL(error, EIO, "%s", cause);
    }
}

int exchange(const struct request *request, struct reply *reply, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_curl);
    CURL *curl = curl_easy_init();
    if (!curl)
        return FAIL(error, EIO, "cannot start libcurl");

    char cause[CURL_ERROR_SIZE] = "";
    struct curl_slist *headers = header_list(request);
    set_options(curl, request, reply);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    const CURLcode result = perform(curl);

    char *location = NULL;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply->status);
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    reply->location = xstrdup(location);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return explain(result, cause, error);
}
