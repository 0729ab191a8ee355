#include "base/frame.h"

#include <sys/uio.h>
#include <unistd.h>

#include "base/file.h"

void frame_free(struct frame *f)
{
    buf_free(&f->payload);
    *f = (struct frame){ 0 };
}

void frame_put_u32(struct buf *payload, uint32_t value)
{
    buf_add(payload, &value, sizeof value);
}

void frame_put_u64(struct buf *payload, uint64_t value)
{
    buf_add(payload, &value, sizeof value);
}

void frame_put_bytes(struct buf *payload, const void *bytes, size_t length)
{
    frame_put_u64(payload, length);
    buf_add(payload, length > 0 ? bytes : "", length);
    buf_addc(payload, '\0');
}

void frame_put_text(struct buf *payload, const char *text)
{
    frame_put_bytes(payload, text, text ? strlen(text) : 0);
}

/* NULL if the payload is too short. */
static const char *take(struct frame *f, uint64_t size)
{
    f->bad |= size > f->payload.length - f->at;
    if (f->bad)
        return NULL;
    const char *start = buf_text(&f->payload) + f->at;
    f->at += size;
    return start;
}

void frame_get(struct frame *f, void *to, size_t size)
{
    const char *from = take(f, size);
    if (from)
        memcpy(to, from, size);
    else
        memset(to, 0, size);
}

uint32_t frame_get_u32(struct frame *f)
{
    uint32_t value;
    frame_get(f, &value, sizeof value);
    return value;
}

uint64_t frame_get_u64(struct frame *f)
{
    uint64_t value;
    frame_get(f, &value, sizeof value);
    return value;
}

const void *frame_get_bytes(struct frame *f, size_t *ret_length)
{
    const uint64_t length = frame_get_u64(f);
    const char *bytes = take(f, length);
    const char *end = take(f, 1);
    f->bad |= end && *end != '\0';
    *ret_length = f->bad ? 0 : length;
    return f->bad ? "" : bytes;
}

const char *frame_get_text(struct frame *f)
{
    size_t length;
    return frame_get_bytes(f, &length);
}

bool frame_done(const struct frame *f)
{
    return !f->bad && f->at == f->payload.length;
}

static int read_exactly(void *to, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t n = TEMP_FAILURE_RETRY(read(FRAME_FD, (char *)to + done, size - done));
        if (n <= 0)
            return n == 0 ? -EPIPE : -errno;
        done += (size_t)n;
    }
    return 0;
}

int frame_read(struct frame *f)
{
    frame_free(f);
    struct frame_header header;
    const int r = read_exactly(&header, sizeof header);
    if (r < 0)
        return r;
    if (header.magic != FRAME_MAGIC)
        return -EBADMSG;
    f->type = header.type;
    f->payload = (struct buf){ .data = xcalloc(header.length + 1, 1),
                               .length = header.length,
                               .capacity = header.length + 1 };
    return read_exactly(f->payload.data, header.length);
}

int frame_write(uint32_t type, const void *payload, size_t length)
{
    /* One call, so that the parent wakes once. */
    struct frame_header header = { FRAME_MAGIC, type, length };
    const struct iovec parts[] = { { &header, sizeof header }, { (void *)payload, length } };
    const ssize_t n = TEMP_FAILURE_RETRY(writev(FRAME_FD, parts, 2));
    if (n < (ssize_t)sizeof header)
        return n < 0 ? -errno : -EIO;
    const size_t sent = (size_t)n - sizeof header;
    return sent == length ? 0 : fd_write(FRAME_FD, (const char *)payload + sent, length - sent);
}
