/* The parts of a tracker's URL. The caller frees every result. */
#pragma once

#include <stdbool.h>

/* "https://host:port", without user or password. NULL unless the URL is valid HTTP or HTTPS. */
char *url_origin(const char *url);
/* What follows the origin, without a trailing slash or a query. */
char *url_path(const char *url);
bool url_is_loopback(const char *url);
/* As one segment of a path. */
char *url_escape(const char *text);
