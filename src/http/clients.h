/*
 * Keeps slow clients from shutting others out. A timeout alone does not: a byte now and then resets
 * it. So when connections or unsent replies pile up, the client that has lingered longest is cut
 * off.
 */
#pragma once

#include <stddef.h>

enum { CLIENTS_MAX = 128 };

struct client {
    int fd;
    size_t unsent; /* the size of the reply that it is being sent */
};

/* Zero is empty. Those that have waited longest come first. */
struct clients {
    struct client items[CLIENTS_MAX];
    size_t count;
};

void clients_add(struct clients *clients, int fd);
/* The client has made a whole request, and is to get so many bytes; or 0 once it has them. */
void clients_set_unsent(struct clients *clients, int fd, size_t bytes);
/* Before its socket is closed. */
void clients_remove(struct clients *clients, int fd);
