#include "base/confine.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"

/* The kernel may be newer than its headers, so what came after Landlock's first version is here. */
#define ACCESS_FIRST_VERSION ((1ULL << 13) - 1)
#define ACCESS_REFER (1ULL << 13)    /* version 2 */
#define ACCESS_TRUNCATE (1ULL << 14) /* version 3 */
#define ACCESS_TCP 3ULL              /* version 4 */
#define SCOPE_SIGNAL (1ULL << 1)     /* version 6 */

#define ACCESS_READ \
    (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR | LANDLOCK_ACCESS_FS_EXECUTE)
#define ACCESS_WRITE (ACCESS_READ | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE)
#define ACCESS_SCRATCH (~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK))

/* Patterns for glob. A prefix's etc and var are left out: that is where secrets and state live. */
#define PREFIX_PARTS "{bin,sbin,lib,lib32,lib64,libexec,share,include,etc/OpenCL,*-linux-gnu}"
#define SYSTEM_PATHS                                               \
    "{{,/usr,/usr/local}/" PREFIX_PARTS ",/{nix,gnu}/store,/proc," \
    "/sys,/etc/{ld.so.*,localtime,*-release,debian_version}}"
#define PLAIN_DEVICES "/dev/{null,zero,full,random,urandom}"

struct ruleset {
    int fd;
    uint64_t handled;
    const struct strings *hidden;
    int failure; /* the first errno from adding a rule */
};

static pthread_mutex_t hidden_lock = PTHREAD_MUTEX_INITIALIZER;
static struct strings hidden_paths;

static long landlock_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool confine_available(void)
{
    return landlock_version() > 0;
}

static void warn_unconfined(void)
{
    log_warning("%s: kernels run unconfined, and can read and write whatever this user can",
                confine_available() ? CONFINE_OFF_VARIABLE " is set"
                                    : "this Linux kernel has no Landlock");
}

bool confine_wanted(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *off = getenv(CONFINE_OFF_VARIABLE);
    if (confine_available() && !(off && *off))
        return true;
    pthread_once(&once, warn_unconfined);
    return false;
}

void confine_hide(const char *path)
{
    pthread_mutex_lock(&hidden_lock);
    if (path && !strings_has(&hidden_paths, path))
        strings_add(&hidden_paths, path);
    pthread_mutex_unlock(&hidden_lock);
}

void confine_hidden(struct strings *out)
{
    confine_hide(getenv("CREDENTIALS_DIRECTORY"));
    pthread_mutex_lock(&hidden_lock);
    /* Resolved only now: the state directory may have been created since. */
    for (size_t i = 0; i < hidden_paths.count; i++) {
        char *real = realpath(hidden_paths.items[i], NULL);
        if (real)
            strings_take(out, real);
    }
    pthread_mutex_unlock(&hidden_lock);
}

/* What does not exist, or is closed to this user anyway, needs no rule. */
static void add_rule(struct ruleset *set, const char *path, uint64_t access)
{
    AUTO(fd_close) int fd = open(path, O_PATH | O_CLOEXEC);
    struct stat st;
    if (fd < 0 || fstat(fd, &st) < 0)
        return;
    if (!S_ISDIR(st.st_mode))
        access &= ACCESS_WRITE & ~LANDLOCK_ACCESS_FS_READ_DIR;
    const struct landlock_path_beneath_attr rule = { access & set->handled, fd };
    if (syscall(SYS_landlock_add_rule, set->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) < 0 &&
        !set->failure)
        set->failure = errno;
}

static bool is_inside(const char *path, const char *dir)
{
    return str_starts(path, dir) && (str_eq(dir, "/") || path[strlen(dir)] == '/');
}

/* Landlock cannot deny, so a folder with something hidden in it is allowed entry by entry. */
static void allow(struct ruleset *set, const char *path, uint64_t access)
{
    AUTO_FREE char *real = realpath(path, NULL);
    if (!real || strings_has(set->hidden, real))
        return;
    bool holds_hidden = false;
    for (size_t i = 0; i < set->hidden->count; i++)
        holds_hidden |= is_inside(set->hidden->items[i], real);
    if (!holds_hidden) {
        add_rule(set, real, access);
        return;
    }
    AUTO_STRINGS entries = { 0 };
    (void)dir_list(real, &entries, NULL);
    for (size_t i = 0; i < entries.count; i++) {
        struct stat st;
        if (lstat(entries.items[i], &st) == 0 && !S_ISLNK(st.st_mode))
            allow(set, entries.items[i], access);
    }
}

