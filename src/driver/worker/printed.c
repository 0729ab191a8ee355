#include "driver/worker/printed.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "driver/wire.h"

/* A write that would pass the end may fail whole, so the end is well beyond what is kept. */
#define FILE_BYTES (4 * (off_t)WIRE_MAX_PRINTED)
#define SPILL_BYTES 2048

static int file = -1;
static off_t file_bytes = FILE_BYTES;

int printed_open(struct error *error)
{
    /* Even a file in memory obeys ulimit -f. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < FILE_BYTES)
        file_bytes = (off_t)limit.rlim_cur;
    file = memfd_create("printed", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0 || ftruncate(file, file_bytes) < 0 || fcntl(file, F_ADD_SEALS, F_SEAL_GROW) < 0)
        return FAIL(error, errno, "cannot make a file for printf: %s", strerror(errno));
    setvbuf(stdout, NULL, _IOLBF, 0);
    return 0;
}

void printed_begin(void)
{
    fflush(stdout);
    dup2(file, STDOUT_FILENO);
}

bool printed_end(struct buf *out)
{
    fflush(stdout);
    clearerr(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);

    const off_t length = lseek(file, 0, SEEK_CUR);
    if (length <= 0)
        return true;
    const size_t kept = MIN((size_t)length, WIRE_MAX_PRINTED);
    AUTO_FREE char *text = xcalloc(kept, 1);
    const bool whole = pread(file, text, kept, 0) == length && length < file_bytes;
    buf_add(out, text, kept);
    lseek(file, 0, SEEK_SET);
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, file_bytes);
    return whole;
}

void printed_spill(void)
{
    char text[SPILL_BYTES];
    const off_t length = lseek(file, 0, SEEK_CUR);
    const off_t kept = MIN(length, SPILL_BYTES);
    if (kept > 0 && pread(file, text, (size_t)kept, length - kept) == kept)
        (void)fd_write(STDERR_FILENO, text, (size_t)kept);
}
