/* Decides what runs next, and on how many cores, for clbugd and bugctl alike. */
#pragma once

#include "work/work.h"

struct queue;

/*
 * Discovers the drivers. A name under test that is no driver's is an error here, and only here.
 * `store` and `config` must outlive the queue.
 */
int queue_open(struct store *store, const struct config *config, const struct plan *plan,
               struct queue **ret, struct error *error);
void queue_free(struct queue *q);
DEFINE_CLEANUP(struct queue, queue_free)
#define AUTO_QUEUE AUTO(queue_freep) struct queue

/*
 * Until no task is left, one fails, or a stop request gives -ECANCELED. It follows driver updates.
 * A service waits for more work, and outlasts a failing database.
 */
int queue_run(struct queue *q, struct error *error);
/* From any thread. Every configuration must outlive the queue. */
void queue_configure(struct queue *q, const struct config *config);
struct fuzzer *queue_fuzzer(struct queue *q);
