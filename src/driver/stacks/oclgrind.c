#include "driver/stacks/stack.h"

#define ICD "liboclgrind-rt-icd.so"

const struct stack stack_oclgrind = {
    .name = "oclgrind",
    .families = { { .name = "oclgrind",
                    .platform = "Oclgrind",
                    .libraries = "liboclgrind",
                    .hides_at =
                        "/usr/lib/oclgrind/" ICD " /usr/lib64/oclgrind/" ICD " /usr/local/lib/" ICD
                        " /usr/lib64/" ICD " /usr/lib/" ICD " " ICD } },
    .package = "oclgrind",
    .least_speed = 500,
    .ignored = "OCLGRIND_",
    .own_folders = "OCLGRIND_PCH_DIR",
    /* It carries on after this, with wrong values. */
    .heading = "OCLGRIND FATAL ERROR",
    .complaint = "FATAL ERROR",
    .compiler.landmarks = { { "oclgrind::WorkItem", STAGE_SIMULATOR },
                            { "oclgrind::InterpreterCache", STAGE_SIMULATOR } },
    .compiler.shares_llvm = true,
    .compiler.code = CODE_BUILT,
    .compiler.after_code = STAGE_SIMULATOR,
    .compiler.dumps = "OCLGRIND_DUMP_SPIR=1",
};
