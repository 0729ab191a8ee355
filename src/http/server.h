/* The dashboard's HTTP server. It runs on a thread of its own, and only reads the database. */
#pragma once

#include "http/gate.h"

struct server;

/* It listens nowhere yet. The database need not exist. */
struct server *server_new(const char *state_dir);
void server_free(struct server *server);
DEFINE_CLEANUP(struct server, server_free)

/*
 * Starts, moves or, if config->listen is NULL, stops the server, and logs where it listens. After a
 * failure it goes on as it was.
 */
int server_configure(struct server *server, const struct http_config *config, struct error *error);
/* As in http://127.0.0.1:8735/; NULL if it listens nowhere. */
const char *server_url(const struct server *server);
