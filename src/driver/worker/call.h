/* Keeps track of the OpenCL call in progress, so that whatever goes wrong can be laid at its door.
 */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdbool.h>

/* Calls a function that returns a status. True if it succeeded. */
#define CALL(function, ...) (call_begin(#function), call_end(function(__VA_ARGS__)))

/* Calls a function that makes an object and takes the status last. NULL if it failed. */
#define MAKE(function, ...)                                                     \
    __extension__({                                                             \
        cl_int status_ = CL_SUCCESS;                                            \
        call_begin(#function);                                                  \
        __auto_type made_ = function(__VA_ARGS__, &status_);                    \
        call_end(made_ || status_ ? status_ : CL_INVALID_VALUE) ? made_ : NULL; \
    })

/* Calls a function whose failure is no failure of the job. Yields its status. */
#define TRY(function, ...) (call_begin(#function), function(__VA_ARGS__))

struct call_failure {
    const char *call; /* NULL: none has failed */
    cl_int status;
};

void call_begin(const char *name);
bool call_end(cl_int status);
/* The call begun last. Safe in a signal handler. */
const char *call_current(void);
/* Whether the first failure was this one. */
bool call_failed_with(const char *name, cl_int status);
/* The first failure since this was last asked. */
struct call_failure call_take_failure(void);
