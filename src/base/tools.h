/* Runs the system's programs on input that is not trusted, confined as any helper is (child.h). */
#pragma once

#include "base/buf.h"
#include "base/error.h"

#define TOOLS_PROGRAM "clbugd-tools"
/* In the folder where they run. The inputs are "in", "in2", "in3" and so on. */
#define TOOLS_INPUT "in"
#define TOOLS_OUTPUT "out"
#define TOOLS_OUTPUT_MAX (256u << 20)

struct tool {
    const char *package;     /* Debian's, for a message */
    const char *const *argv; /* NULL ends it */
};

struct tools_job {
    const struct buf *inputs;
    size_t n_inputs;
    const struct tool *tools; /* each is run if the one before it has succeeded */
    size_t n_tools;
};

/*
 * Returns 0, and adds the output to `out`; or the number, from 1, of the tool that refused, and
 * adds what that said. A negative result is no answer: one is missing or took too long.
 */
int tools_run(const struct tools_job *job, struct buf *out, struct error *error);

/*
 * RUN is a count and each input, then to the end a count and the words of each tool. The others
 * hold a tool's number, and then the output or a text.
 */
enum tools_frame { TOOLS_RUN = 1, TOOLS_DONE, TOOLS_REFUSED, TOOLS_FAILED };
