/* Runs one job of base/tools.h. The working directory is its scratch folder. */
#include "base/file.h"
#include "base/frame.h"
#include "base/process.h"
#include "base/tools.h"

#define SAID_MAX 4096

static int reply(enum tools_frame type, uint32_t number, const char *bytes, size_t length)
{
    AUTO_BUF payload = { 0 };
    frame_put_u32(&payload, number);
    frame_put_bytes(&payload, bytes, length);
    return frame_write(type, payload.data, payload.length) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int write_inputs(struct frame *request, struct error *error)
{
    int r = 0;
    for (uint32_t i = 1, count = frame_get_u32(request); r == 0 && i <= count; i++) {
        AUTO_FREE char *name = i == 1 ? xstrdup(TOOLS_INPUT) : xasprintf(TOOLS_INPUT "%u", i);
        size_t size;
        const void *bytes = frame_get_bytes(request, &size);
        r = file_write(name, bytes, size, error);
    }
    return r;
}

static int run_next(struct frame *request, struct buf *said, struct error *error)
{
    AUTO_STRINGS words = { 0 };
    for (uint32_t left = frame_get_u32(request); left > 0 && !request->bad; left--)
        strings_add(&words, frame_get_text(request));
    if (words.count == 0)
        return FAIL(error, EBADMSG, "no tool was named");
    buf_truncate(said, 0);
    const struct process p = { (const char *const *)words.items, NULL, said, true };
    return process_run(&p, error);
}

int main(void)
{
    AUTO_FRAME request = { 0 };
    if (frame_read(&request) < 0)
        return EXIT_FAILURE;
    struct error error;
    AUTO_BUF said = { 0 };
    AUTO_BUF output = { 0 };
    uint32_t number = 0;
    int r = write_inputs(&request, &error);
    for (; r == 0 && !frame_done(&request); number++)
        r = run_next(&request, &said, &error);
    if (r > 0)
        return reply(TOOLS_REFUSED, number, buf_text(&said), MIN(said.length, SAID_MAX));
    if (r == 0)
        r = file_read(TOOLS_OUTPUT, TOOLS_OUTPUT_MAX, &output, &error);
    return r < 0 ? reply(TOOLS_FAILED, MAX(number, 1), error.message, strlen(error.message))
                 : reply(TOOLS_DONE, number, buf_text(&output), output.length);
}
