/*
 * Two locks on bytes of one file, which the kernel drops when their holder dies. The state lock
 * lets its holder migrate and deliver. The daemon's mark tells a daemon from a bugctl that holds
 * the state lock for a moment, and anyone who can read the file can test it.
 */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/stop.h"
#include "store/private.h"
#include "store/store.h"

enum { STATE_LOCK, DAEMON_MARK };
enum { LOCK_WAIT_MS = 60000, LOCK_POLL_US = 50000 };

static struct flock lock_on(off_t byte, short type)
{
    return (struct flock){ .l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1 };
}

int shared_file_open(const char *path, struct error *error)
{
    struct stat st;
    int fd = open(path, O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, 0660);
    if (fd >= 0 && fstat(fd, &st) == 0)
        (void)fchmod(fd, st.st_mode | S_IRGRP | S_IWGRP); /* some file systems have no modes */
    if (fd < 0 && errno == EEXIST)
        fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return FAIL(error, errno, "cannot write %s: %s%s", path, strerror(errno),
                    errno == EACCES ? "; join the group that owns it, or give --state-dir" : "");
    return fd;
}

static int take(struct store *store, off_t byte, struct error *error)
{
    AUTO_FREE char *path = path_join(store->dir, "lock");
    if (store->lock_fd < 0)
        store->lock_fd = shared_file_open(path, error);
    if (store->lock_fd < 0)
        return store->lock_fd;
    struct flock lock = lock_on(byte, F_WRLCK);
    if (fcntl(store->lock_fd, F_OFD_SETLK, &lock) == 0)
        return 0;
    if (errno != EAGAIN && errno != EACCES)
        return FAIL(error, errno, "cannot lock %s: %s", path, strerror(errno));
    if (byte == DAEMON_MARK)
        return FAIL(error, EBUSY, "clbugd is already running on %s; stop it, or give --state-dir",
                    store->dir);
    return FAIL(error, EBUSY, "another process holds the lock of %s", store->dir);
}

int store_lock(struct store *store, struct error *error)
{
    const int r = take(store, STATE_LOCK, error);
    store->locked = r == 0;
    return r;
}

int lock_as_daemon(struct store *store, struct error *error)
{
    int r = take(store, DAEMON_MARK, error);
    if (r < 0)
        return r;
    const uint64_t deadline = clock_ms() + LOCK_WAIT_MS;
    while ((r = store_lock(store, error)) == -EBUSY && clock_ms() < deadline && !stop_requested())
        usleep(LOCK_POLL_US);
    return r;
}

void lock_release(struct store *store)
{
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    store->lock_fd = -1;
    store->locked = false;
}

bool store_daemon_runs(const struct store *store)
{
    AUTO_FREE char *path = path_join(store->dir, "lock");
    AUTO(fd_close) int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct flock lock = lock_on(DAEMON_MARK, F_RDLCK);
    return fd >= 0 && fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}
