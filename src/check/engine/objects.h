/* The objects of a pass: the program's variables, then one for each parameter of the kernel. */
#pragma once

#include "check/engine/run.h"

/* What the variables at program scope hold between launches. */
struct kept {
    struct storage **storages; /* by their numbers */
    size_t count;
};

void kept_clear(struct kept *k);

void objects_plan(struct run *run);
void objects_forget_plans(struct run *run);

/* Those that all threads share, and the kernel's arguments. */
void objects_begin(struct run *run, const struct kept *kept);
/* After the last pass of a valid launch. */
void objects_keep(struct run *run, struct kept *kept);
void objects_end(struct run *run);

/* The bytes that a thread's own need, with that many copies of the private ones. */
uint64_t objects_thread_bytes(const struct run *run, uint32_t copies);
struct object *objects_for_thread(const struct run *run, uint32_t copies);
/* Local memory starts afresh. */
void objects_next_group(const struct run *run, struct object *objects);
void objects_free_thread(const struct run *run, struct object *objects);

/* The object of the kernel's parameter. */
static inline uint32_t object_of_parameter(const struct run *run, uint32_t index)
{
    return (uint32_t)run->program->n_variables + index;
}

/* Whether it is noted which part of it is used. A larger launch is cut down first. */
static inline bool objects_have_footprint(const struct run *run, const struct arg *arg)
{
    return (arg->kind == ARG_BUFFER || arg->kind == ARG_IMAGE) && run->launch.trace &&
           run->n_groups * run->group_size <= 4096;
}
