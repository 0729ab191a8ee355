/* The programs that the application has built, each as a case that stands alone. */
#pragma once

#include "base/frame.h"
#include "base/json.h"
#include "capture/signature.h"
#include "lang/parser.h"

struct program {
    struct kernel_case *c; /* with no launch; NULL if there is an obstacle */
    char *obstacle;
    uint32_t parts; /* the sources that were linked into it */
    bool joins;     /* they have been seen to compile as one */
    struct digest digest;
    struct spec_constants pending; /* set since, for its next build */
    struct signature *signatures;  /* of the kernels launched so far */
    uint32_t n_signatures;
};

/* Zero is empty, once `scratch` is set to a private folder. */
struct programs {
    const char *scratch;
    struct program *items;
    uint32_t count;
    json_t *binaries; /* a program's number, by the digest of a binary of it */
    struct parser *parser;
    struct tree *tree; /* of program `parsed`, the last one asked about */
    uint32_t parsed;
};

void programs_clear(struct programs *p);
/* These read a message of that name, and return the new program's number. */
uint32_t programs_add_build(struct programs *p, struct frame *message);
uint32_t programs_add_link(struct programs *p, struct frame *message);
uint32_t programs_add_module(struct programs *p, struct frame *message);
uint32_t programs_add_module_build(struct programs *p, struct frame *message);
/* Reads a CAPTURE_CONSTANT. */
void programs_set_constant(struct programs *p, struct frame *message);
/* These read a CAPTURE_BINARY and a CAPTURE_MATCH. An unknown binary gives 0. */
void programs_add_binary(struct programs *p, struct frame *message);
uint32_t programs_match(const struct programs *p, struct frame *message);
/* NULL for 0, which stands for any program that was not made from source. */
struct program *programs_find(const struct programs *p, uint32_t number);
/* Why no launch of that program can be a case; or NULL. */
const char *programs_obstacle(struct programs *p, uint32_t number);
/* Good until the next call. The program must have no obstacle. */
const struct signature *programs_signature(struct programs *p, uint32_t number, const char *kernel);
