/* The application's allocations of shared virtual memory, which OpenCL cannot be asked about. */
#pragma once

#include <stdbool.h>

#include "capture/layer/layer.h"

struct allocation {
    uintptr_t start;
    size_t size;
    cl_svm_mem_flags flags;
};

/* The one that holds this address. */
bool svm_find(uintptr_t address, struct allocation *ret);
/* Whether any aligned word of the bytes is an address in one. */
bool svm_is_mentioned(const void *bytes, size_t size);
