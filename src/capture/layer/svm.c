#include "capture/layer/svm.h"

#include <search.h>
#include <string.h>

#include "base/mem.h"
#include "capture/layer/locks.h"

typedef void (*free_fn)(cl_command_queue queue, cl_uint count, void **pointers, void *context);

static void *allocations;
static uintptr_t lowest = UINTPTR_MAX, highest; /* of all that there have been */

/* Ranges that overlap are equal. */
static int compare(const void *a, const void *b)
{
    const struct allocation *x = a, *y = b;
    return x->start < y->start ? -(y->start - x->start >= x->size) : x->start - y->start >= y->size;
}

static struct allocation *find(uintptr_t address)
{
    struct allocation *const *found =
        tfind(&(struct allocation){ .start = address, .size = 1 }, &allocations, compare);
    return found ? *found : NULL;
}

bool svm_find(uintptr_t address, struct allocation *ret)
{
    tables_lock();
    const struct allocation *a = find(address);
    if (a)
        *ret = *a;
    tables_unlock();
    return a != NULL;
}

bool svm_is_mentioned(const void *bytes, size_t size)
{
    bool found = false;
    tables_lock();
    for (size_t i = 0; allocations && !found && i < size / sizeof(uintptr_t); i++) {
        uintptr_t word;
        memcpy(&word, (const char *)bytes + i * sizeof word, sizeof word);
        found = word >= lowest && word < highest && find(word);
    }
    tables_unlock();
    return found;
}

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *pointer = next.clSVMAlloc(context, flags, size, alignment);
    struct allocation *a = pointer ? malloc(sizeof *a) : NULL;
    if (!a)
        return pointer;
    *a = (struct allocation){ (uintptr_t)pointer, size, flags };
    tables_lock();
    /* Those that went with their context were never freed by name. */
    for (struct allocation *const *found; (found = tfind(a, &allocations, compare));) {
        struct allocation *stale = *found;
        tdelete(stale, &allocations, compare);
        free(stale);
    }
    lowest = MIN(lowest, a->start);
    highest = MAX(highest, a->start + size);
    if (!tsearch(a, &allocations, compare))
        free(a);
    tables_unlock();
    return pointer;
}

static void forget(const void *pointer)
{
    tables_lock();
    struct allocation *a = find((uintptr_t)pointer);
    if (a)
        tdelete(a, &allocations, compare);
    tables_unlock();
    free(a);
}

static void release(cl_context context, void *pointer)
{
    forget(pointer);
    next.clSVMFree(context, pointer);
}

/* With a function of its own, the application frees them itself, if at all. */
static cl_int enqueue_release(cl_command_queue queue, cl_uint count, void **pointers,
                              free_fn function, void *context, cl_uint n_events,
                              const cl_event *events, cl_event *ret_event)
{
    for (cl_uint i = 0; pointers && !function && i < count; i++)
        forget(pointers[i]);
    return next.clEnqueueSVMFree(queue, count, pointers, function, context, n_events, events,
                                 ret_event);
}

void hook_shared_memory(cl_icd_dispatch *table)
{
    table->clSVMAlloc = allocate;
    table->clSVMFree = release;
    table->clEnqueueSVMFree = enqueue_release;
}
