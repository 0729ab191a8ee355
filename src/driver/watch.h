/* Notices, by stat alone, that a file or folder has changed, appeared or gone. Zero is empty. */
#pragma once

#include "base/str.h"

struct watch {
    struct strings paths;
    struct strings states; /* one for each path */
};

void watch_path(struct watch *w, const char *path);
/* Watches what decides which file the dynamic linker takes for this name. */
void watch_soname(struct watch *w, const char *soname);
bool watch_changed(const struct watch *w);
void watch_clear(struct watch *w);
