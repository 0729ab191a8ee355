/* What the parts of the decoder share. */
#pragma once

#include <llvm-c/Target.h>

#include "base/mem.h"
#include "check/engine/decode/unit.h"
#include "check/engine/program.h"
#include "check/wire.h"

struct source {
    char *text;
    struct unit *unit;
    struct engine_suspect *suspects;
    size_t n_suspects;
    bool is_module; /* it means what SPIR-V says, and not what clang made it from; it has no text */
};

struct builtin;

/* What is known of an instruction, parameter, constant, variable, function, block or type. */
struct value {
    LLVMValueRef ref;
    int32_t slot; /* 0: it has none yet */
    uint32_t
        index; /* of an instruction or block in its function; of anything else, in the program */
    uint32_t block, last_use;
    uint32_t variable;   /* that an alloca is, or a copy of a parameter, if it lives in memory */
    uint32_t next_store; /* to a promoted variable, while a block is looked at from its end */
    const struct reason *name;     /* of a variable */
    const struct builtin *builtin; /* that a declared function is */
    bool meets;                    /* work-items may, in a function */
    bool is_lasting, is_temporary;
    bool is_skipped;  /* the instruction that uses it does its work */
    bool is_promoted; /* a variable that lives in slots */
    bool is_always_set, is_accessed, has_lifetime, is_result;
    bool is_alias;   /* a read of a promoted variable that needs no copy */
    bool is_sampled; /* for the trace */
};

struct block {
    LLVMBasicBlockRef ref;
    uint32_t first, end; /* instructions */
    uint32_t *successors;
    uint32_t n_successors, n_predecessors;
    uint32_t join; /* the first block on all its ways out; NO_BLOCK if there is none */
    uint32_t op;   /* its first */
    uint32_t loop; /* as in a site */
    bool has_way_out, is_join, heads_loop;
};

#define NO_BLOCK UINT32_MAX
#define SPARES_MAX 32

/* A distance to a block, to be filled in when the function is done. */
struct fixup {
    uint32_t op, block;
    int32_t *field; /* NULL: in the op, at `offset` */
    size_t offset;
};

struct decoder {
    const struct source *source;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    struct program *program;
    struct value **table; /* by a hash of `ref` */
    size_t n_values, capacity;
    bool honours_pragma; /* the source turns contraction off somewhere */
    uint32_t n_restricts;
    const char **lines; /* of the source */
    size_t n_lines;
    struct suspects *suspects;

    /* Of the function that is being decoded. */
    LLVMValueRef ref;
    struct function *function;
    struct value **instructions;
    size_t n_instructions;
    struct block *blocks;
    size_t n_blocks;
    struct fixup *fixups;
    size_t n_fixups;
    struct site *site;                        /* of the instruction */
    int32_t top, end;                         /* of the temporaries in this block, and in any */
    int32_t spare[LANES_MAX + 1][SPARES_MAX]; /* by their lanes */
    size_t n_spare[LANES_MAX + 1];
    bool has_failed; /* an operand of the instruction cannot be decoded */
};

/* Makes one if there is none. It never moves. */
struct value *value_of(struct decoder *d, const void *ref);
void values_free(struct decoder *d);

/* It has no lanes if it does not fit in slots. `long long` has two. */
struct operand operand_of_type(const struct decoder *d, LLVMTypeRef type);
bool type_is_wide(LLVMTypeRef type);
/* NULL unless there is exactly one. */
LLVMValueRef only_user(LLVMValueRef value);
/* "" if it is no call of a function by name. */
const char *called_name(LLVMValueRef instruction);
bool has_attribute(LLVMValueRef function, uint32_t parameter, const char *name);

/* The op is good until the next is emitted. */
struct op *emit(struct decoder *d, op_fn *run);
void emit_move(struct decoder *d, int32_t to, int32_t from, uint32_t lanes);
void emit_unsupported(struct decoder *d, const char *format, ...) PRINTF(2, 3);

int32_t slot_lasting(struct decoder *d, uint32_t lanes, struct slot_type type);
int32_t slot_temporary(struct decoder *d, uint32_t lanes);
void slot_release(struct decoder *d, int32_t slot, uint32_t lanes);
int32_t slot_constant(struct decoder *d, const struct lane *lanes, uint32_t count);
/* Freed with the program. */
void *own(struct decoder *d, void *memory);