/* Adds what matches `pattern` after the literal text `start`. */
static void expand(const char *start, const char *pattern, struct strings *out)
{
    AUTO_BUF whole = { 0 };
    for (const char *c = start; *c; c++)
        buf_addf(&whole, "%s%c", strchr("\\*?[]{},", *c) ? "\\" : "", *c);
    buf_adds(&whole, pattern);
    AUTO(globfree) glob_t found = { 0 };
    if (glob(whole.data, GLOB_BRACE | GLOB_NOSORT, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            strings_add(out, found.gl_pathv[i]);
}

static void allow_matches(struct ruleset *set, const char *start, const char *pattern,
                          uint64_t access)
{
    AUTO_STRINGS paths = { 0 };
    expand(start, pattern, &paths);
    for (size_t i = 0; i < paths.count; i++)
        allow(set, paths.items[i], access);
}

/* The P of P/lib/..., for the last such lib. NULL if there is none; /var/lib is none. */
static char *prefix_of(const char *dir)
{
    char *at = xstrdup(dir);
    while (strlen(at) > 1) {
        AUTO_FREE char *inner = at;
        at = path_dir(inner);
        if (str_has_word("lib lib32 lib64", path_base(inner)) && !str_ends(at, "/var"))
            return at;
    }
    free(at);
    return NULL;
}

/* A folder that is not plainly one of software may be a home or /tmp: only its libraries show. */
static void allow_libraries_in(struct ruleset *set, const char *dir)
{
    AUTO_FREE char *prefix = prefix_of(dir);
    if (str_has_word("/ /usr /usr/local", prefix ? prefix : "none"))
        return;
    if (prefix)
        allow_matches(set, prefix, "/" PREFIX_PARTS, ACCESS_READ);
    else if (is_inside(dir, "/opt") || is_inside(dir, "/usr"))
        allow(set, dir, ACCESS_READ);
    else
        allow_matches(set, dir, "/{*.so,*.so.*,*.pch,opencl-c*.h}", ACCESS_READ);
}

static void allow_software(struct ruleset *set, const char *path)
{
    AUTO_FREE char *real = realpath(path, NULL);
    if (!real)
        return;
    const bool is_dir = dir_exists(real);
    AUTO_FREE char *dir = is_dir ? xstrdup(real) : path_dir(real);
    if (!is_dir)
        allow(set, real, ACCESS_READ);
    allow_libraries_in(set, dir);
}

/* Wherever the dynamic linker may look. */
static void list_library_folders(struct strings *out)
{
    strings_split(out, getenv("LD_LIBRARY_PATH"), ":");
    strings_split(out, getenv("LD_PRELOAD"), ": ");
    AUTO_STRINGS files = { 0 };
    expand("", "/etc/{ld.so.conf,ld.so.conf.d/*.conf}", &files);
    for (size_t i = 0; i < files.count; i++) {
        AUTO_BUF text = { 0 };
        if (file_read(files.items[i], 65536, &text, NULL) == 0)
            strings_split(out, text.data, "\n");
    }
}

static void add_rules(struct ruleset *set, const struct confinement *c)
{
    add_rule(set, ".", ACCESS_SCRATCH);
    allow_matches(set, "", SYSTEM_PATHS, ACCESS_READ);
    allow_matches(set, "", PLAIN_DEVICES, ACCESS_WRITE);
    for (size_t i = 0; i < c->reads.count; i++)
        allow_matches(set, "", c->reads.items[i], ACCESS_READ);
    for (size_t i = 0; i < c->writes.count; i++)
        allow_matches(set, "", c->writes.items[i], ACCESS_WRITE);

    AUTO_STRINGS software = { 0 };
    list_library_folders(&software);
    strings_add_all(&software, &c->readable);
    for (size_t i = 0; i < software.count; i++)
        if (software.items[i][0] == '/')
            allow_software(set, software.items[i]);

    AUTO_STRINGS more = { 0 };
    strings_split(&more, getenv(CONFINE_READABLE_VARIABLE), ":");
    for (size_t i = 0; i < more.count; i++)
        allow(set, more.items[i], ACCESS_READ);
}

/* Root's capabilities reach around Landlock. It keeps only its way past file modes. */
static int drop_capabilities(void)
{
    struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
    struct __user_cap_data_struct had[2] = { 0 };
    if (syscall(SYS_capget, &header, had) < 0)
        return -1;
    const uint32_t mask = had[0].permitted & (1U << CAP_DAC_OVERRIDE);
    const struct __user_cap_data_struct kept[2] = { { .effective = mask, .permitted = mask } };
    return (int)syscall(SYS_capset, &header, kept);
}

int confine_self(const struct confinement *c, struct error *error)
{
    const long version = landlock_version();
    const uint64_t handled[] = {
        ACCESS_FIRST_VERSION | (version >= 2 ? ACCESS_REFER : 0) |
            (version >= 3 ? ACCESS_TRUNCATE : 0),
        version >= 4 ? ACCESS_TCP : 0,
        version >= 6 ? SCOPE_SIGNAL : 0,
    };
    AUTO(fd_close) int fd = (int)syscall(SYS_landlock_create_ruleset, handled, sizeof handled, 0);
    struct ruleset set = { fd, handled[0], &c->hidden, fd < 0 ? errno : 0 };
    if (!set.failure)
        add_rules(&set, c);
    if (!set.failure && (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || drop_capabilities() < 0 ||
                         syscall(SYS_landlock_restrict_self, fd, 0) < 0))
        set.failure = errno;
    if (set.failure)
        return FAIL(error, set.failure, "cannot confine: %s; %s=1 runs without confinement",
                    strerror(set.failure), CONFINE_OFF_VARIABLE);
    return 0;
}
