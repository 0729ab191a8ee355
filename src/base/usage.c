#include "base/usage.h"

#include <unistd.h>

#include "base/file.h"

#define NS_PER_MS 1000000

/* Empty if it cannot be read. */
static char *read_entry(const char *dir, const char *name)
{
    AUTO_FREE char *path = path_join(dir, name);
    AUTO_BUF text = { 0 };
    (void)file_read(path, 4096, &text, NULL);
    return buf_take(&text);
}

static void list_threads(pid_t pid, struct strings *out)
{
    AUTO_FREE char *dir = xasprintf("/proc/%d/task", (int)pid);
    (void)dir_list(dir, out, NULL);
}

static struct usage thread_usage(const char *dir)
{
    AUTO_FREE char *times = read_entry(dir, "schedstat");
    AUTO_FREE char *state = read_entry(dir, "stat");
    const char *after_name = strrchr(state, ')');
    char *rest;
    const uint64_t running = strtoull(times, &rest, 10);
    return (struct usage){ .running_ms = running / NS_PER_MS,
                           .queueing_ms = strtoull(rest, NULL, 10) / NS_PER_MS,
                           .awake = after_name && str_starts(after_name, ") R") };
}

/* Not every kernel lists a process's children, and asking each process is cheap. */
static void list_threads_of_group(pid_t group, struct strings *out)
{
    AUTO_STRINGS entries = { 0 };
    (void)dir_list("/proc", &entries, NULL);
    for (size_t i = 0; group > 0 && i < entries.count; i++) {
        uint64_t pid;
        if (str_to_u64(path_base(entries.items[i]), INT32_MAX, &pid) == 0 &&
            getpgid((pid_t)pid) == group)
            list_threads((pid_t)pid, out);
    }
}

struct usage usage_of_group(pid_t group)
{
    AUTO_STRINGS threads = { 0 };
    list_threads_of_group(group, &threads);
    struct usage sum = { 0 };
    for (size_t i = 0; i < threads.count; i++) {
        const struct usage one = thread_usage(threads.items[i]);
        sum.running_ms += one.running_ms;
        sum.queueing_ms += one.queueing_ms;
        sum.awake |= one.awake;
    }
    return sum;
}

uint64_t usage_resident_bytes(pid_t pid)
{
    AUTO_FREE char *dir = xasprintf("/proc/%d", (int)pid);
    AUTO_FREE char *text = read_entry(dir, "statm");
    const char *second = strchr(text, ' ');
    return second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

pid_t usage_busy_thread(pid_t pid)
{
    AUTO_STRINGS threads = { 0 };
    list_threads(pid, &threads);
    pid_t busiest = pid;
    uint64_t longest = 0;
    for (size_t i = 0; i < threads.count; i++) {
        const struct usage one = thread_usage(threads.items[i]);
        if (one.awake && one.running_ms >= longest) {
            longest = one.running_ms;
            busiest = (pid_t)strtol(path_base(threads.items[i]), NULL, 10);
        }
    }
    return busiest;
}
