/* Prometheus's text format. Every figure comes from the database, so a restart resets none. */
#pragma once

#include "store/store.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* The caller frees *ret. */
int metrics_write(struct store *store, char **ret, struct error *error);
