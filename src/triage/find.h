/* A driver's bug that was found without a daemon, and its report. */
#pragma once

#include "reduce/reduce.h"

/* It borrows all of these. */
struct find {
    const struct driver *driver;
    const struct kernel_case *original;
    const struct reduction *reduction; /* with evidence; or NULL */
    const struct result *result;       /* of the original; needed only without a reduction */
    const char *note;                  /* may be NULL */
    uint32_t number;                   /* from 1 */
    json_t *machine;                   /* as machine_json gives it; NULL: it is asked for */
};

/* Writes the files of report/files.h, and adds their paths. */
int find_write(const struct find *f, const char *folder, struct strings *paths,
               struct error *error);
