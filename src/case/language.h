/*
 * All that depends on the language of a case. Each has a row in languages/, which gathers its parts
 * from every layer; nothing else asks which one a case is in.
 */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "lang/dialect.h"
#include "lang/tree.h"

struct check;
struct checker;
struct driver;
struct group_shift;
struct helpers;
struct kernel_case;
struct parser;
struct pass;
struct program_code;
struct reader;
struct repro_program;
struct target;

struct language {
    const char *name;    /* for flags and JSON */
    const char *title;   /* for people */
    const char *suffix;  /* of a case's file */
    const char *comment; /* starts each line of that file's header */
    const char *fence;   /* names it to Markdown */
    const char *runner;  /* what takes a case's file, in Markdown */

    /* Text. `marks` has a number for each token, and those move with them; it may be NULL. */
    bool (*recognises)(const char *source);
    void (*lex)(const char *source, struct tokens *ret);
    uint32_t (*count_tokens)(const char *source);
    char *(*format)(const char *source, uint32_t *marks);
    int (*parse)(struct parser *parser, const char *source, const struct dialect *dialect,
                 struct tree **ret, struct error *error);
    /* False if the source has no specialisation constant of that id. NULL if none ever has. */
    bool (*constant_type)(const char *source, uint32_t id, enum scalar *ret);

    /* Load. The first finishes a case that was read from `text`; the next joins programs in `c`. */
    int (*load)(struct reader *r, const char *text, struct kernel_case *c);
    int (*link)(const struct kernel_case *const *parts, size_t count, struct kernel_case *c,
                struct error *error);
    /* Makes one from OpenCL C, as in via.h. NULL if that cannot be done. */
    int (*from_source)(const struct kernel_case *c, const struct check *v, struct kernel_case **ret,
                       struct error *error);

    /* Build. The caller frees the texts. A refusal, and what a device lacks, may be NULL. */
    char *(*refusal)(const struct driver *d, const struct kernel_case *c);
    /* Whether a driver that refuses the language can run it in another form, as a reference. */
    bool (*has_detour)(const struct driver *d);
    char *(*options)(const struct driver *d, const struct kernel_case *c);
    int (*build)(const struct driver *d, const struct kernel_case *c, struct program_code *ret,
                 struct error *error);
    /* After a refusal: what the case needs, and the device does not promise. */
    char *(*lacks)(struct parser *parser, const struct driver *d, const struct kernel_case *c,
                   const struct check *v);

    /* Check. The first is check_source. The engine compiles what has no `translate`. */
    const char *accepted; /* what the first has shown, for a report */
    int (*inspect)(struct checker *checker, const struct kernel_case *c,
                   const struct target *target, struct check *v, struct error *error);
    int (*translate)(const struct kernel_case *c, const struct tree *tree, struct buf *bitcode,
                     struct error *error);
    /* The source for one work-group that is launched alone. The caller frees it. */
    char *(*shift)(const char *source, const struct group_shift *shift);

    /* Reduce. The first gives a new case in the form that the passes like; NULL ends those. */
    struct kernel_case *(*make_plain)(struct helpers *helpers, const struct driver *d,
                                      const struct kernel_case *c);
    const struct pass *const *passes;
    bool is_source; /* an edit can rewrite its tree, and several can share a program */

    /* Reproduce. */
    int (*reproduce)(const struct kernel_case *c, struct repro_program *ret, struct error *error);
};

extern const struct language language_opencl_c, language_spirv;
/* NULL ends them. The last takes any source. */
extern const struct language *const languages[];

/* NULL if there is none; so may the name be. */
const struct language *language_named(const char *name);
const struct language *language_of_source(const char *source);
/* For --via. The message lists those that OpenCL C can be sent as. */
int language_find_route(const char *name, const struct language **ret, struct error *error);
