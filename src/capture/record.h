/* What a capture is asked for, and its record. That holds only a few names for each launch. */
#pragma once

#include "driver/driver.h"

#define CAPTURE_CASES_MAX 999999
#define CAPTURE_BYTES_DEFAULT (UINT64_C(4096) << 20)

/* A launch, or a build that failed or never returned. */
struct captured {
    char *kernel;            /* NULL for a build, whose case has no launch */
    char *path;              /* for case_load; large buffers lie below its folder */
    char *platform, *device; /* that it ran on, as in struct driver */
    struct digest program;   /* of the source and the options */
    uint64_t items, bytes;   /* its work-items, and the size of its memory */
    uint64_t repeats;        /* later ones with the same device, program, geometry and inputs */
    uint32_t blank_lines;    /* at the start of the source, which the case lacks */
    int32_t error;           /* OpenCL's code, if the driver refused it or said that it failed */
    bool in_flight;          /* it, or a repeat, had not ended when its process did */
    bool shares_case;        /* with an earlier entry, which ran on another device */
    /* A pointer led into the middle of shared virtual memory, and the case lacks what lies before
     * it. An access there is out of bounds only in the case. */
    bool lacks_start;
};

/* How often one kernel was left out for one reason. */
struct miss {
    char *kernel, *reason;
    uint64_t launches;
};

enum capture_end {
    CAPTURE_ENDED,       /* by itself, well or not */
    CAPTURE_INTERRUPTED, /* after a signal to us, which it got too, or a stop request (stop.h) */
    CAPTURE_OUT_OF_TIME, /* killed at time_limit_ms */
    CAPTURE_STALLED,     /* killed at patience_ms */
};

struct capture {
    struct captured *entries; /* in the order in which they happened */
    size_t n_entries;
    struct miss *misses;
    size_t n_misses;
    /* Of launches: seen = recorded + repeats + missed + unchosen. */
    uint64_t seen, recorded, repeats, missed, unchosen;
    uint64_t bytes;            /* written to the folder */
    uint64_t processes;        /* that loaded the layer */
    uint64_t strange_binaries; /* that it loaded or was refused, with no known source */
    enum capture_end end;
    int status; /* as from waitpid */
};

/* A limit of 0 is none, but for most_bytes. */
struct capture_options {
    const struct strings *command;
    const char *folder; /* is created as needed, and never removed */
    /*
     * The only driver that the application is shown; NULL: it chooses. One that sets the loader's
     * variables itself still gets its way, so see captured_ran_on.
     */
    const struct driver *driver;
    const struct strings *kernels; /* the only ones to keep; NULL or empty: all */
    uint64_t most_cases, most_per_kernel;
    uint64_t most_bytes;    /* later launches are left out; 0: CAPTURE_BYTES_DEFAULT */
    uint64_t time_limit_ms; /* for the whole command */
    uint64_t patience_ms;   /* for one launch or build */
    bool outputs;           /* also save what each launch left in its buffers */
    bool stdout_is_ours;    /* the application's goes to standard error */
    /* Those with no known source are called invalid. An application then compiles anew, or fails.
     */
    bool refuse_binaries;
    /* Called after each message of the layer's, and several times a second. May be NULL. */
    void (*progress)(void *context, const struct capture *so_far);
    void *context;
};

void capture_clear(struct capture *c);
#define AUTO_CAPTURE AUTO(capture_clear) struct capture

void captured_clear(struct captured *entry);
bool captured_ran_on(const struct captured *entry, const struct driver *d);
