/* The helper that tests/unit/child.c starts. It obeys each frame, whose text is the operand. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "child_helper.h"

static char *try_to_open(const char *path, int flags)
{
    AUTO(fd_close) int fd = open(path, flags, 0600);
    return xstrdup(fd < 0 ? "denied" : "allowed");
}

static char *list_descriptors(void)
{
    AUTO_BUF list = { 0 };
    for (int fd = 0; fd < 1024; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            buf_addf(&list, "%d ", fd);
    return buf_take(&list);
}

/* Leaves a file, and a grandchild in a session of its own, whose number it returns. */
static char *litter(void)
{
    (void)file_write("folder/file", "x", 1, NULL);
    const pid_t pid = fork();
    if (pid == 0) {
        setsid();
        for (;;)
            pause();
    }
    while (getsid(pid) != pid)
        usleep(1000);
    return xasprintf("%d", (int)pid);
}

static char *compute(const char *milliseconds)
{
    const clock_t end = clock() + strtol(milliseconds, NULL, 10) * (CLOCKS_PER_SEC / 1000);
    while (clock() < end)
        continue;
    return xstrdup("done");
}

static char *delegate(const char *milliseconds)
{
    const pid_t pid = fork();
    if (pid == 0) {
        free(compute(milliseconds));
        _exit(0);
    }
    waitpid(pid, NULL, 0);
    return xstrdup("done");
}

static char *flood(void)
{
    static char line[4096];
    memset(line, '.', sizeof line - 1);
    fputs("first words \xff\n", stderr);
    for (int i = 0; i < 1024; i++)
        fputs(line, stderr);
    fputs("last words\n", stderr);
    return xstrdup("done");
}

static char *obey(enum order order, const char *operand)
{
    switch (order) {
    case ORDER_GETENV:
        return xstrdup(getenv(operand) ? getenv(operand) : "unset");
    case ORDER_READ:
        return try_to_open(operand, O_RDONLY);
    case ORDER_WRITE:
        return try_to_open(operand, O_WRONLY | O_CREAT | O_TRUNC);
    case ORDER_DESCRIPTORS:
        return list_descriptors();
    case ORDER_LITTER:
        return litter();
    case ORDER_COMPUTE:
        return compute(operand);
    case ORDER_DELEGATE:
        return delegate(operand);
    case ORDER_FLOOD:
        return flood();
    case ORDER_BABBLE:
        (void)fd_write(FRAME_FD, operand, strlen(operand));
        return xstrdup("");
    case ORDER_EXIT:
        _exit(3);
    default:
        return xstrdup(operand);
    }
}

int main(void)
{
    AUTO_FRAME f = { 0 };
    while (frame_read(&f) == 0) {
        AUTO_FREE char *answer = obey(f.type, f.payload.data);
        if (frame_write(f.type, answer, strlen(answer)) < 0)
            break;
    }
    return 0;
}
