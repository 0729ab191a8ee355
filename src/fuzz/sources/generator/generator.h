/*
 * The state of one kernel being written. Text goes out from left to right, and no C expression here
 * draws two random numbers, so the result does not depend on the compiler's order of evaluation.
 *
 * Three rules keep a kernel valid. An expression has no effect, has exactly the type asked for, and
 * is defined for all values of its operands. A variable is initialised where it is declared. Only
 * code that every item of a group reaches has barriers, or touches another item's memory.
 */
#pragma once

#include "base/random.h"
#include "case/case.h"
#include "fuzz/sources/generator/features.h"

enum {
    INPUT_LENGTH = 64, /* of the buffer of random words that every kernel has */
    MAX_FIELDS = 4,
    MAX_PATH = 4, /* records and arrays within each other */
    MAX_PARAMETERS = 3,
    PALETTE_SIZE = 5,
};

#define UINT_TYPE ((struct value_type){ SCALAR_UINT, 1 })

/* The type of a variable. */
struct shape {
    enum { SHAPE_NUMBER, SHAPE_ARRAY, SHAPE_STRUCT, SHAPE_UNION } kind;
    struct value_type number;
    uint32_t count;                        /* of elements or fields */
    const struct shape *parts[MAX_FIELDS]; /* the element, or the fields */
    const char *name, *field_names[MAX_FIELDS];
};

enum access {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_POINT, /* also, a plain pointer can point to it */
};

struct variable {
    const char *text; /* a name, "(*p)" or "tile[lid]" */
    const struct shape *shape;
    enum access access;
};

/* A number within a variable. Its indexes are chosen when it is written. */
struct place {
    struct variable variable;
    uint32_t fields[MAX_PATH];
    struct value_type type;
};

struct helper {
    const char *name;
    struct value_type result, parameters[MAX_PARAMETERS];
    uint32_t n_parameters;
    bool stores; /* its first parameter is a pointer, so a call is a statement */
};

/* Where a statement stands. */
struct context {
    uint32_t depth;
    bool uniform; /* all items of the group get here together */
    bool may_break;
    bool may_return;
    const struct helper *helper; /* NULL in the kernel */
};

struct generator {
    struct random random;
    uint64_t seed, features;
    uint64_t operations; /* one bit for each of the optional ones, wrapping around */
    struct value_type palette[PALETTE_SIZE];
    struct buf out;
    size_t limit; /* once `out` is this long, blocks end early */

    struct strings texts; /* owns names and the like */
    uint32_t n_names, first_name;
    struct shape **shapes;
    size_t n_shapes;
    const struct shape *records[4];
    uint32_t n_records;
    struct helper helpers[4];
    uint32_t n_helpers, n_callable;
    struct variable *variables; /* those in scope */
    size_t n_variables;

    struct launch *launch;
    struct buf parameters;
    uint32_t items, group_size;
    uint32_t printer; /* the item that prints */
    /* What the kernel calls these; NULL while a helper is written, and if it has no such thing. */
    const char *input, *item, *local_item, *group, *tile, *stage, *counters;
    const char *local_counter, *local_atomic;
    struct value_type tile_type;
    const char *output; /* the item's own element of the first output, a uint */
    const char *flags, *limbs;
    const char *total; /* the current function's running result, a uint */
};

/* generator.c */

bool has(const struct generator *g, uint64_t features);
uint32_t pick(struct generator *g, uint32_t count);
bool one_in(struct generator *g, uint32_t count);
/* One of the blank-separated words. It lives as long as the generator, as do the next three. */
const char *pick_word(struct generator *g, const char *words);
const char *keep(struct generator *g, char *text);
const char *new_name(struct generator *g);
/* For the program's scope: it holds the seed, so that kernels can share a program. */
const char *new_global_name(struct generator *g, const char *stem);
const char *type_name(struct generator *g, struct value_type type);
/* Adds a buffer, or for a `count` of 0 a value. Inputs are random, and outputs start as zeroes. */
const char *add_parameter(struct generator *g, const char *name, struct value_type type,
                          size_t count, enum output_kind output);

/* types.c */

bool same_type(struct value_type a, struct value_type b);
void choose_palette(struct generator *g);
enum scalar pick_integer(struct generator *g);
struct value_type pick_type(struct generator *g);
struct value_type pick_integer_type(struct generator *g);
const struct shape *number_shape(struct generator *g, struct value_type type);
const struct shape *array_shape(struct generator *g, const struct shape *element, uint32_t length);
const struct shape *pick_shape(struct generator *g);
void write_records(struct generator *g);
void write_declarator(struct generator *g, const struct shape *shape, const char *name);
void write_initialiser(struct generator *g, const struct shape *shape, bool constant);

/* values.c */

void write_number(struct generator *g, struct value_type type, int64_t value);
void write_literal(struct generator *g, struct value_type type);
void add_variable(struct generator *g, const char *text, const struct shape *shape,
                  enum access access);
struct place place_in(struct generator *g, const struct variable *variable);
/* There is always one, since `total` is in scope. */
struct place pick_place(struct generator *g, enum access access);
void write_place(struct generator *g, const struct place *place, uint32_t depth);
/* Its value, brought to `type`. */
void write_read(struct generator *g, const struct place *place, struct value_type type,
                uint32_t depth);
void write_leaf(struct generator *g, struct value_type type, uint32_t depth);

/* expressions.c */

/* A `bare` one lacks its outer parentheses, and may have a wider type. */
void write_expression(struct generator *g, struct value_type type, uint32_t depth, bool bare);
void write_arguments(struct generator *g, const struct helper *helper, uint32_t depth);
/* printf, and then the holes of operations.h are filled, for `type`. */
void say(struct generator *g, struct value_type type, const char *format, ...) PRINTF(3, 4);

/* statements.c */

void write_declaration(struct generator *g, struct context c);
void write_statement(struct generator *g, struct context c);
void write_block(struct generator *g, struct context c);
/* Mixes some of the variable's numbers into `total`. */
void write_fold(struct generator *g, const struct variable *variable);

/* group.c: statements about the work-group */

void write_group_setup(struct generator *g);
void write_group_results(struct generator *g);
void write_barrier(struct generator *g, struct context c);
void write_uniform_branch(struct generator *g, struct context c);
void write_uniform_loop(struct generator *g, struct context c);
void write_exchange(struct generator *g, struct context c);
void write_async_copy(struct generator *g, struct context c);
void write_atomic(struct generator *g, struct context c);

/* patterns.c: statements that went wrong in the field */

void write_stored_constants(struct generator *g, struct context c);
void write_unrolled_sum(struct generator *g, struct context c);
void write_guarded_store(struct generator *g, struct context c);
void write_printf(struct generator *g, struct context c);
