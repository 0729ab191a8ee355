/* The driver's threads are reached by defining pthread_create here, ahead of the C library's. */
#include "driver/worker/threads.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/mem.h"

#define SIGNAL_STACK_BYTES (256 * 1024)
/* A kernel's private arrays make frames that would leap over the usual page into other memory. */
#define STACK_GUARD_BYTES (64 * 1024 * 1024)
#define SLACK_BYTES 65536
#define LARGEST_FRAME_BYTES (UINT64_C(16) << 30)

typedef int create_fn(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

struct start {
    void *(*routine)(void *);
    void *argument;
};

struct signal_stack {
    void *memory;
    stack_t previous;
};

static sigset_t wanted_signals;
static _Thread_local uint64_t stack_bottom;

static void adopt_thread(struct signal_stack *s)
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *bottom;
        size_t size;
        if (pthread_attr_getstack(&attributes, &bottom, &size) == 0)
            stack_bottom = (uintptr_t)bottom;
        pthread_attr_destroy(&attributes);
    }
    s->memory =
        mmap(NULL, SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (s->memory != MAP_FAILED)
        sigaltstack(&(stack_t){ .ss_sp = s->memory, .ss_size = SIGNAL_STACK_BYTES }, &s->previous);
    /* Mesa starts its threads with every signal blocked. */
    pthread_sigmask(SIG_UNBLOCK, &wanted_signals, NULL);
}

static void leave_thread(void *signal_stack)
{
    const struct signal_stack *s = signal_stack;
    if (s->memory != MAP_FAILED && sigaltstack(&s->previous, NULL) == 0)
        munmap(s->memory, SIGNAL_STACK_BYTES);
}

static void *run_thread(void *argument)
{
    const struct start start = *(struct start *)argument;
    free(argument);
    struct signal_stack s;
    adopt_thread(&s);
    void *result;
    pthread_cleanup_push(leave_thread, &s);
    result = start.routine(start.argument);
    pthread_cleanup_pop(true);
    return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*routine)(void *),
                   void *arg)
{
    create_fn *create = (create_fn *)dlsym(RTLD_NEXT, "pthread_create");
    struct start *start = xmemdup(&(struct start){ routine, arg }, sizeof *start);
    const int code = create(thread, attr, run_thread, start);
    if (code != 0)
        free(start);
    return code;
}

/* Guards take address space only; where that is rationed, do without. */
static void widen_stack_guards(void)
{
    struct rlimit space;
    pthread_attr_t attributes;
    if (sizeof(void *) < 8 || getrlimit(RLIMIT_AS, &space) < 0 || space.rlim_cur != RLIM_INFINITY ||
        pthread_getattr_default_np(&attributes) != 0)
        return;
    pthread_attr_setguardsize(&attributes, STACK_GUARD_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

void threads_watch(const sigset_t *signals)
{
    wanted_signals = *signals;
    widen_stack_guards();
    static struct signal_stack main_stack;
    adopt_thread(&main_stack);
}

static uint64_t stack_pointer(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (uint64_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    return context->uc_mcontext.sp;
#else
    (void)context;
    return stack_bottom - STACK_GUARD_BYTES;
#endif
}

bool threads_stack_ran_out(const siginfo_t *fault, const ucontext_t *context)
{
    const uint64_t address = (uintptr_t)fault->si_addr;
    return fault->si_signo == SIGSEGV && fault->si_code > 0 &&
           address < stack_bottom + SLACK_BYTES && address + LARGEST_FRAME_BYTES > stack_bottom &&
           address + SLACK_BYTES >= stack_pointer(context);
}
