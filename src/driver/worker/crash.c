/*
 * Drivers install signal handlers of their own, and LLVM's lets an abort through without calling
 * the one before it. So sigaction and signal are defined here, ahead of the C library's: our
 * handler stays in place, reports, and then calls the driver's. exit is defined here too, to see
 * who calls.
 */
#include "driver/worker/crash.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/child.h"
#include "driver/wire.h"
#include "driver/worker/printed.h"
#include "driver/worker/threads.h"
#include "driver/worker/trace.h"

typedef int sigaction_fn(int, const struct sigaction *, struct sigaction *);
typedef sighandler_t signal_fn(int, sighandler_t);

static const int fatal_signals[] = { SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGFPE };

static pid_t worker_pid;
static struct sigaction driver_actions[NSIG];

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    static sigaction_fn *real;
    if (!real)
        real = (sigaction_fn *)dlsym(RTLD_NEXT, "sigaction");
    return real(number, action, old);
}

/* A driver may take SIGFPE from us: PoCL steps over each division by zero that way. */
static bool is_kept(int number)
{
    for (size_t i = 0; worker_pid && i < ARRAY_SIZE(fatal_signals); i++)
        if (fatal_signals[i] == number)
            return number != SIGFPE;
    return false;
}

int sigaction(int sig, const struct sigaction *act, struct sigaction *oact)
{
    if (!is_kept(sig))
        return real_sigaction(sig, act, oact);
    const struct sigaction previous = driver_actions[sig];
    if (act)
        driver_actions[sig] = *act;
    if (oact)
        *oact = previous;
    return 0;
}

sighandler_t signal(int sig, sighandler_t handler)
{
    if (!is_kept(sig))
        return ((signal_fn *)dlsym(RTLD_NEXT, "signal"))(sig, handler);
    const sighandler_t previous = driver_actions[sig].sa_handler;
    driver_actions[sig] = (struct sigaction){ .sa_handler = handler };
    return previous;
}

/* A process that the driver forked shares the socket, but is not the worker. */
static bool in_worker(void)
{
    return getpid() == worker_pid;
}

/* Spares the pool the wait while the kernel takes a large process apart. */
static void announce_end(struct child_end end)
{
    printed_spill();
    (void)frame_write(WIRE_ENDING, &end, sizeof end);
}

void exit(int status)
{
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    if (in_worker()) {
        trace_send_from(__builtin_return_address(0));
        announce_end((struct child_end){ .status = status & 0xff });
    }
    _exit(status);
}

static bool driver_handles(int number)
{
    const sighandler_t handler = driver_actions[number].sa_handler;
    return handler != SIG_DFL && handler != SIG_IGN;
}

/* True if the driver may have mended the fault, so that the program can go on. */
static bool offer_to_driver(int number, siginfo_t *info, void *context)
{
    if (!driver_handles(number))
        return false;
    const struct sigaction action = driver_actions[number];
    if (action.sa_flags & SA_RESETHAND)
        driver_actions[number] = (struct sigaction){ .sa_handler = SIG_DFL };
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
    return number != SIGABRT && driver_handles(number);
}

static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    trace_rescue();
    if (in_worker())
        trace_send_interrupted(__builtin_return_address(0), threads_stack_ran_out(info, context));
    if (offer_to_driver(number, info, context))
        return;
    if (in_worker())
        announce_end((struct child_end){ .signal = number });
    /* The limit on core files does not stop a dump into a pipe. */
    prctl(PR_SET_DUMPABLE, 0);
    real_sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
    raise(number);
}

static void on_sample_signal(int number)
{
    (void)number;
    const int saved = errno;
    trace_send_interrupted(__builtin_return_address(0), false);
    errno = saved;
}

void crash_watch_clone(void)
{
    worker_pid = getpid();
}

void crash_watch(void)
{
    trace_prepare();
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, WIRE_SAMPLE_SIGNAL);
    /* A sample must not cut into the report of a crash; a fault in making that report must. */
    const struct sigaction fatal = { .sa_sigaction = on_fatal_signal,
                                     .sa_mask = watched,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER };
    for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++) {
        real_sigaction(fatal_signals[i], &fatal, NULL);
        sigaddset(&watched, fatal_signals[i]);
    }
    const struct sigaction sample = { .sa_handler = on_sample_signal,
                                      .sa_flags = SA_ONSTACK | SA_RESTART };
    real_sigaction(WIRE_SAMPLE_SIGNAL, &sample, NULL);
    threads_watch(&watched);
    worker_pid = getpid();
}
