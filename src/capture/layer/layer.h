/*
 * The layer lives in the user's application, so it links only libc, prints nothing and never ends
 * the process. Whatever goes wrong in it, the call is forwarded as the application made it.
 */
#pragma once

#include <CL/cl_icd.h>

/* The next layer, or the driver. */
extern cl_icd_dispatch next;

/* How many callbacks of the application's this thread is in. There, the layer must not block. */
extern _Thread_local uint32_t callback_depth;

/* Whether a clGet...Info call filled in `answer`. */
#define ASK(call, object, name, answer) \
    (next.call((object), (name), sizeof(answer), &(answer), NULL) == CL_SUCCESS)

/* Each puts its hooks in the table. */
void hook_devices(cl_icd_dispatch *table);
void hook_extensions(cl_icd_dispatch *table);
void hook_shared_memory(cl_icd_dispatch *table);
void hook_binaries(cl_icd_dispatch *table);
void hook_handles(cl_icd_dispatch *table);
void hook_programs(cl_icd_dispatch *table);
void hook_launches(cl_icd_dispatch *table);
