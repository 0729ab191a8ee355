/* Names the cause of a failure from what the driver left behind: its last words and its stack. */
#pragma once

#include "driver/outcome.h"

/*
 * The line of the log that says what went wrong, without addresses, paths, line numbers and the
 * like; NULL if there is none. The caller frees it, as with all of these.
 */
char *signature_message(const char *log);

/*
 * The same for failures with one cause. NULL if the execution cannot tell: it ran to the end and
 * the driver said nothing, or it failed in the kernel's own code. For a hang, `again` is another
 * sample of it, or NULL.
 */
char *signature_of(const struct execution *e, const struct execution *again);

/* Whether it crashed or hung in its compiler, which some drivers run at the launch. */
bool signature_is_compilers(const struct execution *e);

/* For a crash with no message, the library that it is in; else NULL. */
char *signature_library(const struct execution *e);

/* "assertion `n > 0' failed in split_vector", "SIGSEGV in llvm::Value::getName", "build hangs" */
char *signature_summary(const struct execution *e);

/* The name without template arguments and parameters, which differ between builds. */
char *signature_function(const char *name);
/* The run-time libraries only pass a failure on. */
bool frame_is_bystander(const struct stack_frame *frame);
/* "llvm::Value::getName (libLLVM-15.so.1+0x1a2b)" */
char *frame_describe(const struct stack_frame *frame);
