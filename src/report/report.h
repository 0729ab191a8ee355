/* A bug as JSON. docs/report.schema.json describes it; all other forms are made from it. */
#pragma once

#include "case/language.h"
#include "store/bugs.h"

/* The case's file has this name, and the suffix of its language. */
#define REPORT_CASE_STEM "case"

/* -EBADMSG if the stored case cannot be read. */
int report_make(const struct bug *bug, json_t **ret, struct error *error);
/* -ENOENT if there is no such bug. */
int report_load(struct store *store, int64_t id, json_t **ret, struct error *error);
int report_language(const struct bug *bug, const struct language **ret, struct error *error);

/* The caller frees *ret of these two, which have no limit of size. */

/* The case that the report is about, as case_write gave it: the reduced one once there is one. */
int report_case(const struct bug *bug, char **ret, struct error *error);
/* Its repro.c. */
int report_reproducer(const struct bug *bug, char **ret, struct error *error);
