/*
 * Every wait is one poll over the child's socket, its log and the keeper's lifeline, so a child
 * never blocks on what it prints, and its end is noticed even if a grandchild holds the socket.
 */
#include "base/child.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/stop.h"
#include "base/usage.h"

#define BLOCK_BYTES 65536 /* what a pipe holds */
#define LOG_HEAD_BYTES 32768
#define LOG_TAIL_BYTES 32768
#define TICK_MS 50 /* how soon a stop request is seen */
#define SAMPLE_MS 100
#define LAST_SAMPLE_MS 20
#define HANG_UP_MS 2000 /* from closing the socket to being dead */

struct child {
    struct keeper keeper;
    struct keeper_note note;
    bool keeper_lost, hung_up;
    pid_t deputy;
    struct buf input; /* received, and not yet a whole frame */
    struct buf log;
    size_t log_head;    /* bytes kept of its start */
    size_t log_dropped; /* bytes cut out after the head */
};

/* One call's account of the time that it has waited. */
struct wait {
    uint32_t patience_ms;
    uint64_t started, sampled;
    struct usage last, used;
    bool in_queue; /* it has been ready to run since the sample before, and has not run */
};

int child_start(const struct child_spec *spec, struct child **ret, struct error *error)
{
    AUTO_FREE struct child *c = xcalloc(1, sizeof *c);
    c->log_head = LOG_HEAD_BYTES;
    const int r = launcher_start(spec, &c->keeper, error);
    if (r == 0)
        *ret = MOVE(c);
    return r;
}

void child_free(struct child *c)
{
    if (!c)
        return;
    /* The keeper would do it, but might wait long for a processor that the child is hogging. */
    if (!child_ended(c, NULL) && c->note.pid > 0)
        kill(-c->note.pid, SIGKILL);
    if (c->keeper_lost && c->note.scratch[0])
        (void)dir_remove(c->note.scratch);
    launcher_release(&c->keeper);
    buf_free(&c->input);
    buf_free(&c->log);
    free(c);
}

static void read_notes(struct child *c)
{
    while (!c->keeper_lost) {
        struct keeper_note note;
        const ssize_t n = TEMP_FAILURE_RETRY(recv(c->keeper.lifeline, &note, sizeof note, 0));
        if (n < 0 && errno == EAGAIN)
            return;
        c->keeper_lost = n != sizeof note;
        if (!c->keeper_lost) {
            c->note = note;
        } else if (!c->note.ended) {
            /* The child dies with its keeper. */
            c->note.ended = true;
            c->note.end = (struct child_end){ .signal = SIGKILL };
        }
    }
}

static void read_log(struct child *c)
{
    char block[BLOCK_BYTES];
    const ssize_t n = c->keeper.log < 0 ? -1 : read(c->keeper.log, block, sizeof block);
    if (n == 0)
        fd_close(&c->keeper.log);
    if (n <= 0)
        return;
    buf_add(&c->log, block, (size_t)n);
    if (c->log.length > c->log_head + LOG_TAIL_BYTES) {
        const size_t tail_at = c->log.length - LOG_TAIL_BYTES;
        memmove(c->log.data + c->log_head, c->log.data + tail_at, LOG_TAIL_BYTES);
        c->log_dropped += tail_at - c->log_head;
        buf_truncate(&c->log, c->log_head + LOG_TAIL_BYTES);
    }
}

void child_keep_log(struct child *c, size_t bytes)
{
    c->log_head = bytes;
}

char *child_take_log(struct child *c)
{
    read_log(c);
    AUTO_BUF text = { 0 };
    const size_t head = MIN(c->log.length, c->log_head);
    buf_add(&text, buf_text(&c->log), head);
    if (c->log_dropped > 0)
        buf_addf(&text, "\n[%zu bytes left out]\n", c->log_dropped);
    buf_add(&text, buf_text(&c->log) + head, c->log.length - head);
    buf_free(&c->log);
    c->log_dropped = 0;
    return str_utf8(buf_text(&text), text.length);
}

static uint64_t growth(uint64_t from, uint64_t to)
{
    return to > from ? to - from : 0;
}

static uint64_t memory_limit(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
}

static void sample_usage(pid_t pid, struct wait *w, uint64_t now)
{
    const struct usage usage = usage_of_group(pid);
    if (w->sampled) {
        w->used.running_ms += growth(w->last.running_ms, usage.running_ms);
        w->used.queueing_ms += growth(w->last.queueing_ms, usage.queueing_ms);
    }
    /* The kernel books a thread's time in the queue only when its turn comes. */
    w->in_queue = usage.awake && usage.running_ms > 0 && usage.running_ms == w->last.running_ms;
    w->last = usage;
    w->sampled = now;
}

/* Threads that only queue behind each other are not starved: together they had a processor. */
static bool time_is_up(const struct wait *w, uint64_t now)
{
    const uint64_t passed = now - w->started;
    const uint64_t counted = MAX(growth(w->used.queueing_ms, passed), w->used.running_ms);
    return MIN(passed, counted) >= w->patience_ms;
}

