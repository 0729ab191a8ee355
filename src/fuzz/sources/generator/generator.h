/*
 * The state of one kernel being written. Text goes out from left to right, and no C expression here
 * draws two random numbers, so the result does not depend on the compiler's order of evaluation.
 *
 * Three rules keep a kernel valid. An expression has no effect, has exactly the type asked for, and
 * is defined for all values of its operands. A variable is initialised where it is declared. Only
 * code that every item of a group reaches has barriers, or touches another item's memory.
 *
 * A fourth keeps its results determined: every variable in scope holds an exact value. Inexact ones
 * are kept apart, in math.c, and only ever flow to outputs.
 */
#pragma once

#include "base/random.h"
#include "case/case.h"
#include "fuzz/sources/generator/features.h"
#include "fuzz/sources/generator/prototypes.h"

enum {
    INPUT_LENGTH = 128, /* of the buffer of random words that every kernel has */
    MAX_ITEMS = 96,
    MAX_FIELDS = 4,
    MAX_PATH = 4, /* records and arrays within each other */
    MAX_PARAMETERS = 3,
    MAX_ROWS = 6,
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

enum memory { IN_PRIVATE, IN_LOCAL, IN_GLOBAL, IN_CONSTANT, IN_ANY };

struct variable {
    const char *text; /* a name, "(*p)" or "tile[lid]" */
    const struct shape *shape;
    enum access access;
    enum memory memory;
};

/* A number within a variable. Its indexes are chosen when it is written. */
struct place {
    struct variable variable;
    uint32_t fields[MAX_PATH];
    struct value_type type;
};

/* A call of any but the first kind is a statement, and its first parameter is not a number. */
enum helper_kind {
    HELPER_VALUE,
    HELPER_STORES, /* through a pointer */
    HELPER_RECORD, /* takes one and returns one */
    HELPER_WAITS,  /* the whole group calls it, with a uint that is the same for all */
};

struct helper {
    const char *name;
    enum helper_kind kind;
    struct value_type result, parameters[MAX_PARAMETERS];
    uint32_t n_parameters;
    const struct shape *record;
};

/* An array that one item has to itself, or that nobody writes. */
struct row {
    const char *name;
    struct value_type type;
    uint32_t length, pitch; /* its elements lie so many apart */
    enum memory memory;
    bool is_written;
};

/* Who gets to a statement together. */
enum company { ALONE, SUB_GROUP, GROUP };

/* Where a statement stands. */
struct context {
    uint32_t depth;
    enum company company;
    bool in_loop; /* all of whose rounds that company makes together */
    bool may_return;
    const struct helper *helper; /* NULL in the kernel */
};

struct generator {
    struct random random;
    uint64_t seed, features;
    uint64_t used;       /* the features of the operations and statements written so far */
    uint64_t operations; /* one bit for each of the optional ones, wrapping around */
    struct value_type palette[PALETTE_SIZE];
    struct buf out;
    struct buf ahead; /* what the kernel's body wants declared before it */
    size_t limit;     /* once `out` is this long, blocks end early */
    const char *subject;
    bool in_nest; /* most values should then be the loop's own */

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
    struct buf parameters, arguments;
    uint32_t items, groups, group_size; /* the last is that of a whole group */
    uint32_t sub_group_size;            /* that the kernel requires, or 0 */
    uint32_t printer;                   /* the item that prints */
    bool sees_groups;                   /* so the driver may not choose their size */

    /* What the current function calls these; NULL if it has no such thing. */
    const char *input, *item, *local_item, *group;
    const char *members; /* how many items this group has, a uint */
    const char *uniform; /* a helper's parameter that is the same for them all */
    const char *output;  /* the item's own element of the first output, a uint */
    const char *total;   /* the running result, a uint */
    const char *flags, *limbs;

