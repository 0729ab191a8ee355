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

#include "base/file.h"
#include "base/paths.h"
#include "capture/wire.h"
#include "case/limits.h"

#define MESSAGE_MAX (CASE_DATA_MAX + 64 * MIB)
/* A process that was stopped halfway through a message must not hold up the others for ever. */
#define SILENCE_MAX_S 60
#define TEMPORARY_PATH_MAX 64

struct session {
    char *scratch;
    struct sockaddr_un address;
    int listener, signals;
    sigset_t old_mask;
    pid_t child;
};

static void session_clear(struct session *s)
{
    fd_close(&s->listener);
    fd_close(&s->signals);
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
    pthread_sigmask(SIG_BLOCK, &set, &s->old_mask);
    s->signals = signalfd(-1, &set, SFD_CLOEXEC);
    return s->signals < 0 ? FAIL(error, errno, "cannot catch signals: %s", strerror(errno)) : 0;
}

static int make_environment(const struct session *s, struct strings *out, struct error *error)
{
    AUTO_FREE char *layer = NULL;
    const int r = paths_helper(CAPTURE_LAYER, &layer, error);
    if (r < 0)
        return r;
    for (char **entry = environ; *entry; entry++)
        if (!str_starts(*entry, "OPENCL_LAYERS=") &&
            !str_starts(*entry, CAPTURE_SOCKET_VARIABLE "="))
            strings_add(out, *entry);
    const char *others = getenv("OPENCL_LAYERS");
    strings_take(out, xasprintf("OPENCL_LAYERS=%s%s%s", layer, others && *others ? ":" : "",
                                others ? others : ""));
    strings_take(out, xasprintf(CAPTURE_SOCKET_VARIABLE "=%s", s->address.sun_path));
    /* From its second run on, PyOpenCL would load binaries. */
    if (!getenv("PYOPENCL_NO_CACHE"))
        strings_add(out, "PYOPENCL_NO_CACHE=1");
    return 0;
}

static int start(struct session *s, const struct strings *command, bool stdout_is_ours,
                 struct error *error)
{
    AUTO_STRINGS environment = { 0 };
    const int r = make_environment(s, &environment, error);
    if (r < 0)
        return r;
    AUTO(posix_spawnattr_destroy) posix_spawnattr_t attributes;
    AUTO(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
    posix_spawnattr_init(&attributes);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_setsigmask(&attributes, &s->old_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int code = stdout_is_ours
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
    char chunk[1 << 16];
    ssize_t n;
    while ((n = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk))) > 0 && out->length < MESSAGE_MAX)
        buf_add(out, chunk, (size_t)n);
    return n == 0;
}

static void serve_one(const struct session *s, struct recorder *recorder)
{
    AUTO(fd_close) int fd = accept4(s->listener, NULL, NULL, SOCK_CLOEXEC);
    AUTO_FRAME message = { 0 };
    if (fd < 0 || !receive(fd, &message.payload))
        return;
    message.type = frame_get_u32(&message);
    const uint32_t answer = message.bad ? 0 : recorder_answer(recorder, &message);
    /* A sender that has died needs no answer. */
    (void)send(fd, &answer, sizeof answer, MSG_NOSIGNAL);
}

/* Returns whether the application has ended. The terminal signals it without our help. */
static bool take_signal(const struct session *s, int *ret_status)
{
    struct signalfd_siginfo info;
    if (read(s->signals, &info, sizeof info) == sizeof info && info.ssi_signo != SIGCHLD &&
        info.ssi_code != SI_KERNEL && (pid_t)info.ssi_pid != s->child)
        kill(s->child, (int)info.ssi_signo);
    return waitpid(s->child, ret_status, WNOHANG) == s->child;
}

int session_run(const struct strings *command, bool stdout_is_ours, struct recorder *recorder,
                int *ret_status, struct error *error)
{
    AUTO(session_clear) struct session s = { .listener = -1, .signals = -1 };
    int r = listen_privately(&s, error);
    if (r == 0)
        r = catch_signals(&s, error);
    if (r == 0)
        r = start(&s, command, stdout_is_ours, error);
    if (r < 0)
        return r;

    recorder->programs.scratch = s.scratch;
    for (bool ended = false; !ended;) {
        struct pollfd waits[] = { { s.listener, POLLIN, 0 }, { s.signals, POLLIN, 0 } };
        if (TEMP_FAILURE_RETRY(poll(waits, ARRAY_SIZE(waits), -1)) < 0)
            return FAIL(error, errno, "cannot wait for %s: %s", command->items[0], strerror(errno));
        if (waits[0].revents)
            serve_one(&s, recorder);
        ended = waits[1].revents && take_signal(&s, ret_status);
    }
    recorder->programs.scratch = NULL;
    return 0;
}
