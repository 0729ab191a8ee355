/*
 * The messages between a program and its helpers: a type, a length and that many bytes. Both ends
 * are on one machine, so numbers are in its own byte order. This is the payload's format and the
 * helper's end; the parent's end, with deadlines, is in child.h.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"

/* A helper's socket. Its standard output and error go to the parent's log of it. */
#define FRAME_FD 3
#define FRAME_MAGIC 0x67756263u

struct frame_header {
    uint32_t magic, type;
    uint64_t length;
};

/* Zero is empty. Reading past the end yields zeroes and sets `bad`, so one check at the end does.
 */
struct frame {
    uint32_t type;
    struct buf payload;
    size_t at;
    bool bad;
};

void frame_free(struct frame *f);
#define AUTO_FRAME AUTO(frame_free) struct frame

void frame_put_u32(struct buf *payload, uint32_t value);
void frame_put_u64(struct buf *payload, uint64_t value);
/* The length, then the bytes. */
void frame_put_bytes(struct buf *payload, const void *bytes, size_t length);
/* NULL is sent as "". */
void frame_put_text(struct buf *payload, const char *text);

/* Reads what buf_add put. */
void frame_get(struct frame *f, void *to, size_t size);
uint32_t frame_get_u32(struct frame *f);
uint64_t frame_get_u64(struct frame *f);
/* These point into the frame, at bytes that a NUL follows. Never NULL. */
const void *frame_get_bytes(struct frame *f, size_t *ret_length);
const char *frame_get_text(struct frame *f);
/* Whether all of the payload was read, and no more. */
bool frame_done(const struct frame *f);

/* For the helper: waits for the next frame, replacing *f. -EPIPE when the parent is done. */
int frame_read(struct frame *f);
/* For the helper. Safe in a signal handler. */
int frame_write(uint32_t type, const void *payload, size_t length);
