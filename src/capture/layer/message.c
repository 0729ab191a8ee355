#include "capture/layer/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un address = { .sun_family = AF_UNIX };

/* Once, as the application may change its environment later, from any thread. */
__attribute__((constructor)) static void read_address(void)
{
    const char *path = getenv(CAPTURE_SOCKET_VARIABLE);
    if (path && strlen(path) < sizeof address.sun_path)
        memcpy(address.sun_path, path, strlen(path));
}

static void hang_up(struct message *m)
{
    if (m->fd >= 0)
        close(m->fd);
    m->fd = -1;
}

struct message message_begin(enum capture_message type)
{
    struct message m = { *address.sun_path ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1 };
    if (m.fd >= 0 &&
        TEMP_FAILURE_RETRY(connect(m.fd, (const struct sockaddr *)&address, sizeof address)) < 0)
        hang_up(&m);
    message_put_u32(&m, type);
    return m;
}

void message_put(struct message *m, const void *bytes, size_t size)
{
    for (size_t done = 0; m->fd >= 0 && done < size;) {
        const ssize_t n =
            TEMP_FAILURE_RETRY(send(m->fd, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
        if (n < 0)
            hang_up(m);
        else
            done += (size_t)n;
    }
}

void message_put_u32(struct message *m, uint32_t value)
{
    message_put(m, &value, sizeof value);
}

void message_put_bytes(struct message *m, const void *bytes, size_t size)
{
    const uint64_t length = size;
    message_put(m, &length, sizeof length);
    message_put(m, bytes, size);
    message_put(m, "", 1);
}

void message_put_text(struct message *m, const char *text)
{
    message_put_bytes(m, text, text ? strlen(text) : 0);
}

uint32_t message_end(struct message *m)
{
    uint32_t answer = 0;
    if (m->fd < 0 || shutdown(m->fd, SHUT_WR) < 0 ||
        TEMP_FAILURE_RETRY(recv(m->fd, &answer, sizeof answer, MSG_WAITALL)) != sizeof answer)
        answer = 0;
    hang_up(m);
    return answer;
}
