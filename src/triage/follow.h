/* Has the judge see each launch that an application made. */
#pragma once

#include "capture/capture.h"
#include "judge/judge.h"

/* One captured launch on one driver. */
struct followed {
    const struct captured *entry;
    const struct driver *driver; /* NULL if the application's device is none of ours */
    struct result result;        /* a skip, and inconclusive, until it is judged */
    char *quoted;                /* the text of an invalid kernel's line; or NULL */
};

struct following {
    struct followed *items; /* in launch order */
    size_t count;
};

struct follow_options {
    const struct strings *drivers; /* empty: for each launch, the one that it ran on */
    uint32_t jobs;
    /* By clock_ms, or 0. The second holds once a driver is blamed, whose case must be reduced. */
    uint64_t end_ms, end_after_find_ms;
};

/* `capture` must outlive the result. A stop request leaves the rest unjudged. */
void follow_launches(struct helpers *helpers, const struct capture *capture,
                     const struct follow_options *options, struct following *ret);
void following_clear(struct following *f);

/* Its case, with lines that count from the start of the application's source. */
int followed_load(const struct followed *f, struct kernel_case **ret, struct error *error);
/* Whether both are of one kernel of one program, on one driver. */
bool followed_are_alike(const struct followed *a, const struct followed *b);
/* The kernel's name; or a word for a build. */
const char *followed_kernel(const struct followed *f);
/* Whether the driver was held to anything, or the kernel was found invalid. */
bool followed_is_judged(const struct followed *f);
