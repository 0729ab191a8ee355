/* git bisect only keeps the books: its own checkouts would overwrite ignored files. */
#include "versions/checkout.h"

#include <fcntl.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/process.h"

/* These tell our bisection from the user's own. */
#define OLD "clbugd-old"
#define NEW "clbugd-new"

enum { ONLY_SKIPPED_LEFT = 2, MERGE_BASE_IS_NEW = 3, BRANCH_MAX = 4096 };

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Returns git's exit status. In a hook, the variables would point it at another repository. */
static int git(const char *dir, const char *const *words, bool with_errors, struct buf *out,
               struct error *error)
{
    AUTO_STRINGS argv = { 0 };
    strings_split(&argv, "env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE git -C", " ");
    strings_add(&argv, dir);
    for (; *words; words++)
        strings_add(&argv, *words);
    return process_run(&(const struct process){ .argv = (const char *const *)argv.items,
                                                .out = out,
                                                .with_errors = with_errors },
                       error);
}

static int git_failure(const char *dir, const char *command, const struct buf *out,
                       struct error *error)
{
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, buf_text(out), "\n\t");
    AUTO_FREE char *text = strings_join(&lines, " ");
    return FAIL(error, EIO, "git %s failed in %s: %s", command, dir, text);
}

static int git_do(const char *dir, const char *const *words, struct error *error)
{
    AUTO_BUF out = { 0 };
    const int r = git(dir, words, true, &out, error);
    return r > 0 ? git_failure(dir, words[0], &out, error) : r;
}

/* What it prints, without the last newline, for the caller to free; NULL if it fails. */
static char *git_ask(const char *dir, const char *const *words)
{
    AUTO_BUF out = { 0 };
    if (git(dir, words, false, &out, NULL) != 0)
        return NULL;
    buf_truncate(&out, out.length - str_ends(buf_text(&out), "\n"));
    return buf_take(&out);
}

static bool has_file(const struct checkout *c, const char *name)
{
    AUTO_FREE char *path = path_join(c->git_dir, name);
    return access(path, F_OK) == 0;
}

/* Of tracked files. */
static bool has_changes(const struct checkout *c)
{
    AUTO_FREE char *changes = git_ask(
        c->top, WORDS("status", "--porcelain", "--untracked-files=no", "--ignore-submodules"));
    return !changes || *changes;
}

/* Most likely the build made them, but the user may have. */
static int set_changes_aside(const struct checkout *c, struct error *error)
{
    if (!has_changes(c))
        return 0;
    AUTO_FREE char *commit = git_ask(c->top, WORDS("rev-parse", "--short", "HEAD"));
    AUTO_FREE char *output = xasprintf("--output=%s/clbugd-changes-%s-%jd.patch", c->git_dir,
                                       commit ?: "HEAD", (intmax_t)time(NULL));
    const int r = git_do(c->top, WORDS("diff-index", "--binary", output, "HEAD", "--"), error);
    if (r < 0)
        return r;
    log_warning("tracked files have changed; the changes are undone, and kept in %s",
                strchr(output, '=') + 1);
    return git_do(c->top, WORDS("reset", "--quiet", "--hard"), error);
}

int checkout_give_back(struct checkout *c, struct error *error)
{
    AUTO_FREE char *home = MOVE(c->home);
    if (!home)
        return 0;
    int r = set_changes_aside(c, error);
    /* Only what a build has made can be in the way of the files that were there before. */
    if (r >= 0 && git_do(c->top, WORDS("checkout", "--quiet", home, "--"), NULL) < 0)
        r = git_do(c->top, WORDS("checkout", "--quiet", "--force", home, "--"), error);
    if (r >= 0)
        r = git_do(c->top, WORDS("bisect", "reset"), error);
    return r < 0 ? FAIL(error, -r, "%s; to put it back: git bisect reset; git checkout %s",
                        error->message, home)
                 : 0;
}

static char *present_branch(const struct checkout *c)
{
    char *branch = git_ask(c->top, WORDS("branch", "--show-current"));
    if (branch && !*branch)
        free(MOVE(branch));
    return branch;
}

static int recover(struct checkout *c, struct error *error)
{
    AUTO_FREE char *term = git_ask(c->top, WORDS("bisect", "terms", "--term-old"));
    if (!str_eq(term, OLD))
        return FAIL(error, EBUSY, "%s is in another bisection; end that with `git bisect reset`",
                    c->top);
    /* If it is on a branch, the user has been back since. */
    AUTO_FREE char *branch = present_branch(c);
    if (branch)
        return git_do(c->top, WORDS("bisect", "reset"), error);
    AUTO_FREE char *path = path_join(c->git_dir, "BISECT_START");
    AUTO_BUF start = { 0 };
    const int r = file_read(path, BRANCH_MAX, &start, error);
    if (r < 0)
        return r;
    c->home = xmemdup(buf_text(&start), strcspn(buf_text(&start), "\n"));
    return checkout_give_back(c, error);
}

