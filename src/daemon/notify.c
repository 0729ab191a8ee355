#include "daemon/notify.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"

static uint64_t number_from(const char *variable)
{
    const char *text = getenv(variable);
    uint64_t number = 0;
    return text && str_to_u64(text, UINT64_MAX, &number) >= 0 ? number : 0;
}

struct notifier notifier_from_environment(void)
{
    struct notifier n = { .socket = xstrdup(getenv("NOTIFY_SOCKET")) };
    const uint64_t watched = number_from("WATCHDOG_PID");
    if (!watched || watched == (uint64_t)getpid())
        n.watchdog_ms = number_from("WATCHDOG_USEC") / 1000;
    unsetenv("NOTIFY_SOCKET");
    unsetenv("WATCHDOG_PID");
    unsetenv("WATCHDOG_USEC");
    return n;
}

void notifier_clear(struct notifier *n)
{
    free(n->socket);
}

static int send_datagram(const char *path, const struct buf *message)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    const size_t length = strlen(path);
    if (length >= sizeof address.sun_path)
        return -ENAMETOOLONG;
    memcpy(address.sun_path, path, length);
    if (path[0] == '@')
        address.sun_path[0] = '\0'; /* the abstract namespace */

    AUTO(fd_close) int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || sendto(fd, message->data, message->length, MSG_DONTWAIT | MSG_NOSIGNAL,
                         (const struct sockaddr *)&address,
                         (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length)) < 0)
        return -errno;
    return 0;
}

void notify(const struct notifier *n, const char *format, ...)
{
    if (!n->socket || !*n->socket)
        return;
    AUTO_BUF message = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&message, format, args);
    va_end(args);
    const int r = send_datagram(n->socket, &message);
    if (r < 0)
        log_warning("cannot notify %s: %s", n->socket, strerror(-r));
}
