/* Answers the layer's messages: chooses what to keep, writes the cases, and counts the rest. */
#pragma once

#include "capture/folder.h"
#include "capture/programs.h"

struct recorder_options {
    const struct strings *kernels; /* empty: all */
    uint64_t most_cases, most_per_kernel, most_bytes;
    bool outputs;
};

/* How often one kernel was left out for one reason. */
struct miss {
    char *kernel, *reason;
    uint64_t launches;
};

/* Zero, with the options, the folder and the programs' scratch set. */
struct recorder {
    struct recorder_options options;
    struct folder folder;
    struct programs programs;
    struct strings cases;   /* the paths of launches, in order */
    struct strings kernels; /* of those launches */
    struct strings digests;
    struct miss *misses;
    size_t n_misses;
    uint64_t processes, repeats, unchosen;
    uint64_t failed_builds;
};

void recorder_clear(struct recorder *r);
/* `message` is read up to its type, which is in message->type. */
uint32_t recorder_answer(struct recorder *r, struct frame *message);
/* Adds the cases of the builds that failed or have not returned. */
void recorder_list_builds(const struct recorder *r, struct strings *out);