/* Most waits are short, so /proc is first read after SAMPLE_MS; until then all time counts. */
static int check_patience(const struct child *c, struct wait *w)
{
    const uint64_t now = clock_ms();
    const uint64_t gap = time_is_up(w, now) ? LAST_SAMPLE_MS : SAMPLE_MS;
    if (now - MAX(w->started, w->sampled) < gap)
        return 0;
    if (usage_resident_bytes(child_pid(c)) > memory_limit())
        return -ENOMEM;
    sample_usage(c->note.pid, w, now);
    return time_is_up(w, now) && !w->in_queue ? -ETIMEDOUT : 0;
}

/* Returns 0 when the socket is ready for `events`. After a hang-up, waits for the child's end. */
static int await(struct child *c, short events, struct wait *w)
{
    for (;;) {
        if (stop_requested())
            return -ECANCELED;
        struct pollfd fds[] = { { c->hung_up ? -1 : c->keeper.channel, events, 0 },
                                { c->keeper.log, POLLIN, 0 },
                                { c->keeper.lifeline, POLLIN, 0 } };
        const bool ended = c->note.ended;
        if (poll(fds, ARRAY_SIZE(fds), ended ? 0 : TICK_MS) < 0 && errno != EINTR)
            return -errno;
        if (fds[1].revents)
            read_log(c);
        if (fds[2].revents)
            read_notes(c);
        if (fds[0].revents)
            return 0;
        const int r = ended ? -EPIPE : c->note.ended ? 0 : check_patience(c, w);
        if (r < 0)
            return r;
    }
}

/* The socket closes a moment before the keeper can say how the child ended. */
static int await_end(struct child *c)
{
    c->hung_up = true;
    struct wait w = { .patience_ms = HANG_UP_MS, .started = clock_ms() };
    return await(c, 0, &w) == -ECANCELED ? -ECANCELED : -EPIPE;
}

int child_send(struct child *c, uint32_t type, const void *payload, size_t length,
               uint32_t patience_ms)
{
    const struct frame_header header = { FRAME_MAGIC, type, length };
    AUTO_BUF bytes = { 0 };
    buf_add(&bytes, &header, sizeof header);
    buf_add(&bytes, length > 0 ? payload : "", length);

    struct wait w = { .patience_ms = patience_ms, .started = clock_ms() };
    int r = stop_requested() ? -ECANCELED : 0;
    for (size_t done = 0; r == 0 && done < bytes.length;) {
        const ssize_t n =
            send(c->keeper.channel, bytes.data + done, bytes.length - done, MSG_NOSIGNAL);
        if (n >= 0)
            done += (size_t)n;
        else
            r = errno == EAGAIN ? await(c, POLLOUT, &w) : await_end(c);
    }
    return r;
}

/* Returns 1 if the input began with a whole frame, which is now in *f. */
static int cut_frame(struct buf *input, size_t limit, struct frame *f)
{
    struct frame_header header;
    if (input->length < sizeof header)
        return 0;
    memcpy(&header, input->data, sizeof header);
    if (header.magic != FRAME_MAGIC || header.length > limit)
        return -EBADMSG;
    if (input->length - sizeof header < header.length)
        return 0;

    f->type = header.type;
    buf_add(&f->payload, input->data + sizeof header, header.length);
    const size_t used = sizeof header + header.length;
    memmove(input->data, input->data + used, input->length - used);
    buf_truncate(input, input->length - used);
    if (input->length == 0)
        buf_free(input);
    return 1;
}

int child_receive(struct child *c, size_t limit, uint32_t patience_ms, struct frame *f)
{
    frame_free(f);
    struct wait w = { .patience_ms = patience_ms, .started = clock_ms() };
    for (;;) {
        int r = cut_frame(&c->input, limit, f);
        if (r != 0)
            return MIN(r, 0);
        r = await(c, POLLIN, &w);
        if (r < 0)
            return r;
        char block[BLOCK_BYTES];
        const ssize_t n = recv(c->keeper.channel, block, sizeof block, 0);
        if (n > 0)
            buf_add(&c->input, block, (size_t)n);
        else if (n == 0 || errno != EAGAIN)
            return await_end(c);
    }
}

bool child_ended(struct child *c, struct child_end *ret)
{
    read_notes(c);
    if (c->note.ended && ret)
        *ret = c->note.end;
    return c->note.ended;
}

char *child_end_text(struct child_end end)
{
    if (end.signal == 0)
        return xasprintf("exited with status %d", end.status);
    const char *name = sigabbrev_np(end.signal);
    return name ? xasprintf("killed by SIG%s", name) : xasprintf("killed by signal %d", end.signal);
}

pid_t child_pid(const struct child *c)
{
    return c->deputy ? c->deputy : c->note.pid;
}

bool child_set_deputy(struct child *c, pid_t pid)
{
    c->deputy = pid > 0 && getpgid(pid) == c->note.pid ? pid : 0;
    return c->deputy != 0;
}

bool child_signal(struct child *c, int number)
{
    return !child_ended(c, NULL) && c->note.pid > 0 && kill(c->note.pid, number) == 0;
}

const char *child_scratch(const struct child *c)
{
    return c->note.scratch;
}
