#include "driver/shortage.h"

#include <signal.h>
#include <string.h>
#include <sys/statvfs.h>

#include "driver/wire.h"

/* A driver may have removed the file that did not fit, so a nearly full disk counts as full. */
#define SPARE_BYTES (16u << 20)
#define SPARE_FILES 64

#define NO_ROOM "room in its scratch folder; make some, or set TMPDIR to another"

static const struct {
    int32_t signal;
    const char *sign; /* in a log, which is always in English */
    const char *what;
} shortages[] = {
    { 0, "No space left on device", NO_ROOM },
    { 0, "Disk quota exceeded", NO_ROOM },
    { SIGXFSZ, "File too large", "the size that a file may have; raise ulimit -f" },
    { SIGXCPU, "CPU time limit exceeded", "the time that a process may use; raise ulimit -t" },
    { 0, WIRE_NO_HEADROOM, "the memory that a process may have; raise ulimit -v or -d" },
    { 0, "Too many open files", "descriptors; raise ulimit -n" },
    { 0, "Resource temporarily unavailable", "processes or threads; raise ulimit -u" },
};

/* A file system that keeps no count has a total of 0. */
static bool is_full(const char *folder)
{
    struct statvfs fs;
    return statvfs(folder, &fs) == 0 &&
           ((fs.f_blocks > 0 && (uint64_t)fs.f_bavail * fs.f_frsize < SPARE_BYTES) ||
            (fs.f_files > 0 && fs.f_favail < SPARE_FILES));
}

const char *shortage_behind(const struct execution *e, const char *scratch)
{
    if (!outcome_is_failure(e->outcome))
        return NULL;
    for (size_t i = 0; i < ARRAY_SIZE(shortages); i++)
        if ((e->signal && e->signal == shortages[i].signal) || strstr(e->log, shortages[i].sign) ||
            strstr(e->build_log, shortages[i].sign))
            return shortages[i].what;
    return is_full(scratch) ? NO_ROOM : NULL;
}
