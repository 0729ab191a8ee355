/* A bug as JSON. docs/report.schema.json describes it; all other forms are made from it. */
#pragma once

#include "store/bugs.h"

/* The case that the report is about, as case_write gave it: the reduced one once there is one. */
const char *report_case_text(const struct bug *bug);

/* Fails only if the stored case cannot be read. */
int report_make(const struct bug *bug, json_t **ret, struct error *error);
/* -ENOENT if there is no such bug. */
int report_load(struct store *store, int64_t id, json_t **ret, struct error *error);
/* The bug's repro.c, whatever its size. The caller frees it. */
int report_reproducer(const struct bug *bug, char **ret, struct error *error);
