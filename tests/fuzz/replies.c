/* A worker's replies. The input is frames, each a byte of type, two of length, and the payload. */
#include "driver/replies.h"

#include "driver/hello.h"
#include "support.h"

#define HEAD_BYTES 3

static struct arg args[] = {
    { .index = 0, .kind = ARG_BUFFER, .size = 4, .output = OUTPUT_COMPARED },
    { .index = 1, .kind = ARG_BUFFER, .size = 8 },
};
static const struct launch launches[] = {
    { .args = args, .n_args = ARRAY_SIZE(args) },
    { .printed = OUTPUT_COMPARED },
};

static int accept(struct replies *replies, struct frame *f)
{
    AUTO_HELLO hello = { 0 };
    return f->type == WIRE_HELLO ? hello_parse(f, &hello) : replies_accept(replies, f);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    AUTO_EXECUTION *e = xcalloc(1, sizeof *e);
    struct replies replies = { .launches = launches, .n_launches = ARRAY_SIZE(launches), .e = e };
    for (int r = 0; r == 0 && !replies.over && size >= HEAD_BYTES;) {
        const size_t length = MIN((size_t)(bytes[1] | bytes[2] << 8), size - HEAD_BYTES);
        AUTO_FRAME f = { .type = bytes[0] };
        buf_add(&f.payload, bytes + HEAD_BYTES, length);
        r = accept(&replies, &f);
        bytes += HEAD_BYTES + length;
        size -= HEAD_BYTES + length;
    }
    if (!replies.over)
        replies_crashed(&replies, xstrdup("cut short"));
    replies_finish(&replies, xstrdup(""));
    if (outcome_is_failure(e->outcome) && e->n_launches >= ARRAY_SIZE(launches))
        abort();
    return 0;
}
