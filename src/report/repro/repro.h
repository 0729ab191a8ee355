/* Writes repro.c: one C file that shows a bug, and needs nothing but an OpenCL loader. */
#pragma once

#include "base/json.h"
#include "case/case.h"
#include "driver/outcome.h"

struct repro {
    const struct kernel_case *c;
    const char *title;
    const char *options; /* as the driver got them */
    enum outcome outcome;
    uint32_t runs, failures;
    const json_t *build;    /* as driver_json gives it */
    const json_t *evidence; /* as in struct result; may be NULL */
};

/* The caller frees *ret. */
int repro_write(const struct repro *r, char **ret, struct error *error);
