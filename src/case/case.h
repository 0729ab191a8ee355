/*
 * A case: kernel source, build options, launches with their arguments and, optionally, expected
 * results. It stands alone: includes are copied into the source when it is loaded. It owns all that
 * it points to, and its arrays grow by PUSH.
 */
#pragma once

#include "base/digest.h"
#include "base/error.h"
#include "base/str.h"
#include "case/language.h"
#include "lang/value.h"

enum arg_kind {
    ARG_VALUE,  /* `in`, passed by value */
    ARG_BUFFER, /* global or constant memory */
    ARG_NULL,   /* piglit's NULL buffer: a null pointer, or 8 bytes for a local pointer */
    ARG_LOCAL,  /* `size` bytes of local memory */
    ARG_IMAGE,
    ARG_SAMPLER,
    ARG_ALIAS, /* `size` bytes of another argument's buffer; all of it, or a sub-buffer */
};

enum output_kind {
    OUTPUT_NONE,     /* not read back */
    OUTPUT_EXPECTED, /* `out` holds the written expectation */
    OUTPUT_COMPARED, /* compared between drivers; `out` gives type and count, and has no bytes */
};

/* What a buffer's flags let a kernel do. */
enum buffer_access {
    BUFFER_READ_WRITE,
    BUFFER_READ_ONLY,
    BUFFER_WRITE_ONLY,
};

/* A value passes if it is within either bound. */
struct tolerance {
    bool written; /* false: the case says nothing, and both bounds are 0 */
    uint64_t ulp;
    double absolute; /* for integers too */
};

/* The numbers are OpenCL's own, such as CL_RGBA and CL_FILTER_LINEAR. */
struct image {
    uint32_t width, height;
    uint32_t channel_order, channel_type;
};

struct sampler {
    bool normalized;
    uint32_t addressing, filter;
};

struct arg {
    uint32_t index;
    enum arg_kind kind;
    size_t size;    /* in bytes */
    struct data in; /* no bytes: the case does not initialise it */
    bool random;    /* `in` was drawn from `seed`, and may have been edited since */
    uint64_t seed;
    char *side_file; /* if set, the writer names this file in place of the contents of `in` */
    enum buffer_access access;
    enum output_kind output;
    struct data out;
    struct tolerance tolerance;
    /*
     * For buffers of structs: one character per byte of a struct, 'x' for padding that is not
     * compared and '.' otherwise. It repeats over the buffer. NULL: no padding.
     */
    char *padding;
    struct image image;
    struct sampler sampler;
    uint32_t alias_index;
    size_t alias_offset;
};

/* One kernel launch on fresh buffers: a [test] section. Unused dimensions have size 1. */
struct launch {
    char *name; /* may be NULL */
    char *kernel;
    uint32_t dimensions;
    uint64_t global[3], local[3], offset[3];
    bool has_local, has_offset;
    bool expect_fail; /* each expected output must differ */
    bool misguessed;  /* it is not valid, for reasons that follow from a guess at it */
    enum output_kind printed;
    char *expected_stdout;
    struct arg *args; /* sorted by index; complete, with any carried over from earlier launches */
    size_t n_args;
};

/* From `line` of the source on, the text is that of `file` from `file_line` on. */
struct source_span {
    uint32_t line, file_line;
    char *file; /* NULL: the case's own file */
};

struct kernel_case {
    char *name; /* never NULL: the file's name if the header gives none */
    const struct language *language;
    char *source;  /* UTF-8 with LF; only the newlines of the header remain, so lines still match */
    char *options; /* never NULL */
    struct spec_constants constants;
    char *obstacle; /* why no driver is to get it, which is never stored; or NULL */
    uint32_t clc_version_min, clc_version_max; /* 12 is 1.2; a max of 0 is none */
    /* These may be NULL. */
    char *settings; /* NAME=VALUE, with blanks between: see driver/stacks/settings.h */
    char *platform_regex, *device_regex;
    char *platform_extensions, *device_extensions, *device_features;
    bool needs_images;
    bool expect_build_fail;
    bool bare;     /* loaded from source with no header, so nothing says how to launch it */
    bool guessed;  /* nobody wrote its launches: they come from the kernels' signatures */
    bool captured; /* it holds an application's source and data, which are private */
    uint32_t time_limit_ms; /* 0: the default */
    struct launch *launches;
    size_t n_launches;
    struct source_span *spans;
    size_t n_spans;
    struct strings notes; /* free text for the reader, kept in the header */
    /* Of a case just loaded: a copy has neither. */
    struct strings files;   /* that its text or data came from, besides its own */
    bool includes_by_macro; /* so it may read any file */
};

