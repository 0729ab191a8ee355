/* What one driver did with one case. */
#pragma once

#include "base/str.h"

enum outcome {
    OUTCOME_PASS,
    OUTCOME_WRONG,
    OUTCOME_CRASH,
    OUTCOME_HANG,
    OUTCOME_BUILD_ERROR,
    OUTCOME_API_ERROR,
    OUTCOME_SKIP,
};

enum phase { PHASE_NONE, PHASE_BUILD, PHASE_RUN };

const char *outcome_name(enum outcome outcome);
int outcome_parse(const char *name, enum outcome *ret);
/* Neither a pass nor a skip. */
bool outcome_is_failure(enum outcome outcome);
/* NULL for PHASE_NONE. */
const char *phase_name(enum phase phase);

/* Bytes that a case leaves uninitialised are filled with this, so an unwritten output shows. */
#define UNWRITTEN_BYTE 0xcd

/* A buffer or image after a launch. */
struct output {
    uint32_t index;
    uint8_t *bytes;
    size_t size;
};

struct launch_result {
    char *skipped;          /* why the device cannot take this launch, or NULL */
    struct output *outputs; /* one for each argument whose output is not OUTPUT_NONE */
    size_t n_outputs;
    char *printed;  /* never NULL */
    bool guard_hit; /* something wrote to the guard zone of a buffer */
    uint32_t guard_index;
    int64_t guard_offset; /* of the first changed byte, from the start of that buffer */
    uint32_t run_ms;
    /* The largest. 0 without sub-groups, or if it depends on a local size that the driver chose. */
    uint32_t sub_group_size;
};

struct stack_frame {
    char *module;    /* base name of the library; NULL for generated code */
    char *function;  /* demangled; NULL if no symbol covers the address */
    uint64_t offset; /* in the module */
};

/*
 * The raw record, before any comparison: OUTCOME_PASS here means only that the driver ran to the
 * end, and OUTCOME_WRONG never appears. A refused build is OUTCOME_BUILD_ERROR whatever the case
 * expects.
 */
struct execution {
    bool in_clone;
    enum outcome outcome;
    enum phase phase;
    char *detail; /* one line, never NULL: the signal, exit status, API error or reason to skip */
    struct launch_result *launches; /* those that ended or were skipped; a failure is in the next */
    size_t n_launches;
    int32_t signal; /* of a crash; 0 if the driver called exit */
    int32_t exit_status;
    bool stack_overflow; /* the crash was the stack running out */
    bool out_of_memory;  /* the worker was killed for its memory, or an allocation failed */
    char *api_call;      /* the call that failed or never returned; may be NULL */
    int32_t api_error;
    char *build_log; /* never NULL */
    char *log;       /* what the driver printed during this job, cut if it floods; never NULL */
    struct stack_frame *frames; /* innermost first: of the crash, or of the busy thread in a hang */
    size_t n_frames;
    uint8_t *code; /* the program's binary, if the job asked for it; may be NULL */
    size_t code_size;
    uint32_t build_ms, total_ms; /* without the worker's start */
};

void launch_result_clear(struct launch_result *r);
void stack_frame_clear(struct stack_frame *f);
void execution_free(struct execution *e);
DEFINE_CLEANUP(struct execution, execution_free)
#define AUTO_EXECUTION AUTO(execution_freep) struct execution

/* NULL if there is none. */
const struct output *launch_result_output(const struct launch_result *r, uint32_t index);
