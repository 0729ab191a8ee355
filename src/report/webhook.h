/* Signatures of Standard Webhooks. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/*
 * The value of webhook-signature, which the caller frees. `secrets` holds one secret or, during a
 * rotation, several separated by white space.
 */
int webhook_sign(const char *secrets, const char *id, int64_t timestamp, const char *body,
                 char **ret, struct error *error);
