/* The configuration, as docs/configuration.md describes it, and the choice of state directory. */
#pragma once

#include "driver/driver.h"
#include "http/gate.h"
#include "report/tracker.h"
#include "work/places.h"

enum { MAX_JOBS = 1024 };

/* The [daemon] section. */
struct daemon_config {
    uint32_t interval_s;        /* between sweeps */
    uint32_t jobs;              /* 0: one for each core */
    struct strings kernels;     /* folders that replace the shipped set; empty: the shipped set */
    struct strings drivers;     /* those under test; empty: all */
    uint32_t fuzz_cpu;          /* percent of the time between sweeps; 0: no fuzzing */
    uint32_t reduce_time_s;     /* for each bug; 0: no limit */
    bool reduce_hardware_hangs; /* may reduce a run-phase hang on a hardware device */
    bool approve_added;         /* if so, every configured tracker has skips_approval set */
    const struct language *via; /* that swept and fuzzed cases are sent in; NULL: their own */
    uint32_t keep_passes_s;     /* passing outcomes older than this are rolled up */
};

struct config {
    char *path; /* of the file that was read; NULL if there was none */
    struct daemon_config daemon;
    struct http_config http;
    struct driver_config *drivers;
    size_t n_drivers;
    struct releases releases;
    struct tracker_config *trackers;
    size_t n_trackers;
};

/*
 * Reads `path`, which is --config. If that is NULL: $CLBUGD_CONFIG, else the user's file, else the
 * system's, else it gives the defaults. Messages have the file, the line and the cause. The
 * file and the secrets that it names are hidden from helpers, as is the state directory below.
 */
int config_load(const char *path, struct config **ret, struct error *error);
void config_free(struct config *config);
DEFINE_CLEANUP(struct config, config_free)
#define AUTO_CONFIG AUTO(config_freep) struct config

/* Adds the case files of the configured folders, or of the shipped set. */
int config_find_kernels(const struct config *config, struct strings *out, struct error *error);
