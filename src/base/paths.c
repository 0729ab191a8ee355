#include "base/paths.h"

#include <unistd.h>

#include "base/file.h"

static bool exists_in(const char *dir, const char *name)
{
    AUTO_FREE char *path = path_join(dir, name);
    return access(path, F_OK) == 0;
}

/* Programs are built at the top of the tree, and tests in tests/KIND. NULL: not in a build tree. */
static char *build_tree_around(const char *dir)
{
    AUTO_FREE char *parent = path_dir(dir);
    AUTO_FREE char *top = str_eq(path_base(parent), "tests") ? path_dir(parent) : xstrdup(dir);
    return exists_in(top, "config.status") ? MOVE(top) : NULL;
}

/* Where `installed` is if the programs, configured for BINDIR, are really in `dir`. */
static char *relocate(const char *dir, const char *installed)
{
    AUTO_STRINGS from = { 0 };
    AUTO_STRINGS to = { 0 };
    strings_split(&from, BINDIR, "/");
    strings_split(&to, installed, "/");
    size_t common = 0;
    while (common < MIN(from.count, to.count) && str_eq(from.items[common], to.items[common]))
        common++;

    AUTO_BUF path = { 0 };
    buf_adds(&path, dir);
    for (size_t i = common; i < from.count; i++)
        buf_adds(&path, "/..");
    for (size_t i = common; i < to.count; i++)
        buf_addf(&path, "/%s", to.items[i]);
    return buf_take(&path);
}

/* `in_tree` is where the build tree has the thing: absolute, or relative to its top. */
static int find(const char *name, const char *in_tree, const char *installed, char **ret,
                struct error *error)
{
    char program[4096] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        return FAIL(error, errno, "cannot find %s: /proc/self/exe: %s", name, strerror(errno));
    AUTO_FREE char *dir = path_dir(program);
    AUTO_FREE char *tree = build_tree_around(dir);

    AUTO_STRINGS places = { 0 };
    if (tree) {
        strings_take(&places, in_tree[0] == '/' ? xstrdup(in_tree) : path_join(tree, in_tree));
    } else {
        strings_take(&places, relocate(dir, installed));
        strings_add(&places, dir);
        strings_add(&places, installed);
    }
    for (size_t i = 0; i < places.count; i++) {
        AUTO_FREE char *path = path_join(places.items[i], name);
        char *real = realpath(path, NULL);
        if (real) {
            *ret = real;
            return 0;
        }
    }
    return FAIL(error, ENOENT, "%s is missing from %s: %s", name, places.items[0],
                tree ? "run make" : "install clbugd again");
}

int paths_helper(const char *name, char **ret, struct error *error)
{
    return find(name, ".", PKGLIBEXECDIR, ret, error);
}

int paths_data(const char *name, char **ret, struct error *error)
{
    return find(name, TOP_SRCDIR, PKGDATADIR, ret, error);
}
