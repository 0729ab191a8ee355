/* Where the dashboard listens, and who may use it. */
#pragma once

#include "base/str.h"
#include "http/address.h"

/* The [http] section. Each string may be NULL. */
struct http_config {
    char *listen;
    char *secret_file, *credential; /* either holds the token */
    struct strings hosts;           /* more names that the Host header may have */
};

void http_config_clear(struct http_config *config);

struct gate {
    char *listen; /* as it was written */
    union address address;
    char *token; /* or NULL */
    struct strings hosts;
};

/* Reads the token. An address other than loopback is refused without one. */
int gate_open(const struct http_config *config, struct gate **ret, struct error *error);
void gate_free(struct gate *gate);
DEFINE_CLEANUP(struct gate, gate_free)

bool gate_equal(const struct gate *a, const struct gate *b);
/* Given a Host header. */
bool gate_knows_host(const struct gate *gate, const char *header);
/* `offered` is NULL if the request has no token. */
bool gate_takes_token(const struct gate *gate, const char *offered);
