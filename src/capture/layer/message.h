/* Sends one message of capture/wire.h. After a failure the rest does nothing, and the answer is 0.
 */
#pragma once

#include <stddef.h>

#include "capture/wire.h"

struct message {
    int fd;
};

struct message message_begin(enum capture_message type);
void message_put(struct message *m, const void *bytes, size_t size);
void message_put_u32(struct message *m, uint32_t value);
void message_put_bytes(struct message *m, const void *bytes, size_t size);
/* NULL is sent as "". */
void message_put_text(struct message *m, const char *text);
/* Waits for the answer. */
uint32_t message_end(struct message *m);
