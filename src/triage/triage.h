/* From an application's command line to reports: capture, judge, reduce, write and file. */
#pragma once

#include "triage/filing.h"
#include "triage/follow.h"

struct triage_options {
    const struct strings *command, *drivers;
    const char *folder;
    uint32_t jobs;
    uint64_t end_ms; /* by clock_ms; 0: none */
    bool stdout_is_ours, hardware_hangs;
    struct filer *filer; /* may be NULL */
};

/* Of the first launch of a kernel for which a driver is blamed. */
struct triage_report {
    const struct followed *launch;
    struct strings paths;        /* as in report/files.h */
    struct reduction *reduction; /* NULL if it could not be reduced */
    char *note;                  /* why not, or why it was not filed; or NULL */
    int64_t bug;                 /* in the state directory, if it was filed */
};

struct triage {
    char *scratch;
    struct capture capture;
    struct following launches;
    char **kept; /* for each launch, the path of its case if that is worth a look; or NULL */
    struct triage_report *reports;
    size_t n_reports;
};

/* After a stop request it holds what was done by then. */
int triage_run(struct helpers *helpers, const struct triage_options *options, struct triage *ret,
               struct error *error);
void triage_clear(struct triage *t);
