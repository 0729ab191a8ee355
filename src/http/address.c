#include "http/address.h"

#include <arpa/inet.h>
#include <strings.h>
#include <unistd.h>

#include "base/str.h"

#define LOOPBACK "127.0.0.1"

size_t address_host_length(const char *text)
{
    const char *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
    return bracket ? (size_t)(bracket + 1 - text) : strcspn(text, ":");
}

bool address_parse_host(const char *host, union address *ret)
{
    if (host[0] == '[' && str_ends(host, "]")) {
        AUTO_FREE char *inner = xmemdup(host + 1, strlen(host) - 2);
        *ret = (union address){ .v6.sin6_family = AF_INET6 };
        return inet_pton(AF_INET6, inner, &ret->v6.sin6_addr) == 1;
    }
    *ret = (union address){ .v4.sin_family = AF_INET };
    return inet_pton(AF_INET, strcasecmp(host, "localhost") ? host : LOOPBACK, &ret->v4.sin_addr) ==
           1;
}

int address_parse(const char *text, union address *ret, struct error *error)
{
    const size_t length = strchr(text, ':') ? address_host_length(text) : 0;
    AUTO_FREE char *host = length ? xmemdup(text, length) : xstrdup(LOOPBACK);
    const bool has_colon = text[length] == ':';
    union address address;
    uint64_t port = 0;
    if ((length && !has_colon) || !address_parse_host(host, &address) ||
        str_to_u64(text + length + has_colon, UINT16_MAX, &port) < 0)
        return FAIL(error, EINVAL,
                    "cannot listen on '%s': write an IP address and a port, as in 127.0.0.1:8735 or"
                    " [::1]:8735",
                    text);
    if (address.any.sa_family == AF_INET)
        address.v4.sin_port = htons((uint16_t)port);
    else
        address.v6.sin6_port = htons((uint16_t)port);
    *ret = address;
    return 0;
}

bool address_is_loopback(const union address *address)
{
    if (address->any.sa_family == AF_INET)
        return ntohl(address->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

char *address_text(const union address *address)
{
    char host[INET6_ADDRSTRLEN] = "";
    if (address->any.sa_family == AF_INET) {
        inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host);
        return xasprintf("%s:%u", host, ntohs(address->v4.sin_port));
    }
    inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host);
    return xasprintf("[%s]:%u", host, ntohs(address->v6.sin6_port));
}

int address_listen(union address *address, struct error *error)
{
    const int yes = 1;
    socklen_t size = address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
    const int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(fd, &address->any, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, &address->any, &size) == 0)
        return fd;

    const int code = errno;
    if (fd >= 0)
        close(fd);
    AUTO_FREE char *text = address_text(address);
    return FAIL(error, code, "cannot listen on %s: %s%s", text, strerror(code),
                code == EADDRINUSE || code == EACCES ? "; choose another port" : "");
}
