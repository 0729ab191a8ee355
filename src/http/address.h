/* The address that the dashboard listens on. No name but localhost is looked up. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

#include "base/error.h"

union address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* Reads 127.0.0.1:8735, [::1]:8735 or localhost:8735. A port alone is on 127.0.0.1. */
int address_parse(const char *text, union address *ret, struct error *error);
/* The same without the port. Returns whether `host` is an address. */
bool address_parse_host(const char *host, union address *ret);
/* Of HOST or HOST:PORT, the length of HOST. */
size_t address_host_length(const char *text);
bool address_is_loopback(const union address *address);
/* As address_parse reads it. The caller frees it. */
char *address_text(const union address *address);
/* Returns a listening socket. A port of 0 becomes the one that the system chose. */
int address_listen(union address *address, struct error *error);
