/* A format of case files is a file in this folder, and a row in format.c. */
#pragma once

#include "case/formats/reader.h"

/* Fills a case from case_new, which the caller frees even after a failure. */
typedef int format_read_fn(struct reader *r, const char *text, struct kernel_case *c);

/* What does not apply is NULL. */
struct format {
    const char *suffixes;                 /* in lower case, separated by blanks */
    bool (*recognises)(const char *text); /* for a format that has no suffix of its own */
    const char *refusal;                  /* why such files are never read */
    format_read_fn *read;
    format_read_fn *finish; /* once the source has its includes and options */
    /* The file that holds the source. The caller frees it. */
    char *(*source_file)(const char *text);
};

extern const struct format format_clsmith, format_piglit, format_program_test, format_sim;
/* SPIR-V, by its suffix and by its text. */
extern const struct format format_spirv, format_assembly;

/* The first that fits, or NULL. With no `text`, the file's name alone decides. */
const struct format *format_of(const char *path, const char *text);
/* From the last dot of the file's name on; empty if there is none. */
const char *format_suffix(const char *path);
