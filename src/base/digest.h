/* A hash that is the same on every machine and in every release: half of SHA-256, in hex. */
#pragma once

#include <stddef.h>

struct digest {
    char hex[33];
};

struct digest digest_of(const void *bytes, size_t length);
