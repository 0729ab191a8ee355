/* A side file is named after its contents, so a buffer that many launches read is stored once. */
#include "capture/folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "capture/record.h"

#define INLINE_BYTES_MAX 16384
#define NUMBER_DIGITS 6

static uint32_t number_of(const char *path)
{
    const char *name = path_base(path);
    const bool numbered = strspn(name, "0123456789") == NUMBER_DIGITS && name[NUMBER_DIGITS] == '-';
    return numbered ? (uint32_t)strtoul(name, NULL, 10) : 0;
}

int folder_open(const char *path, struct folder *ret, struct error *error)
{
    AUTO_STRINGS entries = { 0 };
    int r = dir_make(path, 0777, error);
    if (r == 0)
        r = dir_list(path, &entries, error);
    if (r < 0)
        return r;
    if (access(path, W_OK) < 0)
        return FAIL(error, errno, "cannot write to %s: %s", path, strerror(errno));
    *ret = (struct folder){ .path = xstrdup(path) };
    for (size_t i = 0; i < entries.count; i++)
        ret->last = MAX(ret->last, number_of(entries.items[i]));
    return 0;
}

void folder_clear(struct folder *f)
{
    free(MOVE(f->path));
}

static int put(struct folder *f, const char *name, const void *bytes, size_t size,
               struct error *error)
{
    AUTO_FREE char *path = path_join(f->path, name);
    const int r = file_write(path, bytes, size, error);
    f->bytes += r < 0 ? 0 : size;
    return r;
}

struct digest folder_prepare(struct kernel_case *c)
{
    for (const struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++)
        for (struct arg *a = l->args; a && a < l->args + l->n_args; a++)
            if (arg_is_memory(a) && a->in.bytes && a->size > INLINE_BYTES_MAX)
                a->side_file = xasprintf("data/%s.dat", digest_of(a->in.bytes, a->size).hex);
    /* A program's case has the name of its build. */
    free(c->name);
    c->name = xstrdup("");
    AUTO_FREE char *text = case_write(c);
    return digest_of(text, strlen(text));
}

static int write_side_files(struct folder *f, struct launch *l, struct error *error)
{
    for (struct arg *a = l->args; a && a < l->args + l->n_args; a++) {
        if (!a->side_file)
            continue;
        AUTO_FREE char *path = path_join(f->path, a->side_file);
        if (access(path, F_OK) < 0 && put(f, a->side_file, a->in.bytes, a->size, error) < 0)
            return -EIO;
    }
    return 0;
}

int folder_add(struct folder *f, struct kernel_case *c, const char *label, char **ret_path,
               struct error *error)
{
    if (f->last >= CAPTURE_CASES_MAX)
        return FAIL(error, ENOSPC, "%s has run out of numbers; capture into a new folder", f->path);
    for (size_t i = 0; i < c->n_launches; i++)
        if (write_side_files(f, &c->launches[i], error) < 0)
            return -EIO;
    free(c->name);
    c->name = xasprintf("%0*u-%.100s", NUMBER_DIGITS, f->last + 1, label);
    AUTO_FREE char *name = xasprintf("%s%s", c->name, c->language->suffix);
    AUTO_FREE char *text = case_write(c);
    const int r = put(f, name, text, strlen(text), error);
    if (r < 0)
        return r;
    f->last++;
    *ret_path = path_join(f->path, name);
    return 0;
}

void folder_remove(struct folder *f, const char *path)
{
    struct stat st;
    if (stat(path, &st) < 0 || unlink(path) < 0)
        return;
    f->bytes -= MIN(f->bytes, (uint64_t)st.st_size);
    f->last -= number_of(path) == f->last;
}

int folder_add_output(struct folder *f, uint32_t number, uint32_t index, const void *bytes,
                      size_t size, struct error *error)
{
    AUTO_FREE char *name = xasprintf("outputs/%0*u-%u.dat", NUMBER_DIGITS, number, index);
    return put(f, name, bytes, size, error);
}
