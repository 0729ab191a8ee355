#include "driver/watch.h"

#include <sys/stat.h>

#include "base/file.h"

static char *state_of(const char *path)
{
    struct stat st;
    if (stat(path, &st) < 0)
        return xstrdup("");
    /* The change time, unlike the other, cannot be set back by whoever copies a file. */
    return xasprintf("%llu %lld %lld.%ld", (unsigned long long)st.st_ino, (long long)st.st_size,
                     (long long)st.st_ctim.tv_sec, st.st_ctim.tv_nsec);
}

void watch_path(struct watch *w, const char *path)
{
    if (strings_has(&w->paths, path))
        return;
    strings_add(&w->paths, path);
    strings_take(&w->states, state_of(path));
}

void watch_soname(struct watch *w, const char *soname)
{
    watch_path(w, "/etc/ld.so.cache");
    AUTO_STRINGS folders = { 0 };
    strings_split(&folders, getenv("LD_LIBRARY_PATH"), ":");
    for (size_t i = 0; i < folders.count; i++) {
        AUTO_FREE char *path = path_join(folders.items[i], soname);
        watch_path(w, path);
    }
}

bool watch_changed(const struct watch *w)
{
    for (size_t i = 0; i < w->paths.count; i++) {
        AUTO_FREE char *now = state_of(w->paths.items[i]);
        if (!str_eq(now, w->states.items[i]))
            return true;
    }
    return false;
}

void watch_clear(struct watch *w)
{
    strings_free(&w->paths);
    strings_free(&w->states);
}
