/*
 * A kernel and the functions that it calls, decoded once per launch, so that executing an
 * instruction asks LLVM nothing. Each parameter and instruction is a site; sites lie in the order
 * of the program's text, a function's parameters just before its first instruction.
 */
#pragma once

#include <llvm-c/Core.h>

#include "check/plugin/request.h"
#include "check/plugin/shadow.h"
#include "check/plugin/shim.h"

/* Instructions and builtins, sorted by what they do to shadows. */
enum op {
    OP_LANEWISE, /* each lane of the result comes from that lane of the operands */
    OP_REDUCE,   /* each lane comes from all lanes */
    OP_CROSS,
    OP_BITWISE,
    OP_SHIFT,
    OP_RESIZE, /* between integers */
    OP_BITCAST,
    OP_SELECT,
    OP_SELECT_BUILTIN,
    OP_BITSELECT,
    OP_EXTRACT,
    OP_INSERT,
    OP_SHUFFLE,
    OP_SHUFFLE_BUILTIN,
    OP_PHI,
    OP_INDEX,
    OP_EFFECT, /* uses all its operands: printf, images, fences, async copies */
    OP_PARAMETER,
    OP_ALLOCA,
    OP_DECLARE,
    OP_LOAD,
    OP_STORE,
    OP_COPY,
    OP_FILL,
    OP_ATOMIC,
    OP_BRANCH,
    OP_CALL,
    OP_RETURN,
    OP_BARRIER,
};

struct operand {
    LLVMValueRef value;
    const shadow *fixed; /* of a constant; else NULL, and the shadows are a work-item's at `slot` */
    uint32_t slot;
    uint32_t size, count; /* as in struct lanes */
    uint32_t alignment;   /* that an access through this pointer needs; 0 for none */
    bool is_pointer;
    enum space space;
};

struct run;
struct site;
struct sample;
struct inexact;

/* Looks at an instruction that has just been executed. */
typedef void check_fn(struct run *run, struct site *site, struct lanes result);

struct site {
    enum op op;
    LLVMOpcode opcode;
    struct operand result; /* its `value` is the instruction */
    struct operand *operands;
    uint32_t n_operands;
    struct place place; /* its own if `located`, else that of the instruction before */
    bool located;
    check_fn *check;               /* may be NULL */
    const struct inexact *inexact; /* NULL unless it computes floats */

    char *builtin; /* the name without its types; NULL for an instruction */
    char type;     /* the mangled type of a builtin's first argument, or of its elements */
    const struct operand *source, *target; /* the pointers that it reads and writes through */
    bool is_volatile;
    bool reads_variable; /* a load of a whole scalar or vector, by its name */
    bool reads_return;   /* the load of what the function returns */
    bool has_folded;     /* a scalar operand is a constant without a value */
    bool folds_address;  /* a constant operand is a number made from an address */
    struct site *callee; /* its first parameter */
    struct declaration declared;
    const struct site *storage; /* of that variable; NULL if that is no alloca */

    bool starts_block;
    bool no_way_out;     /* at the start of a block: no path leads to a return */
    struct site *loop;   /* the head of the innermost loop around it; for a head, the next outer */
    uint32_t loop_end;   /* at the head of a loop: the index of its last site; else 0 */
    uint32_t turns_slot; /* there too: where a work-item counts the loop's turns */

    /* What the launch has learnt. */
    struct site *followed_by;
    uint32_t said; /* a bit for each kind of finding */
    bool ran, raced;
    const char *unset_name;
    int64_t stray_index;
    uint64_t stray_length;
    struct sample *sample;
};

struct program {
    LLVMValueRef kernel;
    struct site *sites; /* the kernel's come first */
    size_t n_sites;
    struct site **by_value;
    uint32_t n_slots;
    bool folds_addresses; /* some site does */
};

/* NULL if the value is neither a parameter nor an instruction of these functions. */
struct site *program_find(const struct program *program, LLVMValueRef value);
/* The order of `by_value`, for qsort. */
int site_compare_values(const void *a, const void *b);

static inline uint32_t site_index(const struct program *program, const struct site *site)
{
    return site - program->sites;
}

static inline size_t operand_bytes(const struct operand *operand)
{
    return (size_t)operand->size * operand->count;
}

/* The type of a scalar, or of a vector's lanes. */
LLVMTypeKind lane_kind(LLVMValueRef value);
bool is_real(LLVMValueRef value);
/* The instruction that uses a value, if just one does. */
LLVMValueRef only_user(LLVMValueRef value);
