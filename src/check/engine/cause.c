#include "check/engine/cause.h"

#include <pthread.h>

#include "base/mem.h"
#include "base/str.h"
#include "check/engine/lane.h"

#define CAUSES_MAX (1u << (32 - TAG_CAUSE_SHIFT - 2))

/* It never moves, so threads read it with no lock. Pages that are not used cost nothing. */
static struct cause causes[CAUSES_MAX];
static uint32_t n_causes = 1;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static uint32_t find(const struct site *site, const struct reason *reason)
{
    uint32_t number = atomic_load_explicit(&site->causes, memory_order_acquire);
    while (number && causes[number].reason != reason)
        number = causes[number].next;
    return number;
}

uint32_t cause_at(struct site *site, const struct reason *reason)
{
    uint32_t number = find(site, reason);
    if (number)
        return number;
    pthread_mutex_lock(&lock);
    number = find(site, reason);
    if (!number && n_causes < CAUSES_MAX) {
        causes[number = n_causes++] = (struct cause){ site, reason, site->causes };
        site->causes = number;
    }
    pthread_mutex_unlock(&lock);
    return number;
}

const struct cause *cause_get(uint32_t number)
{
    return &causes[number];
}

char *cause_text(uint32_t number)
{
    const struct cause *c = &causes[number];
    if (!c->reason)
        return xstrdup("computes a value that OpenCL leaves open");
    if (str_eq(c->reason->kind, KIND_UNINITIALISED))
        return xasprintf("passes on an uninitialised part of %s", c->reason->text);
    return c->site->builtin ? xasprintf("calls %s, which %s", c->site->builtin, c->reason->text)
                            : xstrdup(c->reason->text);
}

void causes_forget(void)
{
    n_causes = 1;
}

uint32_t causes_count(void)
{
    return n_causes;
}
