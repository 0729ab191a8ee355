#include "base/digest.h"

#include <openssl/sha.h>
#include <stdint.h>
#include <stdio.h>

struct digest digest_of(const void *bytes, size_t length)
{
    uint8_t sum[SHA256_DIGEST_LENGTH] = { 0 };
    SHA256(bytes, length, sum);
    struct digest d;
    for (size_t i = 0; i < sizeof d.hex / 2; i++)
        snprintf(d.hex + 2 * i, 3, "%02x", sum[i]);
    return d;
}
