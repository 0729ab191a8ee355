/*
 * A callback sends each as early as can be. But some drivers call back late or never, so the
 * application's own calls look too, and whoever comes first sends it.
 */
#include "capture/layer/later.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/mem.h"

struct waiting {
    struct waiting *next;
    struct snapshot *_Atomic snapshot; /* NULL once someone has taken it */
    cl_event reads;
    atomic_int holders; /* the list and the callback */
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct waiting *oldest, **end = &oldest;

static void append(struct waiting *w)
{
    w->next = NULL;
    pthread_mutex_lock(&mutex);
    *end = w;
    end = &w->next;
    pthread_mutex_unlock(&mutex);
}

static struct waiting *take_all(void)
{
    pthread_mutex_lock(&mutex);
    struct waiting *all = MOVE(oldest);
    end = &oldest;
    pthread_mutex_unlock(&mutex);
    return all;
}

static void send_and_let_go(struct waiting *w, cl_int status)
{
    struct snapshot *s = atomic_exchange(&w->snapshot, NULL);
    if (s) {
        s->obstacle = status < 0 ? EARLIER_FAILURE : s->obstacle;
        snapshot_send(s, CAPTURE_LAUNCH, s->program);
        snapshot_free(s);
    }
    if (--w->holders == 0)
        free(w);
}

/* Those before `stop`, or all. The lock is never held across a call into the driver. */
static void send_ready(const struct waiting *stop)
{
    bool stopped = false;
    for (struct waiting *rest = take_all(); rest;) {
        struct waiting *w = rest;
        rest = w->next;
        stopped |= w == stop;
        cl_int status = CL_QUEUED;
        if (!stopped)
            next.clGetEventInfo(w->reads, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                NULL);
        if (status > CL_COMPLETE) {
            append(w);
        } else {
            next.clReleaseEvent(w->reads);
            send_and_let_go(w, status);
        }
    }
}

/* Callbacks come in any order, but cases must not. */
static void on_complete(cl_event reads, cl_int status, void *context)
{
    (void)reads;
    send_ready(context);
    send_and_let_go(context, status);
}

void later_send(struct snapshot *s, cl_event reads)
{
    struct waiting *w = malloc(sizeof *w);
    /* The snapshot then stays allocated, as the reads will write to it. */
    if (!w)
        return;
    *w = (struct waiting){ .snapshot = s, .reads = reads, .holders = 2 };
    next.clRetainEvent(reads);
    if (next.clSetEventCallback(reads, CL_COMPLETE, on_complete, w) != CL_SUCCESS)
        w->holders--;
    append(w);
}

void later_catch_up(void)
{
    send_ready(NULL);
}