void case_free(struct kernel_case *c);
DEFINE_CLEANUP(struct kernel_case, case_free)
#define AUTO_CASE AUTO(case_freep) struct kernel_case

/* A case of OpenCL C with empty source and options, and no launch. */
struct kernel_case *case_new(const char *name);
struct kernel_case *case_copy(const struct kernel_case *c);
/* Without its launches. */
struct kernel_case *case_copy_program(const struct kernel_case *c);
uint32_t case_count_tokens(const struct kernel_case *c);
/* Takes `source`, and forgets the spans. */
void case_set_source(struct kernel_case *c, char *source);
/* After those that it has. `options` may be NULL. */
void case_add_options(struct kernel_case *c, const char *options);
/* Where a line of the source is in the user's files. *ret_file is NULL for the case's own. */
uint32_t case_locate(const struct kernel_case *c, uint32_t line, const char **ret_file);
/* Frees the launch and closes the gap. */
void case_remove_launch(struct kernel_case *c, size_t at);

void arg_copy(struct arg *to, const struct arg *from);
void arg_clear(struct arg *a);
/* Has a buffer or image compared between drivers, as its input type, unless it is an output. */
void arg_compare(struct arg *a);
/* The fewest bytes that hold whole elements of its input and of its output. */
size_t arg_unit(const struct arg *a);
/* Keeps that many bytes, in whole units, of one that has an input. */
void arg_resize(struct arg *a, size_t size);
/* A buffer, an image or an alias. */
bool arg_is_memory(const struct arg *a);

void launch_copy(struct launch *to, const struct launch *from);
void launch_clear(struct launch *l);
uint64_t launch_items(const struct launch *l);
/* Of one work-group; of all, where the driver chooses the groups. */
uint64_t launch_group_items(const struct launch *l);
/* NULL if the launch has no such argument. */
struct arg *launch_arg(const struct launch *l, uint32_t index);
bool launch_has_alias_of(const struct launch *l, const struct arg *a);
/* Adds an argument with only its index set, in place of any that has that index. */
struct arg *launch_put_arg(struct launch *l, uint32_t index);
/*
 * Removes the argument, and renumbers those after it, as when the kernel loses that parameter.
 * Its aliases become buffers of their own.
 */
void launch_remove_arg(struct launch *l, uint32_t index);

/* Reads a file in any known format. Messages give file, line and cause. */
int case_load(const char *path, struct kernel_case **ret, struct error *error);
/* The same, with `options` (may be NULL) after the case's own, so that their -I folders count. */
int case_load_with(const char *path, const char *options, struct kernel_case **ret,
                   struct error *error);
/* Reads what case_write wrote, opening no file. `name` is for messages. */
int case_parse(const char *text, const char *name, struct kernel_case **ret, struct error *error);
/* The case as one file, which piglit's runner or the assembler accepts. The caller frees it. */
char *case_write(const struct kernel_case *c);
/* The same for the store: `random` contents stay a seed, although piglit must then skip the case.
 */
char *case_write_compact(const struct kernel_case *c);
/* Makes each name one line, with nothing in it that steers a terminal or the direction of text. */
void case_clean_names(struct kernel_case *c);
/* Whether all that it was loaded from lies below one of these folders, or beside one of these
 * files. */
bool case_is_within(const struct kernel_case *c, const struct strings *places);
/* The same for cases that differ only in names and notes. */
struct digest case_digest(const struct kernel_case *c);
/* Adds `path`, or the case files below it if it is a folder, sorted. */
int case_find(const char *path, struct strings *out, struct error *error);
