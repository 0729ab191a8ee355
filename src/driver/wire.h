/*
 * What the pool and a worker say to each other, in frames (base/frame.h).
 *
 *     clbugd-worker LIBRARY DEVICE
 *
 * The worker opens the device, and says HELLO or REFUSAL. To each JOB it answers BUILT, a LAUNCH
 * for each launch, and DONE; FAILED ends that series early. At any moment it may send a STACK, and
 * when the driver is about to end the process, ENDING.
 *
 * Asked to CLONE, it forks, leaves the jobs to the clone, and says CLONED. At WIRE_RENEW_SIGNAL it
 * kills that clone, drops what has not been read of a job, and does so again.
 */
#pragma once

#include <signal.h>

#include "case/case.h"
#include "driver/capabilities.h"

#define WORKER_PROGRAM "clbugd-worker"
#define WIRE_VERSION 4
/* Makes the thread that gets it send a STACK, and carry on. */
#define WIRE_SAMPLE_SIGNAL SIGVTALRM
#define WIRE_RENEW_SIGNAL SIGWINCH
/* In the log, before a STACK or FAILED: the worker is near the limit on its memory. */
#define WIRE_NO_HEADROOM WORKER_PROGRAM ": little memory is left"

#define WIRE_MAX_PRINTED (16u << 20)
#define WIRE_MAX_BUILD_LOG (1u << 20)
#define WIRE_MAX_CODE (900u << 10)
#define WIRE_MAX_FRAMES 64

enum wire_type {
    /*
     * WIRE_VERSION; the library's path; a count, and the path and build id of each library loaded;
     * the index of the open device; a count, and a wire_device and its texts for each device
     */
    WIRE_HELLO = 1,
    WIRE_REFUSAL, /* a wire_refusal; why */
    /*
     * wire_job; LLVM's options; the program; options; each constant's id and bytes; for each
     * launch: wire_launch, kernel, and each wire_arg and input
     */
    WIRE_JOB,
    WIRE_BUILT,  /* the build log; the binary, if the job asks for it */
    WIRE_LAUNCH, /* wire_result; why it was skipped; if it was not: what it printed, each output */
    WIRE_DONE,
    WIRE_FAILED, /* the error code; the call; the build log */
    WIRE_STACK,  /* wire_stack, without its unused frames */
    WIRE_ENDING, /* struct child_end */
    WIRE_CLONE,
    WIRE_CLONED, /* the clone's process id; 0 if the driver has threads, which a fork would lack */
};

enum wire_refusal { REFUSAL_BROKEN, REFUSAL_NO_LIBRARY, REFUSAL_NO_DEVICE };

enum wire_text {
    TEXT_PLATFORM,
    TEXT_PLATFORM_VERSION,
    TEXT_PLATFORM_EXTENSIONS,
    TEXT_DEVICE,
    TEXT_DEVICE_VERSION,
    TEXT_DEVICE_EXTENSIONS,
    TEXT_DRIVER_VERSION,
    TEXT_LANGUAGE_VERSION,
    TEXT_FEATURES,
    TEXT_IL_VERSIONS,
    N_TEXTS,
};

/* The structures have no padding, and no member that some bit patterns would be invalid for. */

struct wire_device {
    struct device_limits limits;
    uint32_t languages[MAX_LANGUAGES]; /* as OpenCL 3.0 lists them; the rest are 0 */
    uint32_t address_bits, half_config, single_config, double_config;
    uint32_t is_cpu, embedded, little_endian, compiler, images, non_uniform_groups;
};

struct wire_job {
    uint32_t n_launches;
    uint32_t code; /* an enum code_kind */
    uint32_t form; /* an enum program_form */
    uint32_t n_constants;
    uint32_t lean;
};

struct wire_launch {
    uint64_t global[3], local[3], offset[3];
    uint32_t dimensions, has_local, has_offset, n_args;
    /* Mesa runs larger work-groups than it admits to, and applications rely on that. */
    uint64_t tries_any_group;
};

struct wire_arg {
    uint64_t size, alias_offset;
    uint32_t index, kind, is_output, alias_index;
    struct image image;
    uint32_t normalized, addressing, filter, has_input;
};

struct wire_result {
    int64_t guard_offset;
    uint64_t sub_group_size;
    uint32_t guard_hit, guard_index, run_ms, printed_too_much;
};

/* An empty name is an unknown one. */
struct wire_frame {
    uint64_t offset;
    char module[128], function[1024];
};

struct wire_stack {
    char call[60];
    uint32_t overflow;
    struct wire_frame frames[WIRE_MAX_FRAMES];
};
