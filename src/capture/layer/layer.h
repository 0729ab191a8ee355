/*
 * The layer lives in the user's application, so it links only libc, prints nothing and never ends
 * the process. Whatever goes wrong in it, the call is forwarded as the application made it.
 */
#pragma once

#include <CL/cl_icd.h>

/* The next layer, or the driver. */
extern cl_icd_dispatch next;

/* Whether a clGet...Info call filled in `answer`. */
#define ASK(call, object, name, answer) \
    (next.call((object), (name), sizeof(answer), &(answer), NULL) == CL_SUCCESS)

/* Each puts its hooks in the table. */
void hook_devices(cl_icd_dispatch *table);
void hook_handles(cl_icd_dispatch *table);
void hook_programs(cl_icd_dispatch *table);
void hook_launches(cl_icd_dispatch *table);
