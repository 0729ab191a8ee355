/* The folder that a capture fills: numbered cases, and below it the contents of large buffers. */
#pragma once

#include "case/case.h"

struct folder {
    char *path;
    uint32_t last;  /* the highest number in use, an earlier capture's too */
    uint64_t bytes; /* written so far */
};

/* Creates it as needed, and finds out now if it cannot be written. */
int folder_open(const char *path, struct folder *ret, struct error *error);
void folder_clear(struct folder *f);

/* Names the side files of its large buffers. Returns a digest of all that would be written. */
struct digest folder_prepare(struct kernel_case *c);
/* Writes the case under the next number, naming it so. The caller frees *ret_path. */
int folder_add(struct folder *f, struct kernel_case *c, const char *label, char **ret_path,
               struct error *error);
/* Takes back a case that has no side files. */
void folder_remove(struct folder *f, const char *path);
/* Saves what an argument of that case held after the launch. */
int folder_add_output(struct folder *f, uint32_t number, uint32_t index, const void *bytes,
                      size_t size, struct error *error);
