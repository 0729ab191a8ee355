/* Answers the layer's messages: chooses what to keep, writes the cases, and counts the rest. */
#pragma once

#include "capture/folder.h"
#include "capture/programs.h"
#include "capture/record.h"

/* A launch or a build that the layer has announced, and that has not ended. */
struct flight {
    uint32_t ticket;  /* of a launch; or 0 */
    uint32_t program; /* of a build; or 0 */
    size_t entry;     /* SIZE_MAX until its case is written */
    uint64_t since_ms;
};

struct recorder {
    struct capture_options options;
    struct capture result;
    struct folder folder;
    struct programs programs;
    struct flight *flights;
    size_t n_flights;
    uint32_t tickets;
    json_t *known; /* the index of an entry, by its case's digest, and by that with its device */
    json_t *kept;  /* the number of launches, by kernel */
    uint64_t failed_builds;
};

int recorder_open(struct recorder *r, const struct capture_options *options, struct error *error);
void recorder_clear(struct recorder *r);
/* `message` is read up to its type, which is in message->type. */
uint32_t recorder_answer(struct recorder *r, struct frame *message);
/* For how long the oldest launch or build has been with the driver. */
uint64_t recorder_longest_flight_ms(const struct recorder *r);
/* Hands the result over. */
void recorder_finish(struct recorder *r, struct capture *ret);
