/* libcurl's own parser does the work, so that we and it agree on where a request goes. */
#include "report/url.h"

#include <curl/curl.h>

#include "base/str.h"

static char *take(char *from_curl)
{
    char *copy = xstrdup(from_curl);
    curl_free(from_curl);
    return copy;
}

/* NULL if the URL is malformed or has no such part. */
static char *url_part(const char *url, CURLUPart which, unsigned flags)
{
    CURLU *parsed = curl_url();
    char *part = NULL;
    if (curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK)
        curl_url_get(parsed, which, &part, flags);
    curl_url_cleanup(parsed);
    return take(part);
}

char *url_origin(const char *url)
{
    AUTO_FREE char *scheme = url_part(url, CURLUPART_SCHEME, 0);
    AUTO_FREE char *host = url_part(url, CURLUPART_HOST, 0);
    AUTO_FREE char *port = url_part(url, CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
    if (!host || !(str_eq(scheme, "http") || str_eq(scheme, "https")))
        return NULL;
    return xasprintf("%s://%s%s%s", scheme, host, port ? ":" : "", port ? port : "");
}

char *url_path(const char *url)
{
    char *path = url_part(url, CURLUPART_PATH, 0);
    if (!path)
        return xstrdup("");
    while (str_ends(path, "/"))
        path[strlen(path) - 1] = '\0';
    return path;
}

bool url_is_loopback(const char *url)
{
    AUTO_FREE char *host = url_part(url, CURLUPART_HOST, 0);
    return str_eq(host, "127.0.0.1") || str_eq(host, "[::1]") || str_eq(host, "localhost");
}

char *url_escape(const char *text)
{
    return take(curl_easy_escape(NULL, text, 0));
}
