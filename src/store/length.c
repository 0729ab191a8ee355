/*
 * SQLite reads the missing end of a file as zeros, so it accepts a database that has lost part of a
 * page, or any pages while its WAL holds others. But an unfinished checkpoint leaves a short file
 * too, and then the WAL has what is missing. The offsets are those of SQLite's file format.
 */
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "store/private.h"

#define MAGIC "SQLite format 3"

enum { HEADER_SIZE = 100, WAL_HEADER_SIZE = 32, FRAME_HEADER_SIZE = 24, LOCK_BYTE = 1 << 30 };

static uint32_t big_endian(const uint8_t *b)
{
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

/* Whether it has every page after the `whole` first ones. Frames with other salts are stale. */
static bool wal_has_rest(const char *path, uint32_t page_size, uint32_t whole, uint32_t pages)
{
    AUTO_FREE char *wal = xasprintf("%s-wal", path);
    AUTO(fd_close) int fd = open(wal, O_RDONLY | O_CLOEXEC);
    AUTO_FREE uint8_t *found = xcalloc((pages - whole) / 8 + 1, 1);
    /* The page of the lock byte is never written. */
    uint32_t missing =
        pages - whole - (whole <= LOCK_BYTE / page_size && LOCK_BYTE / page_size < pages);
    uint8_t salts[8], frame[FRAME_HEADER_SIZE];
    for (off_t at = WAL_HEADER_SIZE; pread(fd, salts, sizeof salts, 16) == sizeof salts &&
                                     pread(fd, frame, sizeof frame, at) == sizeof frame &&
                                     !memcmp(frame + 8, salts, sizeof salts);
         at += FRAME_HEADER_SIZE + page_size) {
        const uint32_t i = big_endian(frame) - whole - 1;
        if (i < pages - whole && !(found[i / 8] & 1 << i % 8)) {
            found[i / 8] |= (uint8_t)(1 << i % 8);
            missing--;
        }
    }
    return missing == 0;
}

int store_check_length(struct store *store, const char *path, struct error *error)
{
    /* To close a descriptor of our own would drop the locks of the whole process. */
    sqlite3_file *file = NULL;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    uint8_t header[HEADER_SIZE] = { 0 };
    sqlite3_int64 size = 0, later = 0;
    /* If these fail, so does the first query, which says why. */
    file->pMethods->xRead(file, header, sizeof header, 0);
    file->pMethods->xFileSize(file, &size);
    if (size == 0 || memcmp(header, MAGIC, MIN((size_t)size, sizeof MAGIC)) != 0)
        return 0;

    const uint32_t page_size = MAX((uint32_t)header[16] << 8 | (uint32_t)header[17] << 16, 512);
    const uint32_t pages = MAX(big_endian(header + 28), 1), whole = (uint32_t)(size / page_size);
    if (whole >= pages || wal_has_rest(path, page_size, whole, pages))
        return 0;
    file->pMethods->xFileSize(file, &later);
    return later != size ? 0 : store_malformed(store, "it is cut short", error);
}
