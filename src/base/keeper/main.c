/*
 * The keeper of one helper; see base/keeper.h. It is a process of its own because the helper may be
 * spinning in a driver, and our parent may be killed outright: neither can be left to clean up.
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/confine.h"
#include "base/file.h"
#include "base/keeper.h"

#define EXIT_CANNOT_RUN 127

struct options {
    struct confinement confinement;
    bool unconfined;
    uint64_t stack_bytes;
    char **command;
};

static void send_note(const struct keeper_note *note)
{
    /* If the parent has gone, the lifeline says so soon enough. */
    (void)send(KEEPER_LIFELINE_FD, note, sizeof *note, MSG_NOSIGNAL);
}

static _Noreturn void give_up(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    _exit(EXIT_CANNOT_RUN);
}

static void parse_options(int argc, char **argv, struct options *o)
{
    for (int letter; (letter = getopt(argc, argv, "+us:r:R:W:x:")) != -1;) {
        if (letter == 'R' || letter == 'W')
            strings_add(letter == 'R' ? &o->confinement.reads : &o->confinement.writes, optarg);
        else if (letter == 'u')
            o->unconfined = true;
        else if (letter == 'r')
            strings_add(&o->confinement.readable, optarg);
        else if (letter == 'x')
            strings_add(&o->confinement.hidden, optarg);
        else if (letter != 's' || str_to_u64(optarg, UINT64_MAX, &o->stack_bytes) < 0)
            give_up(KEEPER_PROGRAM, "bad option");
    }
    if (optind == argc || fcntl(KEEPER_LIFELINE_FD, F_SETFD, FD_CLOEXEC) < 0)
        give_up(KEEPER_PROGRAM, "only clbugd and bugctl run this program");
    o->command = argv + optind;
    strings_add(&o->confinement.readable, o->command[0]);
}

/* A driver may load what it compiles from the scratch folder, so that must allow execution. */
static bool make_scratch(struct keeper_note *note)
{
    const char *const places[] = { getenv("TMPDIR"), getenv("CACHE_DIRECTORY"), "/tmp", "/var/tmp",
                                   "/dev/shm" };
    for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
        AUTO_FREE char *place = places[i] ? realpath(places[i], NULL) : NULL;
        struct statvfs fs;
        if (!place || statvfs(place, &fs) < 0 || (fs.f_flag & ST_NOEXEC))
            continue;
        snprintf(note->scratch, sizeof note->scratch, "%s/clbugd-XXXXXX", place);
        if (mkdtemp(note->scratch))
            return true;
    }
    return false;
}

static void set_limits(const struct options *o)
{
    const struct rlimit no_core = { 0, 0 };
    setrlimit(RLIMIT_CORE, &no_core);
    struct rlimit stack;
    if (o->stack_bytes > 0 && getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = MIN(o->stack_bytes, stack.rlim_max);
        setrlimit(RLIMIT_STACK, &stack);
    }
    /* When memory runs out, a helper is what the machine can best spare. */
    AUTO(fd_close) int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    (void)fd_write(score, "1000", 4);
}

static _Noreturn void become_helper(const struct options *o, struct keeper_note *note, pid_t keeper)
{
    if (setpgid(0, 0) < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != keeper)
        give_up(o->command[0], "lost its keeper");
    note->pid = getpid();
    send_note(note);

    static const char *const folders[] = { "HOME", "PWD", "TMPDIR", "XDG_CACHE_HOME" };
    for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
        setenv(folders[i], note->scratch, 1);
    if (chdir(note->scratch) < 0)
        give_up(note->scratch, strerror(errno));
    set_limits(o);
    struct error error;
    if (!o->unconfined && confine_self(&o->confinement, &error) < 0)
        give_up(o->command[0], error.message);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execv(o->command[0], o->command);
    give_up(o->command[0], strerror(errno));
}

/* Leaves the helper a zombie, so that its number names no other process while the parent has it. */
static void notice_end(struct keeper_note *note)
{
    siginfo_t info = { 0 };
    if (waitid(P_PID, (id_t)note->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || !info.si_pid)
        return;
    kill(-note->pid, SIGKILL);
    note->ended = true;
    note->end = info.si_code == CLD_EXITED ? (struct child_end){ .status = info.si_status }
                                           : (struct child_end){ .signal = info.si_status };
    send_note(note);
}

static void watch(struct keeper_note *note, int child_signals)
{
    /* A rule about a folder in /proc holds only while the kernel remembers that folder. */
    AUTO_FREE char *threads = xasprintf("/proc/%d/task", (int)note->pid);
    AUTO(fd_close) int remembered = open(threads, O_PATH | O_CLOEXEC);

    struct pollfd fds[] = { { KEEPER_LIFELINE_FD, POLLIN, 0 }, { child_signals, POLLIN, 0 } };
    while (TEMP_FAILURE_RETRY(poll(fds, note->ended ? 1 : 2, -1)) > 0 && !fds[0].revents) {
        struct signalfd_siginfo info;
        if (read(child_signals, &info, sizeof info) > 0)
            notice_end(note);
    }
}

/* Orphans come to us, even those that left the helper's process group. */
static void kill_adopted(void)
{
    AUTO_FREE char *mark = xasprintf("\nPPid:\t%d\n", (int)getpid());
    AUTO_STRINGS entries = { 0 };
    (void)dir_list("/proc", &entries, NULL);
    for (size_t i = 0; i < entries.count; i++) {
        uint64_t pid;
        AUTO_FREE char *path = path_join(entries.items[i], "status");
        AUTO_BUF status = { 0 };
        if (str_to_u64(path_base(entries.items[i]), INT32_MAX, &pid) == 0 &&
            file_read(path, 65536, &status, NULL) == 0 && strstr(status.data, mark))
            kill((pid_t)pid, SIGKILL);
    }
}

static void clear_away(const struct keeper_note *note)
{
    kill(note->pid, SIGKILL);
    kill(-note->pid, SIGKILL);
    /* First now, since a helper that is stuck in a GPU driver may never end. */
    (void)dir_remove(note->scratch);
    waitpid(note->pid, NULL, 0);
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        kill_adopted();
        waitpid(-1, NULL, 0);
    }
    (void)dir_remove(note->scratch);
}

/*
 * A service manager signals every process of a service. That is for our parent to act on, and must
 * not look like a crash of the helper, which inherits this.
 */
static void ignore_stop_signals(void)
{
    signal(SIGHUP, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
}

static int watch_for_children(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

int main(int argc, char **argv)
{
    closefrom(KEEPER_LIFELINE_FD + 1);
    ignore_stop_signals();
    static struct options options;
    parse_options(argc, argv, &options);
    const int child_signals = watch_for_children();
    if (child_signals < 0)
        give_up(KEEPER_PROGRAM, strerror(errno));

    static struct keeper_note note;
    if (!make_scratch(&note))
        give_up("no scratch folder", "set TMPDIR to a folder that allows writing and execution");
    const pid_t keeper = getpid();
    note.pid = fork();
    if (note.pid == 0)
        become_helper(&options, &note, keeper);
    if (note.pid < 0) {
        const int code = errno;
        rmdir(note.scratch);
        give_up(options.command[0], strerror(code));
    }
    close(FRAME_FD);
    watch(&note, child_signals);
    clear_away(&note);
    _exit(0);
}
