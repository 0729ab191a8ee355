#include "driver/icd.h"

#include <unistd.h>

#include "base/file.h"
#include "driver/stacks/list.h"

#define SYSTEM_VENDORS "/etc/OpenCL/vendors"
#define MAX_ICD_FILE_BYTES 4096

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *vendors_folder(void)
{
    const char *folder = variable("OPENCL_VENDOR_PATH");
    return folder ? folder : SYSTEM_VENDORS;
}

/* A worker has another working directory. Links stay, since an upgrade may change one. */
static char *absolute_library(const char *name, struct watch *watch)
{
    if (!strchr(name, '/')) {
        watch_soname(watch, name);
        return xstrdup(name);
    }
    AUTO_FREE char *here = name[0] == '/' ? NULL : get_current_dir_name();
    char *path = here ? path_join(here, name) : xstrdup(name);
    watch_path(watch, path);
    return path;
}

int icd_resolve(const char *name, struct watch *watch, char **ret, struct error *error)
{
    if (!str_ends(name, ".icd")) {
        *ret = absolute_library(name, watch);
        return 0;
    }
    AUTO_FREE char *registered = path_join(vendors_folder(), name);
    const char *path = !strchr(name, '/') && access(registered, F_OK) == 0 ? registered : name;
    watch_path(watch, path);
    AUTO_BUF text = { 0 };
    const int r = file_read(path, MAX_ICD_FILE_BYTES, &text, error);
    if (r < 0)
        return r;
    char *line = str_trim(text.data);
    line[strcspn(line, "\r\n")] = '\0';
    if (!line[0])
        return FAIL(error, EINVAL, "%s: names no library", path);
    *ret = absolute_library(line, watch);
    return 0;
}

char *icd_hidden(const struct family *f, struct watch *watch)
{
    AUTO_STRINGS places = { 0 };
    strings_split(&places, f->hides_at, " ");
    size_t i = 0;
    for (; i + 1 < places.count && access(places.items[i], F_OK) < 0; i++)
        watch_path(watch, places.items[i]);
    return absolute_library(places.items[i], watch);
}

static void add_registered(struct icds *icds, const char *name, struct watch *watch)
{
    struct error error;
    AUTO_FREE char *library = NULL;
    if (icd_resolve(name, watch, &library, &error) < 0)
        strings_add(&icds->failures, error.message);
    else if (!strings_has(&icds->registered, library))
        strings_add(&icds->registered, library);
}

/* A machine with no driver has no such folder. */
static void add_folder(struct icds *icds, const char *folder, struct watch *watch)
{
    watch_path(watch, folder);
    AUTO_STRINGS files = { 0 };
    struct error error;
    if (dir_exists(folder) && dir_list(folder, &files, &error) < 0)
        strings_add(&icds->failures, error.message);
    for (size_t i = 0; i < files.count; i++)
        if (str_ends(files.items[i], ".icd"))
            add_registered(icds, files.items[i], watch);
}

void icds_find(struct icds *icds, struct watch *watch)
{
    AUTO_STRINGS named = { 0 };
    strings_split(&named, variable("OCL_ICD_FILENAMES"), ":");
    for (size_t i = 0; i < named.count; i++)
        add_registered(icds, named.items[i], watch);

    /* Whoever sets this variable wants those drivers and no others. */
    const char *vendors = variable("OCL_ICD_VENDORS");
    if (vendors && !dir_exists(vendors)) {
        add_registered(icds, vendors, watch);
    } else if (vendors) {
        add_folder(icds, vendors, watch);
    } else {
        add_folder(icds, vendors_folder(), watch);
        for (size_t i = 0; family_at(i); i++)
            if (family_at(i)->hides_at)
                strings_take(&icds->unregistered, icd_hidden(family_at(i), watch));
    }
}

void icds_clear(struct icds *icds)
{
    strings_free(&icds->registered);
    strings_free(&icds->unregistered);
    strings_free(&icds->failures);
}
