/* The launches in a command buffer go round the loader. Each run of one is counted as left out. */
#include <stdatomic.h>
#include <string.h>

#include "base/mem.h"
#include "capture/layer/layer.h"
#include "capture/layer/message.h"
#include "capture/layer/modules.h"

#define PARAMETERS                                                              \
    cl_uint n_queues, cl_command_queue *queues, void *buffer, cl_uint n_events, \
        const cl_event *events, cl_event *ret_event

typedef cl_int (*enqueue_fn)(PARAMETERS);

union address {
    void *object;
    enqueue_fn function;
};

/* A call does not say which platform it is for, so each platform gets a function of its own. */
static _Atomic enqueue_fn originals[4];

static void announce_run(void)
{
    struct message m = message_begin(CAPTURE_MISSED);
    message_put_text(&m, "a command buffer");
    message_put_u32(&m, 0);
    message_put_text(&m, "the launches in it cannot be seen");
    message_end(&m);
}

#define STAND_IN(slot)                                                                 \
    static cl_int stand_in_##slot(PARAMETERS)                                          \
    {                                                                                  \
        announce_run();                                                                \
        return originals[slot](n_queues, queues, buffer, n_events, events, ret_event); \
    }

STAND_IN(0)
STAND_IN(1)
STAND_IN(2)
STAND_IN(3)

static void *find_function(cl_platform_id platform, const char *name)
{
    static const enqueue_fn stand_ins[ARRAY_SIZE(originals)] = { stand_in_0, stand_in_1, stand_in_2,
                                                                 stand_in_3 };
    const union address found = { next.clGetExtensionFunctionAddressForPlatform(platform, name) };
    if (!found.object || strcmp(name, "clEnqueueCommandBufferKHR") != 0)
        return modules_stand_in(name, found.object);
    for (size_t i = 0; i < ARRAY_SIZE(originals); i++) {
        enqueue_fn taken = NULL;
        if (atomic_compare_exchange_strong(&originals[i], &taken, found.function) ||
            taken == found.function)
            return (union address){ .function = stand_ins[i] }.object;
    }
    return found.object;
}

void hook_extensions(cl_icd_dispatch *table)
{
    table->clGetExtensionFunctionAddressForPlatform = find_function;
}
