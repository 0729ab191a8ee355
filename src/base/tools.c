#include "base/tools.h"

#include "base/child.h"
#include "base/stop.h"

#define PATIENCE_MS 60000

static void put_job(const struct tools_job *job, struct buf *out)
{
    frame_put_u32(out, (uint32_t)job->n_inputs);
    for (size_t i = 0; i < job->n_inputs; i++)
        frame_put_bytes(out, buf_text(&job->inputs[i]), job->inputs[i].length);
    for (const struct tool *t = job->tools; t < job->tools + job->n_tools; t++) {
        uint32_t count = 0;
        while (t->argv[count])
            count++;
        frame_put_u32(out, count);
        for (uint32_t i = 0; i < count; i++)
            frame_put_text(out, t->argv[i]);
    }
}

int tools_run(const struct tools_job *job, struct buf *out, struct error *error)
{
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    AUTO_CHILD *child = NULL;
    int r = child_start(&(const struct child_spec){ .helper = TOOLS_PROGRAM }, &child, error);
    if (r < 0)
        return r;
    AUTO_BUF request = { 0 };
    AUTO_FRAME reply = { 0 };
    put_job(job, &request);
    r = child_send(child, TOOLS_RUN, request.data, request.length, PATIENCE_MS);
    if (r == 0)
        r = child_receive(child, 2 * (size_t)TOOLS_OUTPUT_MAX, PATIENCE_MS, &reply);
    if (r == -ECANCELED)
        return FAIL(error, -r, "stopped");
    const uint32_t number = frame_get_u32(&reply);
    size_t length;
    const char *bytes = frame_get_bytes(&reply, &length);
    if (r < 0 || !frame_done(&reply) || number == 0 || number > job->n_tools)
        return FAIL(error, r < 0 ? -r : EBADMSG, "no answer from %s: %s",
                    job->tools[job->n_tools - 1].argv[0], strerror(r < 0 ? -r : EBADMSG));
    if (reply.type == TOOLS_FAILED)
        return FAIL(error, ENOEXEC, "%s (it is in Debian's package %s)", bytes,
                    job->tools[number - 1].package);
    buf_add(out, bytes, length);
    return reply.type == TOOLS_DONE ? 0 : (int)number;
}