    /* The rest belongs to one file each. */
    struct {
        const char *name;
        struct value_type type;
        enum memory memory;
    } tile;
    struct {
        const char *name, *source, *sink;
        struct value_type type;
    } stage;
    const char *sub_group_tile;
    struct {
        const char *shared, *own, *local, *local_operation;
        struct value_type type;
    } atomics;
    struct row rows[MAX_ROWS];
    uint32_t n_rows;
    const char *lookup, *halves;
    struct value_type lookup_type;
    struct {
        const char *input, *sums[2];
        struct value_type type;
    } math;
    struct picture {
        const char *name;
        const struct image_format *format;
        uint32_t width, height;
    } source, sink;
    struct named_sampler {
        const char *name;
        struct sampler is;
    } samplers[2];
};

/* generator.c */

bool has(const struct generator *g, uint64_t features);
bool has_any(const struct generator *g, uint64_t features);
/* Build options may make any arithmetic on reals inexact. */
bool has_exact_reals(const struct generator *g);
uint32_t pick(struct generator *g, uint32_t count);
bool one_in(struct generator *g, uint32_t count);
/* One of the blank-separated words. It lives as long as the generator, as do all texts here. */
const char *pick_word(struct generator *g, const char *words);
const char *keep(struct generator *g, char *text);
/* Takes what was written since `out` had that length out again. */
const char *take_back(struct generator *g, size_t length);
const char *new_name(struct generator *g);
/* For the program's scope: it holds the seed, so that kernels can share a program. */
const char *new_global_name(struct generator *g, const char *stem);
const char *type_name(struct generator *g, struct value_type type);
/* As it stands before a pointer's type; "" for the memories that need no word. */
const char *memory_name(enum memory memory);
/* Declares a parameter. The caller fills in the argument, which is good until the next. */
struct arg *add_argument(struct generator *g, const char *declared_type, const char *name);
void fill_randomly(struct generator *g, struct arg *arg, struct value_type type, size_t count);
/* A buffer of random numbers. */
const char *add_buffer(struct generator *g, const char *declared_type, struct value_type type,
                       size_t count, enum output_kind output);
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
/* It is in private memory, unless the caller then says otherwise. */
struct variable *add_variable(struct generator *g, const char *text, const struct shape *shape,
                              enum access access);
/* Writes `T name = text;`, with the holes filled, and brings it into scope. */
const char *declare(struct generator *g, struct value_type type, const char *text);
struct place place_in(struct generator *g, const struct variable *variable);
/* There is always one, since `total` is in scope. */
struct place pick_place(struct generator *g, enum access access);
void write_place(struct generator *g, const struct place *place, uint32_t depth);
/* Its value, brought to `type`. */
void write_read(struct generator *g, const struct place *place, struct value_type type,
                uint32_t depth);
void write_leaf(struct generator *g, struct value_type type, uint32_t depth);

/* expressions.c and calls.c */

/* A `bare` one lacks its outer parentheses, and may have a wider type. */
void write_expression(struct generator *g, struct value_type type, uint32_t depth, bool bare);
void write_arguments(struct generator *g, const struct helper *helper, uint32_t depth);
void write_builtin(struct generator *g, struct value_type type, uint32_t depth);
/* Writes the text with the holes of operations.h filled, for `type`. */
void fill(struct generator *g, const char *text, struct value_type type, uint32_t depth);
/* The same after printf. */
void say(struct generator *g, struct value_type type, const char *format, ...) PRINTF(3, 4);

/* statements.c */

void write_declaration(struct generator *g, struct context c);
void write_assignment(struct generator *g, struct context c);
void write_statement(struct generator *g, struct context c);
/* As many as come to about so many bytes. */
void write_statements(struct generator *g, struct context c, size_t bytes);
void write_block(struct generator *g, struct context c);
/* Declares `total`. */
void write_total(struct generator *g, const char *start);
/* Mixes some of the variable's numbers into `total`. */
void write_fold(struct generator *g, const struct variable *variable);

/* pointers.c */

void write_pointer(struct generator *g, struct context c);
void write_space_cast(struct generator *g, struct context c);
/* The address of a number of that type, in private memory or for a generic pointer in any. */
const char *pick_address(struct generator *g, struct value_type type);

/* outer.c: what lies outside the kernel */

void write_outer_variables(struct generator *g);
/* Brings the item's own part of a variable of the program into scope. */
void write_own_global(struct generator *g);
void write_helpers(struct generator *g);
void write_helper_call(struct generator *g, struct context c);

/* range.c: the launches, and an item's place in them */

bool has_barriers(const struct generator *g);
void choose_launch(struct generator *g);
void write_ids(struct generator *g);
void write_local_ids(struct generator *g);
void write_id_condition(struct generator *g);
/* A uint that a work-item function gives. */
const char *pick_query(struct generator *g);
void write_guard(struct generator *g);
/* These two are for when the body has been written. */
void write_attributes(struct generator *g);
void write_second_launch(struct generator *g, struct launch *second);

/* group.c: statements about the work-group */

void choose_tile(struct generator *g);
void write_group_setup(struct generator *g);
const char *group_barrier(struct generator *g, enum memory memory);
void write_uniform_value(struct generator *g);
void write_barrier(struct generator *g, struct context c);
void write_uniform_branch(struct generator *g, struct context c);
void write_uniform_loop(struct generator *g, struct context c);
void write_uniform_jump(struct generator *g, struct context c);
void write_exchange(struct generator *g, struct context c);
void write_async_copy(struct generator *g, struct context c);

/* collectives.c */

void write_sub_group_setup(struct generator *g);
void write_collective(struct generator *g, struct context c);
void write_sub_group_call(struct generator *g, struct context c);
void write_sub_group_control(struct generator *g, struct context c);
void write_sub_group_exchange(struct generator *g, struct context c);

/* atomics.c */

void write_atomic_setup(struct generator *g);
void write_atomic(struct generator *g, struct context c);
void write_atomic_results(struct generator *g);

/* rows.c and nests.c */

void write_rows(struct generator *g);
void write_row_results(struct generator *g);
const char *row_element(struct generator *g, const struct row *row, const char *index);
/* An element of a shared table, whose index follows the item's id. */
struct place pick_gathered(struct generator *g);
void write_transfer(struct generator *g, struct context c);
void write_half_transfer(struct generator *g, struct context c);
void write_nest(struct generator *g, struct context c);

/* math.c */

void write_math_setup(struct generator *g);
void write_math(struct generator *g, struct context c);
void write_math_results(struct generator *g);

/* images.c */

void write_image_setup(struct generator *g);
void write_image_read(struct generator *g, struct context c);
void write_image_write(struct generator *g, struct context c);

/* patterns.c: statements that went wrong in the field */

void write_stored_constants(struct generator *g, struct context c);
void write_unrolled_sum(struct generator *g, struct context c);
void write_guarded_store(struct generator *g, struct context c);
void write_printf(struct generator *g, struct context c);
