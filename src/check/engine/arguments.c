#include "check/engine/arguments.h"

#include <inttypes.h>

#include "check/engine/findings.h"

#define GROUP_SIZE_MAX (1u << 16)
/* Where no device has been asked. */
#define SUB_GROUP_SIZE_USUAL 16

#define MISFIT(run, format, ...)                                           \
    (run_find(run, FINDING_UNDEFINED, "bad-launch", (run)->program->line,  \
              "the launch does not fit the kernel: " format, __VA_ARGS__), \
     false)

static bool takes(const struct parameter *p, const struct arg *arg)
{
    switch (p->kind) {
    case PARAMETER_VALUE:
    case PARAMETER_STRUCT:
        return arg->kind == ARG_VALUE;
    case PARAMETER_BUFFER:
        return arg->kind == ARG_BUFFER || arg->kind == ARG_ALIAS || arg->kind == ARG_NULL;
    case PARAMETER_LOCAL:
        return arg->kind == ARG_LOCAL || arg->kind == ARG_NULL;
    case PARAMETER_IMAGE:
        return arg->kind == ARG_IMAGE;
    default:
        return arg->kind == ARG_SAMPLER;
    }
}

static bool parameters_fit(struct run *run, size_t n_args)
{
    const struct program *program = run->program;
    for (uint32_t i = 0; i < program->n_parameters; i++) {
        const struct parameter *p = &program->parameters[i];
        if (p->kind == PARAMETER_UNSUPPORTED) {
            run_find(run, FINDING_UNSUPPORTED, "unsupported", program->line,
                     "a parameter of type %s", p->type);
            return false;
        }
        if (i >= n_args || run->args[i].index != i)
            return MISFIT(run, "argument %" PRIu32 ", %s, is not given", i, p->unset.text);
        if (!takes(p, &run->args[i]))
            return MISFIT(run, "argument %" PRIu32 " is of another kind than %s %s", i, p->type,
                          p->unset.text);
        if (run->args[i].kind == ARG_VALUE && run->args[i].size != p->size)
            return MISFIT(run, "argument %" PRIu32 " has %zu bytes, and %s %s takes %" PRIu64, i,
                          run->args[i].size, p->type, p->unset.text, p->size);
    }
    if (n_args > program->n_parameters)
        return MISFIT(run, "it has %zu arguments, for %zu parameters", n_args,
                      program->n_parameters);
    return true;
}

bool arguments_fit(struct run *run, size_t n_args)
{
    const struct program *p = run->program;
    struct engine_launch *l = &run->launch;
    if (p->has_constructors) {
        run_find(run, FINDING_UNSUPPORTED, "unsupported", p->line,
                 "a constructor at program scope");
        return false;
    }
    if (!parameters_fit(run, n_args))
        return false;
    uint64_t size = 1;
    run->n_groups = 1;
    for (size_t d = 0; d < 3; d++) {
        if (p->required_size[0] && (l->has_local ? l->local[d] : 1) != p->required_size[d])
            return MISFIT(run, "it requires work-groups of %" PRIu64 " by %" PRIu64 " by %" PRIu64,
                          p->required_size[0], p->required_size[1], p->required_size[2]);
        l->local[d] = l->has_local ? l->local[d] : 1;
        if (l->local[d] == 0 || l->global[d] == 0 ||
            (run->settings->uniform_groups && l->global[d] % l->local[d]))
            return MISFIT(run,
                          "the global size %" PRIu64 " is no multiple of the local size %" PRIu64,
                          l->global[d], l->local[d]);
        run->groups[d] = (l->global[d] - 1) / l->local[d] + 1;
        size *= MIN(l->local[d], GROUP_SIZE_MAX + 1);
        if (__builtin_mul_overflow(run->n_groups, run->groups[d], &run->n_groups) ||
            size > GROUP_SIZE_MAX) {
            run_find(run, FINDING_TOO_LARGE, "too-large", 0,
                     "no device takes a launch of that size");
            return false;
        }
    }
    run->group_size = (uint32_t)size;
    if (l->has_only_group && l->only_group >= run->n_groups) {
        run_find(run, FINDING_TOO_LARGE, "too-large", 0,
                 "the launch has only %" PRIu64 " work-groups", run->n_groups);
        return false;
    }
    if (p->required_sub_group_size)
        l->sub_group_size = p->required_sub_group_size;
    if (l->sub_group_size == 0)
        l->sub_group_size = SUB_GROUP_SIZE_USUAL;
    return true;
}
