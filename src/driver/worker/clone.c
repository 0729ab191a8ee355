#include "driver/worker/clone.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "driver/worker/crash.h"
#include "driver/worker/printed.h"

/* A queue's thread ends a moment after its release. */
#define SETTLE_MS 30

static bool is_single_threaded(void)
{
    for (int ms = 0; ms < SETTLE_MS; ms++) {
        AUTO_STRINGS threads = { 0 };
        if (dir_list("/proc/self/task", &threads, NULL) == 0 && threads.count == 1)
            return true;
        usleep(1000);
    }
    return false;
}

static int begin_serving(struct device *device, pid_t clone)
{
    device->queue = MAKE(clCreateCommandQueue, device->context, device->id, 0);
    const uint32_t pid = (uint32_t)clone;
    return device->queue ? frame_write(WIRE_CLONED, &pid, sizeof pid) : -EIO;
}

/* Until it is to be renewed. One that ends without a word is spoken for. */
static void attend(pid_t clone, const sigset_t *awaited)
{
    int number = 0, status;
    bool alive = true;
    while (sigwait(awaited, &number) == 0 && number != WIRE_RENEW_SIGNAL) {
        if (!alive || waitpid(clone, &status, WNOHANG) != clone)
            continue;
        alive = false;
        const struct child_end end = { .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                                       .status = WIFEXITED(status) ? WEXITSTATUS(status) : 0 };
        (void)frame_write(WIRE_ENDING, &end, sizeof end);
    }
    if (alive && kill(clone, SIGKILL) == 0)
        (void)TEMP_FAILURE_RETRY(waitpid(clone, &status, 0));
}

static void forget_last_job(void)
{
    char unread[4096];
    while (recv(FRAME_FD, unread, sizeof unread, MSG_DONTWAIT) > 0)
        continue;
    AUTO_BUF printed = { 0 };
    printed_end(&printed);
}

int clone_from_here(struct device *device)
{
    (void)TRY(clReleaseCommandQueue, device->queue);
    if (!is_single_threaded())
        return begin_serving(device, 0);
    sigset_t awaited, usual;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, WIRE_RENEW_SIGNAL);
    pthread_sigmask(SIG_BLOCK, &awaited, &usual);
    for (pid_t clone; (clone = fork()) != 0;) {
        if (clone < 0)
            return -errno;
        attend(clone, &awaited);
        forget_last_job();
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    crash_watch_clone();
    return begin_serving(device, getpid());
}
