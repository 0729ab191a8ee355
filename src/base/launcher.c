#include "base/launcher.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/confine.h"
#include "base/env.h"
#include "base/file.h"
#include "base/keeper.h"
#include "base/paths.h"

#define SETTLE_MS 2000

static pthread_mutex_t released_lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t *released;
static size_t n_released;

/* Returns how many released keepers are still at work. */
static size_t reap_released(void)
{
    pthread_mutex_lock(&released_lock);
    for (size_t i = n_released; i-- > 0;)
        if (waitpid(released[i], NULL, WNOHANG) != 0)
            released[i] = released[--n_released];
    const size_t left = n_released;
    pthread_mutex_unlock(&released_lock);
    return left;
}

void child_settle(void)
{
    const uint64_t deadline = clock_ms() + SETTLE_MS;
    while (reap_released() > 0 && clock_ms() < deadline)
        usleep(1000);
}

static void settle_at_exit(void)
{
    atexit(child_settle);
}

static void close_ends(struct keeper *k)
{
    fd_close(&k->lifeline);
    fd_close(&k->channel);
    fd_close(&k->log);
}

void launcher_release(struct keeper *k)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, settle_at_exit);
    close_ends(k);
    pthread_mutex_lock(&released_lock);
    *PUSH(released, n_released) = k->pid;
    pthread_mutex_unlock(&released_lock);
    reap_released();
}

static void add_each(struct strings *argv, const char *option, const struct strings *values)
{
    for (size_t i = 0; values && i < values->count; i++) {
        strings_add(argv, option);
        strings_add(argv, values->items[i]);
    }
}

static int command_line(const struct child_spec *spec, struct strings *argv, struct error *error)
{
    AUTO_FREE char *keeper = NULL;
    AUTO_FREE char *helper = NULL;
    int r = paths_helper(KEEPER_PROGRAM, &keeper, error);
    if (r == 0)
        r = paths_helper(spec->helper, &helper, error);
    if (r < 0)
        return r;

    strings_add(argv, keeper);
    if (spec->unconfined || !confine_wanted())
        strings_add(argv, "-u");
    if (spec->stack_bytes > 0)
        strings_take(argv, xasprintf("-s%" PRIu64, spec->stack_bytes));
    add_each(argv, "-r", spec->readable);
    add_each(argv, "-R", spec->reads);
    add_each(argv, "-W", spec->writes);
    AUTO_STRINGS hidden = { 0 };
    confine_hidden(&hidden);
    add_each(argv, "-x", &hidden);
    strings_add(argv, "--");
    strings_add(argv, helper);
    strings_add_all(argv, spec->args);
    return 0;
}

/* A `type` of 0 is a pipe. Their end is numbered above those that it will be copied to. */
static int connect_ends(int type, int *ours, int *theirs)
{
    int ends[2];
    if ((type ? socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) : pipe2(ends, O_CLOEXEC)) < 0)
        return -errno;
    AUTO(fd_close) int low = ends[1];
    *ours = ends[0];
    *theirs = fcntl(low, F_DUPFD_CLOEXEC, KEEPER_LIFELINE_FD + 1);
    return *theirs < 0 || fcntl(*ours, F_SETFL, O_NONBLOCK) < 0 ? -errno : 0;
}

/* In a group of its own, the keeper gets none of the signals that are meant for us. */
static int spawn(char *const *argv, char *const *env, const struct keeper *theirs, pid_t *ret)
{
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);

    const int sources[] = { [STDOUT_FILENO] = theirs->log,
                            [STDERR_FILENO] = theirs->log,
                            [FRAME_FD] = theirs->channel,
                            [KEEPER_LIFELINE_FD] = theirs->lifeline };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int code = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (int fd = STDOUT_FILENO; fd <= KEEPER_LIFELINE_FD && code == 0; fd++)
        code = posix_spawn_file_actions_adddup2(&actions, sources[fd], fd);
    if (code == 0)
        code = posix_spawn(ret, argv[0], &actions, &attributes, argv, env);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return -code;
}

int launcher_start(const struct child_spec *spec, struct keeper *ret, struct error *error)
{
    AUTO_STRINGS argv = { 0 };
    int r = command_line(spec, &argv, error);
    if (r < 0)
        return r;
    AUTO_STRINGS env = { 0 };
    env_for_helper(spec->env, &env);

    struct keeper ours = { .log = -1, .channel = -1, .lifeline = -1 };
    AUTO(close_ends) struct keeper theirs = ours;
    r = connect_ends(0, &ours.log, &theirs.log);
    if (r == 0)
        r = connect_ends(SOCK_STREAM, &ours.channel, &theirs.channel);
    if (r == 0)
        r = connect_ends(SOCK_SEQPACKET, &ours.lifeline, &theirs.lifeline);
    if (r == 0)
        r = spawn(argv.items, env.items, &theirs, &ours.pid);
    if (r < 0) {
        close_ends(&ours);
        return FAIL(error, -r, "cannot start %s: %s", spec->helper, strerror(-r));
    }
    *ret = ours;
    return 0;
}
