/* Files and folders. Messages name the path. */
#pragma once

#include <sys/types.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/str.h"

/* Appends the file to `out`. More than `limit` bytes is -EFBIG. */
int file_read(const char *path, size_t limit, struct buf *out, struct error *error);
/*
 * Whether file_write would succeed, so that no work is done in vain. Creates the folder. With
 * `start`, it also refuses a file that holds anything that does not start so.
 */
int file_check_output(const char *path, const char *start, struct error *error);
/* Replaces the file in one step: a failure leaves the old one. Refuses an input (inputs.h). */
int file_write(const char *path, const void *bytes, size_t length, struct error *error);
/* Writes everything, through short writes and signals. */
int fd_write(int fd, const void *bytes, size_t length);
/* For AUTO; -1 is no descriptor. */
void fd_close(int *fd);

bool dir_exists(const char *path);
/* Like mkdir -p. */
int dir_make(const char *path, mode_t mode, struct error *error);
/* Adds the paths of the folder's entries, sorted, without the hidden ones. */
int dir_list(const char *path, struct strings *out, struct error *error);
/* Like rm -rf; follows no link. */
int dir_remove(const char *path);

char *path_join(const char *dir, const char *name);
char *path_dir(const char *path);
const char *path_base(const char *path);
