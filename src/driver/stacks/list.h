/* All known stacks, and the questions that are put to them together. */
#pragma once

#include "base/str.h"
#include "driver/stacks/stack.h"

/* In the order in which drivers are listed. NULL ends it. */
extern const struct stack *const stacks[];

/* Adds the words of one of the lists in struct stack, from every stack. */
#define STACKS_LIST(out, field)           \
    for (size_t s_ = 0; stacks[s_]; s_++) \
    strings_split(out, stacks[s_]->field, " ")

/* Of the stack with that name; for a stranger, one that has nothing. */
const struct compiler *compiler_of(const char *stack);

/* Likewise its `threadless`, or "". NULL if it keeps its threads. */
const char *threadless_setting(const char *stack);
/* Whether another module takes the place of this one under that setting. */
bool threadless_replaces(const char *stack, const char *module);

/* The families of all stacks, in order; NULL after the last. */
const struct family *family_at(size_t index);
const struct stack *stack_of_family(const struct family *f);
/* These return NULL for a stranger. */
const struct family *family_of_platform(const char *platform);
/* A guess, for what must be decided before the library is loaded. */
const struct family *family_of_library(const char *library);
/* Its `shows`, or that variable as the user has set it; NULL if it has none. The caller frees. */
char *family_showing(const struct family *f);

bool stacks_define_macro(const char *name);
bool stacks_name_a_kernel(const char *symbol);
bool stacks_compile_with(const char *library);
bool stacks_have_heading(const char *text);
/* The `complaint` that the text holds, or NULL. */
const char *stacks_complaint_in(const char *text);
bool stacks_ignore_variable(const char *setting);
/* "apt-get install ...", for the drivers that need no GPU. The caller frees it. */
char *stacks_install_command(void);
