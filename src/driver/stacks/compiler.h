/* What can be switched off and looked at inside a stack's compiler, to find a bug's culprit. */
#pragma once

#include <stdbool.h>

#include "driver/job.h"

#define STAGE_FRONT_END "front end"
#define STAGE_OPTIMISER "optimiser"
#define STAGE_VECTORISER "vectoriser"
#define STAGE_WORK_GROUP "work-group" /* makes loops over work-items, split at barriers */
#define STAGE_BACK_END "back end"
#define STAGE_ASSEMBLER "assembler"
#define STAGE_SIMULATOR "simulator"

/* A build option, or a NAME=VALUE for a CPU device. */
struct stage_switch {
    const char *setting;
    const char *stage;      /* the only one that it changes; or NULL */
    const char *pass;       /* the one of the stack's own that it turns off or replaces; or NULL */
    const char *printed_as; /* that pass for -print-after, if LLVM can print around it */
    unsigned long from_major, until_major; /* the versions that have it; an `until` of 0 is none */
    bool keeps_code; /* it acts after the stack's `code` is made, which must then stay the same */
    bool unrolls;    /* it compiles a copy of the kernel for each work-item of a group */
};

/* A part of the name of a function, a library or a pass that tells its stage. */
struct landmark {
    const char *text, *stage;
    bool is_pass; /* a function of that name is one */
};

struct instruction_set {
    const char *name;
    const char *flag; /* in /proc/cpuinfo, if the processor has it */
};

/* A documented NAME=VALUE that makes another compiler of a CPU device, and changes no result. */
struct setting {
    const char *text;
    const char *stage;                     /* that it changes most */
    const char *flag;                      /* in /proc/cpuinfo, if its code needs one */
    unsigned long from_major, until_major; /* as for a switch */
};

/* Whatever a stack has none of is zero. */
struct compiler {
    struct stage_switch switches[6]; /* the narrowest first */
    struct landmark landmarks[8];    /* beyond those of clang and LLVM; the first match counts */

    bool shares_llvm;          /* it links LLVM as a shared library, which takes options */
    const char *llvm_variable; /* or this reaches the command line of its own LLVM */
    bool disables_passes;      /* that LLVM has -opt-disable */

    enum code_kind code;
    const char *code_setting; /* NAME=VALUE without which there is none */
    /* If it is SPIR or SPIR-V, which the checker runs: the stage that takes it. Else it is text. */
    const char *after_code;
    bool splits_at_barriers; /* on a CPU, it has a work-group stage */

    const char *target_variable;       /* chooses the instruction set of a CPU device */
    struct instruction_set targets[4]; /* the oldest first */
    struct setting settings[10];       /* beside those */

    const char *dumps; /* settings, for a shell, that make it write its IR */
};
