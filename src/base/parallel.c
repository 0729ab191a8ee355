#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/mem.h"
#include "base/stop.h"

struct loop {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t i);
    void *context;
    const struct stop_scope *scope;
};

uint32_t parallel_cores(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (uint32_t)CPU_COUNT(&set) : 1;
}

static void *drain(void *argument)
{
    struct loop *loop = argument;
    stop_inherit(loop->scope);
    for (size_t i; (i = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, i);
    return NULL;
}

void parallel_for(size_t count, uint32_t jobs, void (*work)(void *context, size_t i), void *context)
{
    struct loop loop = {
        .count = count, .work = work, .context = context, .scope = stop_current()
    };
    const size_t wanted = MIN(count, jobs);
    AUTO_FREE pthread_t *threads = xcalloc(wanted, sizeof *threads);
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, drain, &loop) == 0)
        started++;
    drain(&loop);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}
