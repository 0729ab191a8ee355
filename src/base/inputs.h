/* The files that this process has read, which no output may replace. Any thread may call these. */
#pragma once

#include <stdbool.h>

/* For a file that is open to be read. */
void inputs_add(int fd);
/* The file is not an input, read or not: we wrote it, or were asked to bring it up to date. */
void inputs_exempt(const char *path);
/* By whatever name or link it was reached. */
bool inputs_have(const char *path);
