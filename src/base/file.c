#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/inputs.h"

void fd_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

int file_read(const char *path, size_t limit, struct buf *out, struct error *error)
{
    AUTO(fd_close) int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL(error, errno, "%s: cannot open: %s", path, strerror(errno));
    /* Each process has files of its own there, so a daemon would collect them without end. */
    if (!str_starts(path, "/proc/"))
        inputs_add(fd);
    buf_add(out, "", 0);
    for (size_t total = 0;;) {
        char block[65536];
        const ssize_t n = TEMP_FAILURE_RETRY(read(fd, block, sizeof block));
        if (n < 0)
            return FAIL(error, errno, "%s: cannot read: %s", path, strerror(errno));
        if (n == 0)
            return 0;
        total += (size_t)n;
        if (total > limit)
            return FAIL(error, EFBIG, "%s: larger than the limit of %zu bytes", path, limit);
        buf_add(out, block, (size_t)n);
    }
}

int fd_write(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t n = TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, length - done));
        if (n < 0)
            return -errno;
        done += (size_t)n;
    }
    return 0;
}

static int write_new(const char *path, const void *bytes, size_t length)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return -errno;
    const int r = fd_write(fd, bytes, length);
    return close(fd) < 0 && r == 0 ? -errno : r;
}

static bool file_starts(const char *path, const char *start)
{
    AUTO(fd_close) int fd = open(path, O_RDONLY | O_CLOEXEC);
    AUTO_FREE char *head = xcalloc(strlen(start) + 1, 1);
    return read(fd, head, strlen(start)) >= 0 && str_eq(head, start);
}

int file_check_output(const char *path, const char *start, struct error *error)
{
    struct stat st;
    const bool exists = stat(path, &st) == 0, plain = exists && S_ISREG(st.st_mode);
    if (!*path_base(path) || (exists && S_ISDIR(st.st_mode)))
        return FAIL(error, EISDIR, "'%s' is a folder; give the name of a file", path);
    if (inputs_have(path))
        return FAIL(error, EEXIST, "%s is an input, and is not replaced; give another name", path);
    if (start && plain && st.st_size > 0 && !file_starts(path, start))
        return FAIL(error, EEXIST,
                    "%s holds something else, and is not replaced; give another name, or remove it",
                    path);
    AUTO_FREE char *dir = path_dir(path);
    const int r = dir_make(dir, 0777, error);
    /* A file is replaced, which takes the right to its folder; anything else is written to. */
    const bool in_place = exists && lstat(path, &st) == 0 && !S_ISREG(st.st_mode);
    if (r == 0 && access(in_place ? path : dir, W_OK) < 0)
        return FAIL(error, errno, "%s: cannot write: %s", path, strerror(errno));
    return r;
}

int file_write(const char *path, const void *bytes, size_t length, struct error *error)
{
    int r = file_check_output(path, NULL, error);
    if (r < 0)
        return r;

    /* A rename would replace a device, a pipe or a link instead of writing to it. */
    struct stat st;
    if (lstat(path, &st) == 0 && !S_ISREG(st.st_mode)) {
        r = write_new(path, bytes, length);
    } else {
        AUTO_FREE char *dir = path_dir(path);
        AUTO_FREE char *draft = xasprintf("%s/.clbugd-%d.part", dir, (int)gettid());
        r = write_new(draft, bytes, length);
        if (r == 0 && rename(draft, path) < 0)
            r = -errno;
        if (r < 0)
            unlink(draft);
    }
    if (r < 0)
        return FAIL(error, -r, "%s: cannot write: %s", path, strerror(-r));
    inputs_exempt(path);
    return 0;
}

bool dir_exists(const char *path)
{
    struct stat st;
    return stat(path, &st) == 0 && S_ISDIR(st.st_mode);
}

int dir_make(const char *path, mode_t mode, struct error *error)
{
    if (dir_exists(path))
        return 0;
    AUTO_FREE char *parent = path_dir(path);
    const int r = str_eq(parent, path) ? 0 : dir_make(parent, 0777, error);
    if (r < 0)
        return r;
    const int code = mkdir(path, mode) < 0 ? errno : 0;
    if (code && !dir_exists(path))
        return FAIL(error, code, "%s: cannot create the folder: %s", path, strerror(code));
    return 0;
}

int dir_list(const char *path, struct strings *out, struct error *error)
{
    struct dirent **entries;
    const int n = scandir(path, &entries, NULL, alphasort);
    if (n < 0)
        return FAIL(error, errno, "%s: cannot list: %s", path, strerror(errno));
    for (int i = 0; i < n; i++) {
        if (entries[i]->d_name[0] != '.')
            strings_take(out, path_join(path, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return 0;
}

static int remove_entry(const char *path, const struct stat *st, int type, struct FTW *walk)
{
    (void)st, (void)type, (void)walk;
    return remove(path) < 0 && errno != ENOENT ? -1 : 0;
}

int dir_remove(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) < 0 && errno != ENOENT ? -errno : 0;
}

char *path_join(const char *dir, const char *name)
{
    return xasprintf("%s%s%s", dir, str_ends(dir, "/") ? "" : "/", name);
}

char *path_dir(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return xstrdup(".");
    return xmemdup(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
