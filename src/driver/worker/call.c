#include "driver/worker/call.h"

#include <string.h>

static const char *_Atomic current = "";
static struct call_failure failure;

void call_begin(const char *name)
{
    current = name;
}

bool call_end(cl_int status)
{
    if (status != CL_SUCCESS && !failure.call)
        failure = (struct call_failure){ current, status };
    return status == CL_SUCCESS;
}

const char *call_current(void)
{
    return current;
}

bool call_failed_with(const char *name, cl_int status)
{
    return failure.call && strcmp(failure.call, name) == 0 && failure.status == status;
}

struct call_failure call_take_failure(void)
{
    const struct call_failure first = failure;
    failure = (struct call_failure){ 0 };
    return first;
}
