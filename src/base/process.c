#include "base/process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/env.h"
#include "base/file.h"
#include "base/stop.h"

#define TICK_US 20000

static int plan_files(posix_spawn_file_actions_t *actions, const struct process *p, int output)
{
    int r = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (r == 0)
        r = posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);
    if (r == 0 && p->out)
        r = p->with_errors ? posix_spawn_file_actions_adddup2(actions, output, STDERR_FILENO)
                           : posix_spawn_file_actions_addopen(actions, STDERR_FILENO, "/dev/null",
                                                              O_WRONLY, 0);
    return r == 0 && p->dir ? posix_spawn_file_actions_addchdir_np(actions, p->dir) : r;
}

/* In a process group of its own, so that an interrupt reaches it only through us. */
static int spawn(const struct process *p, int output, pid_t *ret)
{
    AUTO_STRINGS changes = { 0 };
    AUTO_STRINGS env = { 0 };
    strings_add(&changes, "LC_ALL=C");
    env_for_helper(&changes, &env);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int r = plan_files(&actions, p, output);
    if (r == 0)
        r = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    if (r == 0)
        r = posix_spawnp(ret, p->argv[0], &actions, &attributes, (char *const *)p->argv,
                         p->out ? env.items : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return r;
}

static void read_all(int fd, struct buf *out)
{
    char block[4096];
    for (ssize_t n; (n = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0;)
        buf_add(out, block, (size_t)n);
}

int process_run(const struct process *p, struct error *error)
{
    int ends[2] = { -1, -1 };
    pid_t pid = 0;
    const int failure = p->out && pipe2(ends, O_CLOEXEC) < 0
                            ? errno
                            : spawn(p, p->out ? ends[1] : STDERR_FILENO, &pid);
    fd_close(&ends[1]);
    if (!failure && p->out)
        read_all(ends[0], p->out);
    fd_close(&ends[0]);
    if (failure)
        return FAIL(error, failure, "cannot run %s: %s", p->argv[0], strerror(failure));

    int status = 0;
    pid_t ended;
    while ((ended = TEMP_FAILURE_RETRY(waitpid(pid, &status, p->out ? 0 : WNOHANG))) == 0) {
        if (stop_requested())
            kill(-pid, SIGTERM);
        usleep(TICK_US);
    }
    if (ended < 0)
        return FAIL(error, errno, "cannot wait for %s: %s", p->argv[0], strerror(errno));
    if (!p->out && stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
