/* The instructions of SPIR-V assembly, and which uses which. Any text makes a module. */
#pragma once

#include "base/buf.h"
#include "lang/spirv/words.h"
#include "lang/value.h"

#define AS_TYPE UINT32_MAX

struct use {
    const struct instruction *by;
    uint32_t operand; /* or AS_TYPE */
};

struct instruction {
    uint32_t first, last;           /* tokens */
    const char *op;                 /* without its "Op"; "" for stray words */
    const char *id;                 /* of its result, with the %; or NULL */
    const struct instruction *type; /* of its result; or NULL */
    /* The operands after that type: each one's word, and the instruction that it names or NULL. */
    uint32_t count;
    const char *const *words;
    const struct instruction *const *named;
    const struct instruction *function, *block; /* the OpFunction and OpLabel; itself, for those */
    const struct instruction *end;              /* of a function or block: its last */
    struct use *uses;
    uint32_t n_uses, n_users; /* the second without notes */
};

struct module {
    const struct tokens *tokens;
    struct instruction *items;
    size_t count;
    /* Private. */
    char *text;
    const char **words;
    const struct instruction **named, **by_id;
    size_t n_ids;
    struct use *uses;
};

/* Borrows the tokens, and sets the partners of their ids. */
void module_read(struct tokens *tokens, struct module *ret);
void module_clear(struct module *m);

/* A module that owns its tokens, and borrows only the text. */
struct assembly {
    struct tokens tokens;
    struct module module;
};

void assembly_read(const char *text, struct assembly *ret);
void assembly_clear(struct assembly *a);
#define AUTO_ASSEMBLY AUTO(assembly_clear) struct assembly

#define FOR_INSTRUCTIONS(i, m) \
    for (const struct instruction *i = (m)->items; i < (m)->items + (m)->count; i++)
/* All of a function or a block. */
#define FOR_PARTS(i, whole) for (const struct instruction *i = (whole); i <= (whole)->end; i++)
#define FOR_USES_OF(u, i) for (const struct use *u = (i)->uses; u < (i)->uses + (i)->n_uses; u++)

/* NULL if nothing defines it. */
const struct instruction *module_find(const struct module *m, const char *id);
/* The first with that opcode and, unless it is NULL, that first operand. */
const struct instruction *module_find_op(const struct module *m, const char *op, const char *word);
/* The first value of type half, unless the module has the capability for one; or NULL. */
const struct instruction *module_find_undeclared_half(const struct module *m);
/* The line on which it starts. */
uint32_t module_line(const struct module *m, const struct instruction *i);
/* Adds its words, and a newline. */
void module_write(const struct module *m, const struct instruction *i, struct buf *out);

/* These take NULL, and an operand that it lacks. `ops` is separated by blanks. */
bool instruction_is(const struct instruction *i, const char *ops);
const char *instruction_word(const struct instruction *i, uint32_t operand);
const struct instruction *instruction_operand(const struct instruction *i, uint32_t operand);
/* The OpDecorate, its own or that of a group, whose second operand is `name`; or NULL. */
const struct instruction *instruction_decoration(const struct instruction *i, const char *name);

uint32_t instruction_token(const struct instruction *i, uint32_t operand);
uint32_t instruction_size(const struct instruction *i);
/* Whether it only says something of the id, which it does not keep in use. */
bool use_is_note(const struct use *u);
/* Whether it is there for a debugger alone. */
bool instruction_is_debug(const struct instruction *i);
bool instruction_exports_function(const struct instruction *i);
/* The OpEntryPoint of a function; or NULL. */
const struct instruction *function_entry(const struct instruction *function);
/* The variable or parameter, or else the first other value, that a pointer is worked out from. */
const struct instruction *pointer_root(const struct instruction *pointer);
/* What a message calls a variable or a parameter: an identifier. The caller frees it. */
char *instruction_name(const struct instruction *i);

/* False unless the type is a number or a vector of them. Integers have no sign. */
bool type_number(const struct instruction *type, struct value_type *ret);
/* The value of an integer constant; 0 for anything else. */
uint64_t constant_number(const struct instruction *i);
/* As the assembler reads it back, bit for bit. */
void spirv_write_number(enum scalar s, const uint8_t *bytes, struct buf *out);
