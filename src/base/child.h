/*
 * A helper process that is not trusted. It runs confined (confine.h) in a process group and a
 * scratch folder of its own, which is its working directory, HOME and TMPDIR, with no secret in its
 * environment and only frame.h's socket open. A keeper process stands between it and us, and
 * removes it, its descendants and its folder when we let go of it or die.
 *
 * Any thread may start a child; one thread at a time may use it.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/frame.h"
#include "base/keeper.h"
#include "base/launcher.h"
#include "base/str.h"

struct child;

/* Returns at once; if the program cannot be run, the child ends with the reason in its log. */
int child_start(const struct child_spec *spec, struct child **ret, struct error *error);
/* Has the child killed, without waiting for that. */
void child_free(struct child *c);
DEFINE_CLEANUP(struct child, child_free)
#define AUTO_CHILD AUTO(child_freep) struct child

/*
 * Both wait for `patience_ms`, not counting time that the child spends queueing for a processor.
 * They fail with -ETIMEDOUT; -ECANCELED on a stop request; -EPIPE if the child has
 * ended or hung up; -ENOMEM if it has taken half of the machine's memory. Receiving also fails with
 * -EBADMSG on what is no frame or is longer than `limit`, replaces *f, and may be tried again after
 * -ETIMEDOUT or -ECANCELED. After any other failure, the child is good only for the questions
 * below.
 */
int child_send(struct child *c, uint32_t type, const void *payload, size_t length,
               uint32_t patience_ms);
int child_receive(struct child *c, size_t limit, uint32_t patience_ms, struct frame *f);

/* Whether it has ended, and how. Does not wait. `ret` may be NULL. */
bool child_ended(struct child *c, struct child_end *ret);
/* "killed by SIGSEGV", "exited with status 3". The caller frees it. */
char *child_end_text(struct child_end end);
/* What it printed since the last call, as UTF-8, without the middle of a flood. Caller frees. */
char *child_take_log(struct child *c);
/* From now on the log is cut only after this many bytes. */
void child_keep_log(struct child *c, size_t bytes);
/* These are known once a frame has been received. */
pid_t child_pid(const struct child *c);
const char *child_scratch(const struct child *c);
/* From now on child_pid is this process, which does its work. False if that is not its own. */
bool child_set_deputy(struct child *c, pid_t pid);
/* To the child itself, and not its deputy. */
bool child_signal(struct child *c, int number);
