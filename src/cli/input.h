/* A case file as the command line wants it. run, check, reduce and add all load through here. */
#pragma once

#include "cli/cli.h"
#include "guess/guess.h"
#include "judge/judge.h"

/* For a command's table of flags. */
// clang-format off
#define INPUT_FLAGS                                                                             \
    { "kernel", 'k', "NAME", "launch only this kernel; may be repeated" },                      \
    { "global", 0, "X[,Y[,Z]]", "the number of work-items" },                                   \
    { "local", 0, "X[,Y[,Z]]", "the size of a work-group" },                                    \
    { "arg", 0, "NAME=VALUE", "an argument: n=4, a=1,2,3, a=[1024] or a=@FILE; may be repeated" }, \
    { "options", 0, "TEXT", "more build options" },                                             \
    { "spec", 0, "ID=VALUE", "a specialisation constant of SPIR-V; may be repeated" },          \
    { "via", 0, "spirv", "send OpenCL C to the drivers as SPIR-V" },                            \
    { "include", 'I', "DIR", "look for included files here too; may be repeated" }
// clang-format on

struct input {
    struct kernel_case *c;
    struct guess guess;
};

void input_clear(struct input *input);
#define AUTO_INPUT AUTO(input_clear) struct input

/* Refuses a mistake in the flags that shows without a file. */
int input_check_flags(const struct cli *cli, struct error *error);
/* Says what it assumed on standard error. Opens *helpers if that is NULL and there is need of one.
 */
int input_load(const struct cli *cli, const char *path, struct helpers **helpers,
               struct input *input, struct error *error);
enum provenance input_provenance(const struct input *input);
/* judge_case, with that provenance, and the guess's advice in the results that it bears on. */
int input_judge(const struct input *input, struct helpers *helpers, struct judge_options options,
                struct judgement **ret, struct error *error);
