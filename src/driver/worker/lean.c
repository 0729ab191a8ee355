#include "driver/worker/lean.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

#define HEADER_NAME "opencl-c.h"
#define HEADER_MAX_BYTES (16u << 20)

/* A driver may build in a thread of its own. */
static const char *_Atomic lean_source, *_Atomic lean_options;
static atomic_bool was_used;

void lean_begin(const char *source, const char *options)
{
    was_used = false;
    lean_options = options;
    lean_source = source;
}

bool lean_end(void)
{
    lean_source = NULL;
    return was_used;
}

struct word {
    const char *text;
    size_t length;
};

/* The builtin that the line declares from its start to its end; of no length if there is none. */
static struct word declared_by(const char *line, size_t length)
{
    const char *end = memrchr(line, '(', length);
    if (!end || !islower((unsigned char)line[0]) || memcmp(line + length - 2, ");", 2) != 0 ||
        !memmem(line, (size_t)(end - line), " __ovld ", strlen(" __ovld ")))
        return (struct word){ line, 0 };
    while (end[-1] == ' ')
        end--;
    const char *start = end;
    while (start > line && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    return (struct word){ start, (size_t)(end - start) };
}

static bool is_in(const char *text, struct word w)
{
    return memmem(text, strlen(text), w.text, w.length);
}

/* The lines keep their numbers. */
static void leave_out_unnamed(const char *header, const char *source, struct buf *out)
{
    struct word last = { header, 0 };
    bool is_named = true;
    for (const char *line = header; *line;) {
        const size_t length = (size_t)(strchrnul(line, '\n') - line);
        const struct word name = declared_by(line, length);
        /* Overloads stand together. */
        if (name.length != last.length || memcmp(name.text, last.text, name.length) != 0)
            is_named = is_in(source, name) || is_in(lean_options, name);
        last = name;
        buf_add(out, line, is_named ? length : 0);
        buf_add(out, "\n", 1);
        line += length + (line[length] != '\0');
    }
}

/* -1 leaves it to the real file. */
static int open_lean_header(const char *path)
{
    const char *source = lean_source;
    if (!source || !str_eq(path_base(path), HEADER_NAME))
        return -1;
    AUTO_BUF header = { 0 };
    AUTO_BUF lean = { 0 };
    /* The reading comes through open too. */
    lean_source = NULL;
    const int r = file_read(path, HEADER_MAX_BYTES, &header, NULL);
    lean_source = source;
    if (r < 0)
        return -1;
    leave_out_unnamed(buf_text(&header), source, &lean);
    int fd = memfd_create(HEADER_NAME, MFD_CLOEXEC);
    if (fd < 0)
        return -1;
    if (fd_write(fd, lean.data, lean.length) < 0 || lseek(fd, 0, SEEK_SET) < 0) {
        fd_close(&fd);
        return -1;
    }
    was_used = true;
    return fd;
}

/* The worker exports it under both of the C library's names, so the driver's calls come here. */
int lean_open(const char *path, int flags, ...) __asm__("open");
int lean_open64(const char *path, int flags, ...) __asm__("open64") __attribute__((alias("open")));

int lean_open(const char *path, int flags, ...)
{
    mode_t mode = 0;
    if ((flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE) {
        va_list more;
        va_start(more, flags);
        mode = va_arg(more, mode_t);
        va_end(more);
    }
    const int fd = (flags & O_ACCMODE) == O_RDONLY ? open_lean_header(path) : -1;
    return fd >= 0 ? fd : openat(AT_FDCWD, path, flags, mode);
}
