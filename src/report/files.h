/* The files that a driver's maintainer gets, from `bugctl export` or from the dashboard. */
#pragma once

#include "case/language.h"
#include "store/bugs.h"

struct report_file {
    const char *name;
    const char *media_type;
    /* The caller frees *ret. */
    int (*write)(const struct bug *bug, char **ret, struct error *error);
};

enum { N_REPORT_FILES = 4 };

/* The case comes first, and its name lacks the suffix. */
extern const struct report_file report_files[N_REPORT_FILES];

/* The caller frees it. */
char *report_case_path(const char *folder, const struct language *language);
/* Writes them all into the folder, and adds their paths. */
int report_files_write(const char *folder, const struct bug *bug, struct strings *paths,
                       struct error *error);
/* NULL if none has that name. */
const struct report_file *report_file_named(const char *name);
