#include "base/inputs.h"

#include <pthread.h>
#include <search.h>
#include <sys/stat.h>

#include "base/mem.h"

struct seen {
    dev_t device;
    ino_t inode;
    bool exempt;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

static int compare(const void *a, const void *b)
{
    const struct seen *x = a, *y = b;
    return x->device != y->device ? (x->device > y->device) - (x->device < y->device)
                                  : (x->inode > y->inode) - (x->inode < y->inode);
}

static void note(const struct stat *st, bool exempt)
{
    struct seen *fresh = xcalloc(1, sizeof *fresh);
    *fresh = (struct seen){ st->st_dev, st->st_ino, exempt };
    pthread_mutex_lock(&lock);
    struct seen **found = tsearch(fresh, &tree, compare);
    if (!found)
        abort();
    (*found)->exempt |= exempt;
    if (*found != fresh)
        free(fresh);
    pthread_mutex_unlock(&lock);
}

void inputs_add(int fd)
{
    struct stat st;
    if (fstat(fd, &st) == 0 && S_ISREG(st.st_mode))
        note(&st, false);
}

void inputs_exempt(const char *path)
{
    struct stat st;
    if (stat(path, &st) == 0)
        note(&st, true);
}

bool inputs_have(const char *path)
{
    struct stat st;
    if (stat(path, &st) < 0)
        return false;
    pthread_mutex_lock(&lock);
    struct seen **found = tfind(&(struct seen){ st.st_dev, st.st_ino, false }, &tree, compare);
    const bool is_input = found && !(*found)->exempt;
    pthread_mutex_unlock(&lock);
    return is_input;
}