int checkout_open(const char *dir, struct checkout *c, struct error *error)
{
    const char *const *const find_top = WORDS("rev-parse", "--show-toplevel");
    c->top = git_ask(dir, find_top);
    c->git_dir = git_ask(dir, WORDS("rev-parse", "--absolute-git-dir"));
    if (!c->top || !c->git_dir)
        return git_do(dir, find_top, error) ?: FAIL(error, EIO, "%s is no git checkout", dir);
    c->lock = open(c->git_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (c->lock < 0 || (flock(c->lock, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK))
        return FAIL(error, errno, "cannot take %s: %s", c->top,
                    errno == EWOULDBLOCK ? "another bugctl bisect runs there" : strerror(errno));
    const int r = has_file(c, "BISECT_START") ? recover(c, error) : 0;
    if (r < 0)
        return r;
    if (has_changes(c) || has_file(c, "MERGE_HEAD") || has_file(c, "CHERRY_PICK_HEAD"))
        return FAIL(error, EBUSY, "%s has changes that are not committed; commit or stash them",
                    c->top);
    return 0;
}

void checkout_close(struct checkout *c)
{
    struct error error;
    if (checkout_give_back(c, &error) < 0)
        log_warning("%s", error.message);
    fd_close(&c->lock);
    free(c->top);
    free(c->git_dir);
}

int checkout_resolve(const struct checkout *c, const char *revision, char **ret,
                     struct error *error)
{
    /* In two steps, since a revision such as :/text takes all that follows it. */
    AUTO_FREE char *object =
        git_ask(c->top, WORDS("rev-parse", "--verify", "--end-of-options", revision));
    AUTO_FREE char *peeled = xasprintf("%s^{commit}", object ?: "");
    char *commit =
        object && *object != '^' ? git_ask(c->top, WORDS("rev-parse", "--verify", peeled)) : NULL;
    if (!commit)
        return FAIL(error, EINVAL, "%s has no commit '%s'", c->top, revision);
    *ret = commit;
    return 0;
}

char *checkout_subject(const struct checkout *c, const char *commit)
{
    return git_ask(c->top,
                   WORDS("show", "--no-patch", "--no-show-signature", "--format=%s", commit))
               ?: xstrdup("");
}

bool checkout_is_ancestor(const struct checkout *c, const char *older, const char *newer)
{
    return git_do(c->top, WORDS("merge-base", "--is-ancestor", older, newer), NULL) == 0;
}

int checkout_borrow(struct checkout *c, struct error *error)
{
    AUTO_FREE char *home = present_branch(c);
    int r = home ? 0 : checkout_resolve(c, "HEAD", &home, error);
    if (r >= 0)
        r = git_do(c->top,
                   WORDS("bisect", "start", "--no-checkout", "--term-old", OLD, "--term-new", NEW),
                   error);
    if (r >= 0)
        c->home = MOVE(home);
    return r;
}

int checkout_switch(const struct checkout *c, const char *commit, struct error *error)
{
    const int r = set_changes_aside(c, error);
    if (r < 0)
        return r;
    return git_do(c->top, WORDS("checkout", "--quiet", "--detach", "--no-overwrite-ignore", commit),
                  error) < 0
               ? -EEXIST
               : 0;
}

int checkout_mark(const struct checkout *c, const char *commit, enum mark mark, char **ret_next,
                  struct error *error)
{
    static const char *const terms[] = { [MARK_OLD] = OLD, [MARK_NEW] = NEW, [MARK_SKIP] = "skip" };
    AUTO_BUF out = { 0 };
    buf_addc(&out, '\n');
    const int status = git(c->top, WORDS("bisect", terms[mark], commit), true, &out, error);
    if (status == MERGE_BASE_IS_NEW)
        return FAIL(error, EDOM,
                    "the merge base %.12s has the bug too, which was fixed on the way to --good;"
                    " to find that fix, give the base as --bad",
                    commit);
    if (status != 0 && status != ONLY_SKIPPED_LEFT)
        return status < 0 ? status : git_failure(c->top, "bisect", &out, error);
    if (strstr(buf_text(&out), "\nBisecting: "))
        return checkout_resolve(c, "BISECT_HEAD", ret_next, error);
    *ret_next = NULL;
    return 0;
}

int checkout_candidates(const struct checkout *c, struct strings *out, struct error *error)
{
    static const char newest[] = "refs/bisect/" NEW, old_ones[] = "--glob=refs/bisect/" OLD "-*";
    AUTO_FREE char *list = git_ask(c->top, WORDS("rev-list", newest, "--not", old_ones, "--"));
    strings_split(out, list, "\n");
    return out->count ? 0 : FAIL(error, EIO, "git bisect has left no commit in %s", c->top);
}
