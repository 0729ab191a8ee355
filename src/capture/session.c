/* One thread takes one message at a time, which is what puts the launches in order. */
#include "capture/session.h"

#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/stop.h"
#include "capture/descendants.h"
#include "capture/environment.h"
#include "case/limits.h"

#define MESSAGE_MAX (CASE_DATA_MAX + 64 * MIB)
/* A process that was stopped halfway through a message must not hold up the others for ever. */
#define SILENCE_MAX_S 60
#define CHUNK_BYTES MIB
#define TICK_MS 200
#define TEMPORARY_PATH_MAX 64

struct session {
    char *scratch;
    struct sockaddr_un address;
    int listener, signals;
    sigset_t old_mask;
    bool masked;
    pid_t child;
    uint64_t start_ms;
    struct buf inbox; /* is kept between messages, as fresh pages cost more than the copying */
};

static void session_clear(struct session *s)
{
    fd_close(&s->listener);
    fd_close(&s->signals);
    buf_free(&s->inbox);
    if (s->masked)
        pthread_sigmask(SIG_SETMASK, &s->old_mask, NULL);
    if (s->scratch)
        dir_remove(s->scratch);
    free(s->scratch);
}

/* The folder is private, so only this user's processes can connect. */
static int listen_privately(struct session *s, struct error *error)
{
    const char *root = getenv("TMPDIR");
    root = root && *root == '/' && strlen(root) <= TEMPORARY_PATH_MAX ? root : "/tmp";
    AUTO_FREE char *scratch = path_join(root, "clbugd-capture-XXXXXX");
    if (!mkdtemp(scratch))
        return FAIL(error, errno, "cannot make a folder in %s: %s", root, strerror(errno));
    s->scratch = MOVE(scratch);
    s->address.sun_family = AF_UNIX;
    snprintf(s->address.sun_path, sizeof s->address.sun_path, "%s/socket", s->scratch);
    s->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (s->listener < 0 ||
        bind(s->listener, (const struct sockaddr *)&s->address, sizeof s->address) < 0 ||
        listen(s->listener, SOMAXCONN) < 0)
        return FAIL(error, errno, "cannot listen on %s: %s", s->address.sun_path, strerror(errno));
    return 0;
}

static int catch_signals(struct session *s, struct error *error)
{
    static const int numbers[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
        sigaddset(&set, numbers[i]);
    /* If our parent ignores it, there would be no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    s->masked = pthread_sigmask(SIG_BLOCK, &set, &s->old_mask) == 0;
    s->signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    return s->signals < 0 ? FAIL(error, errno, "cannot catch signals: %s", strerror(errno)) : 0;
}

static int start(struct session *s, const struct capture_options *options, struct error *error)
{
    const struct strings *command = options->command;
    AUTO_STRINGS environment = { 0 };
    const int r = environment_make(options, s->scratch, s->address.sun_path, &environment, error);
    if (r < 0)
        return r;
    AUTO(posix_spawnattr_destroy) posix_spawnattr_t attributes;
    AUTO(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_setsigmask(&attributes, &s->old_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int code = options->stdout_is_ours
                   ? posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO)
                   : 0;
    if (code == 0)
        code = posix_spawnp(&s->child, command->items[0], &actions, &attributes, command->items,
                            environment.items);
    return code ? FAIL(error, code, "cannot run %s: %s", command->items[0], strerror(code)) : 0;
}

static bool receive(int fd, struct buf *out)
{
    const struct timeval patience = { .tv_sec = SILENCE_MAX_S };
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    for (out->length = 0; out->length < MESSAGE_MAX;) {
        if (out->capacity - out->length < CHUNK_BYTES) {
            out->capacity += MAX(out->capacity / 2, CHUNK_BYTES);
            out->data = xrealloc(out->data, out->capacity);
        }
        const ssize_t n = TEMP_FAILURE_RETRY(read(fd, out->data + out->length, CHUNK_BYTES));
        if (n <= 0)
            return n == 0;
        out->length += (size_t)n;
    }
    return false;
}

static void serve_one(struct session *s, struct recorder *recorder)
{
    AUTO(fd_close) int fd = accept4(s->listener, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0 || !receive(fd, &s->inbox))
        return;
    struct frame message = { .payload = s->inbox };
    message.type = frame_get_u32(&message);
    const uint32_t answer = message.bad ? 0 : recorder_answer(recorder, &message);
    /* A sender that has died needs no answer. */
    (void)send(fd, &answer, sizeof answer, MSG_NOSIGNAL);
}

/* The terminal signals the application without our help. */
static void take_signals(const struct session *s, struct capture *result)
{
    struct signalfd_siginfo info;
    while (read(s->signals, &info, sizeof info) == sizeof info) {
        const int number = (int)info.ssi_signo;
        if (number == SIGCHLD || (pid_t)info.ssi_pid == s->child)
            continue;
        if (info.ssi_code != SI_KERNEL)
            kill(s->child, number);
        if (number != SIGUSR1 && number != SIGUSR2)
            result->end = CAPTURE_INTERRUPTED;
    }
}

/* CAPTURE_ENDED if it may go on. */
static enum capture_end reason_to_kill(const struct session *s, const struct recorder *recorder)
{
    const struct capture_options *o = &recorder->options;
    if (stop_requested())
        return CAPTURE_INTERRUPTED;
    if (o->patience_ms && recorder_longest_flight_ms(recorder) > o->patience_ms)
        return CAPTURE_STALLED;
    if (o->time_limit_ms && clock_ms() - s->start_ms > o->time_limit_ms)
        return CAPTURE_OUT_OF_TIME;
    return CAPTURE_ENDED;
}

/* Returns whether the application has ended. */
static bool serve_a_while(struct session *s, struct recorder *recorder)
{
    struct capture *result = &recorder->result;
    struct pollfd waits[] = { { s->listener, POLLIN, 0 }, { s->signals, POLLIN, 0 } };
    if (poll(waits, ARRAY_SIZE(waits), TICK_MS) > 0 && waits[0].revents)
        serve_one(s, recorder);
    if (recorder->options.progress)
        recorder->options.progress(recorder->options.context, result);
    take_signals(s, result);
    const enum capture_end reason = reason_to_kill(s, recorder);
    if (waitpid(s->child, &result->status, WNOHANG) != 0)
        return true;
    if (reason == CAPTURE_ENDED)
        return false;
    result->end = reason;
    kill_with_descendants(s->child);
    TEMP_FAILURE_RETRY(waitpid(s->child, &result->status, 0));
    return true;
}

int session_run(struct recorder *recorder, struct error *error)
{
    AUTO(session_clear)
    struct session s = { .listener = -1, .signals = -1, .start_ms = clock_ms() };
    int r = listen_privately(&s, error);
    if (r == 0)
        r = catch_signals(&s, error);
    if (r == 0)
        r = start(&s, &recorder->options, error);
    if (r < 0)
        return r;

    recorder->programs.scratch = s.scratch;
    while (!serve_a_while(&s, recorder))
        continue;
    recorder->programs.scratch = NULL;
    return 0;
}
