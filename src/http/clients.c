#include "http/clients.h"

#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>

enum { UNSENT_MAX = 16 << 20 };

/* False if the client has been cut off already. */
static bool take_out(struct clients *clients, int fd)
{
    for (size_t i = 0; i < clients->count; i++) {
        if (clients->items[i].fd == fd) {
            clients->count--;
            memmove(&clients->items[i], &clients->items[i + 1],
                    (clients->count - i) * sizeof *clients->items);
            return true;
        }
    }
    return false;
}

/* The server then sees the connection end, and closes it. */
static void cut_off(struct clients *clients, int fd)
{
    shutdown(fd, SHUT_RDWR);
    take_out(clients, fd);
}

void clients_add(struct clients *clients, int fd)
{
    if (clients->count == CLIENTS_MAX)
        cut_off(clients, clients->items[0].fd);
    clients->items[clients->count++] = (struct client){ .fd = fd };
}

void clients_set_unsent(struct clients *clients, int fd, size_t bytes)
{
    if (!take_out(clients, fd))
        return;
    size_t total = bytes;
    for (size_t i = clients->count; i-- > 0;) {
        total += clients->items[i].unsent;
        if (total > UNSENT_MAX && clients->items[i].unsent)
            cut_off(clients, clients->items[i].fd);
    }
    clients->items[clients->count++] = (struct client){ fd, bytes };
}

void clients_remove(struct clients *clients, int fd)
{
    take_out(clients, fd);
}
