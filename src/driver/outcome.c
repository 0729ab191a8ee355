#include "driver/outcome.h"

#include <errno.h>

static const char *const outcome_names[] = {
    [OUTCOME_PASS] = "pass",
    [OUTCOME_WRONG] = "wrong",
    [OUTCOME_CRASH] = "crash",
    [OUTCOME_HANG] = "hang",
    [OUTCOME_BUILD_ERROR] = "build-error",
    [OUTCOME_API_ERROR] = "api-error",
    [OUTCOME_SKIP] = "skip",
};

const char *outcome_name(enum outcome outcome)
{
    return outcome_names[outcome];
}

int outcome_parse(const char *name, enum outcome *ret)
{
    for (size_t i = 0; i < ARRAY_SIZE(outcome_names); i++) {
        if (str_eq(name, outcome_names[i])) {
            *ret = (enum outcome)i;
            return 0;
        }
    }
    return -EINVAL;
}

bool outcome_is_failure(enum outcome outcome)
{
    return outcome != OUTCOME_PASS && outcome != OUTCOME_SKIP;
}

const char *phase_name(enum phase phase)
{
    static const char *const names[] = { [PHASE_BUILD] = "build", [PHASE_RUN] = "run" };
    return names[phase];
}

void launch_result_clear(struct launch_result *r)
{
    for (size_t i = 0; i < r->n_outputs; i++)
        free(r->outputs[i].bytes);
    free(r->outputs);
    free(r->skipped);
    free(r->printed);
    *r = (struct launch_result){ 0 };
}

void stack_frame_clear(struct stack_frame *f)
{
    free(f->module);
    free(f->function);
    *f = (struct stack_frame){ 0 };
}

void execution_free(struct execution *e)
{
    if (!e)
        return;
    for (size_t i = 0; i < e->n_launches; i++)
        launch_result_clear(&e->launches[i]);
    for (size_t i = 0; i < e->n_frames; i++)
        stack_frame_clear(&e->frames[i]);
    free(e->launches);
    free(e->frames);
    free(e->detail);
    free(e->api_call);
    free(e->build_log);
    free(e->code);
    free(e->log);
    free(e);
}

const struct output *launch_result_output(const struct launch_result *r, uint32_t index)
{
    for (size_t i = 0; i < r->n_outputs; i++)
        if (r->outputs[i].index == index)
            return &r->outputs[i];
    return NULL;
}
