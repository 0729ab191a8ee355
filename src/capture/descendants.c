/* The application shares our process group, so its processes are found by their parents. */
#include "capture/descendants.h"

#include <limits.h>
#include <signal.h>

#include "base/file.h"

#define STAT_BYTES_MAX 4096

/* The file reads "PID (NAME) STATE PARENT ...". 0 if the process has gone. */
static pid_t parent_of(const char *folder)
{
    AUTO_FREE char *path = path_join(folder, "stat");
    AUTO_BUF text = { 0 };
    struct error error;
    const char *end =
        file_read(path, STAT_BYTES_MAX, &text, &error) == 0 ? strrchr(text.data, ')') : NULL;
    return end && strlen(end) > strlen(") S ") ? (pid_t)strtol(end + strlen(") S "), NULL, 10) : 0;
}

void kill_with_descendants(pid_t pid)
{
    /* While stopped, it starts no process and frees no number for another to take. */
    kill(pid, SIGSTOP);
    AUTO_STRINGS folders = { 0 };
    struct error error;
    (void)dir_list("/proc", &folders, &error);
    for (size_t i = 0; i < folders.count; i++) {
        uint64_t other;
        if (str_to_u64(path_base(folders.items[i]), INT_MAX, &other) == 0 &&
            parent_of(folders.items[i]) == pid)
            kill_with_descendants((pid_t)other);
    }
    kill(pid, SIGKILL);
}
