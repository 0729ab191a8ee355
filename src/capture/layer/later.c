/*
 * A callback makes each call as early as can be. But some drivers call back late or never, so the
 * application's own calls look too, and whoever comes first makes it.
 */
#include "capture/layer/later.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/mem.h"
#include "capture/layer/locks.h"

struct waiting {
    struct waiting *next;
    later_fn *_Atomic function; /* NULL once someone has taken it */
    void *context;
    cl_event event;
    atomic_int holders; /* the list and the callback */
};

static struct waiting *oldest, **end = &oldest;

/* What the parent waits for is the parent's to tell. */
static void forget_in_child(void)
{
    oldest = NULL;
    end = &oldest;
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, forget_in_child);
}

static void append(struct waiting *w)
{
    w->next = NULL;
    tables_lock();
    *end = w;
    end = &w->next;
    tables_unlock();
}

static struct waiting *take_all(void)
{
    tables_lock();
    struct waiting *all = MOVE(oldest);
    end = &oldest;
    tables_unlock();
    return all;
}

static void call_and_let_go(struct waiting *w, cl_int status)
{
    later_fn *function = atomic_exchange(&w->function, NULL);
    if (function)
        function(w->context, status);
    if (--w->holders == 0)
        free(w);
}

/* Those before `stop`, or all. The lock is never held across a call into the driver. */
static void call_ready(const struct waiting *stop)
{
    bool stopped = false;
    for (struct waiting *rest = take_all(); rest;) {
        struct waiting *w = rest;
        rest = w->next;
        stopped |= w == stop;
        cl_int status = CL_QUEUED;
        if (!stopped)
            next.clGetEventInfo(w->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                NULL);
        if (status > CL_COMPLETE) {
            append(w);
        } else {
            next.clReleaseEvent(w->event);
            call_and_let_go(w, status);
        }
    }
}

/* Callbacks come in any order, but cases must not. */
static void on_complete(cl_event event, cl_int status, void *context)
{
    (void)event;
    call_ready(context);
    call_and_let_go(context, status);
}

void later_call(cl_event event, later_fn *function, void *context)
{
    struct waiting *w = malloc(sizeof *w);
    if (!w)
        return;
    *w = (struct waiting){ .function = function, .context = context, .event = event, .holders = 2 };
    next.clRetainEvent(event);
    if (next.clSetEventCallback(event, CL_COMPLETE, on_complete, w) != CL_SUCCESS)
        w->holders--;
    append(w);
}

void later_catch_up(void)
{
    call_ready(NULL);
}
