/*
 * A case holds no expectation, even with --outputs: one copied from a driver would give that
 * driver a second vote.
 */
#include "capture/recorder.h"

#include "base/log.h"
#include "capture/decode.h"
#include "capture/wire.h"
#include "case/source.h"
#include "guess/survey.h"

void recorder_clear(struct recorder *r)
{
    folder_clear(&r->folder);
    programs_clear(&r->programs);
    strings_free(&r->cases);
    strings_free(&r->kernels);
    strings_free(&r->digests);
    for (size_t i = 0; i < r->n_misses; i++) {
        free(r->misses[i].kernel);
        free(r->misses[i].reason);
    }
    free(r->misses);
}

/* Returns 0, the answer that every miss gets. */
static uint32_t miss(struct recorder *r, const char *kernel, const char *reason)
{
    size_t i = 0;
    while (i < r->n_misses &&
           !(str_eq(r->misses[i].kernel, kernel) && str_eq(r->misses[i].reason, reason)))
        i++;
    if (i == r->n_misses)
        *PUSH(r->misses, r->n_misses) = (struct miss){ xstrdup(kernel), xstrdup(reason), 0 };
    r->misses[i].launches++;
    return 0;
}

static uint32_t begin_build(struct recorder *r, uint32_t number)
{
    struct program *p = programs_find(&r->programs, number);
    struct error error;
    if (p->c && folder_add(&r->folder, p->c, "build", &p->case_path, &error) < 0)
        log_warning("%s", error.message);
    return number;
}

static uint32_t end_build(struct recorder *r, struct frame *message)
{
    struct program *p = programs_find(&r->programs, frame_get_u32(message));
    const bool failed = frame_get_u32(message);
    if (!p || !p->case_path)
        return 0;
    const struct digest digest = case_digest(p->c);
    if (failed && r->failed_builds < r->options.most_cases &&
        !strings_has(&r->digests, digest.hex)) {
        strings_add(&r->digests, digest.hex);
        r->failed_builds++;
    } else {
        folder_remove(&r->folder, p->case_path);
        free(MOVE(p->case_path));
    }
    return 0;
}

void recorder_list_builds(const struct recorder *r, struct strings *out)
{
    for (uint32_t i = 0; i < r->programs.count; i++)
        if (r->programs.items[i].case_path)
            strings_add(out, r->programs.items[i].case_path);
}

static const char *obstacle_to(struct recorder *r, const char *kernel, uint32_t program)
{
    uint64_t kept = 0;
    for (size_t i = 0; i < r->kernels.count; i++)
        kept += str_eq(r->kernels.items[i], kernel);
    if (r->cases.count >= r->options.most_cases)
        return "--limit was reached";
    if (kept >= r->options.most_per_kernel)
        return "--per-kernel was reached";
    if (r->folder.bytes >= r->options.most_bytes)
        return "--size was reached";
    if (!*kernel || kernel[source_word_length(kernel)])
        return "a case cannot spell its name";
    return programs_obstacle(&r->programs, program);
}

static uint32_t choose(struct recorder *r, struct frame *message)
{
    const char *kernel = frame_get_text(message);
    if (r->options.kernels->count > 0 && !strings_has(r->options.kernels, kernel)) {
        r->unchosen++;
        return WISH_NOTHING;
    }
    const char *obstacle = obstacle_to(r, kernel, frame_get_u32(message));
    if (obstacle)
        return miss(r, kernel, obstacle);
    return r->options.outputs ? WISH_OUTPUTS_TOO : WISH_INPUTS;
}

static int add_launch(const struct tree *tree, const char *name, struct frame *message,
                      struct kernel_case *c, struct error *error)
{
    const struct node *kernel = tree ? tree_function(tree, name) : NULL;
    struct launch *l = PUSH(c->launches, c->n_launches);
    l->kernel = xstrdup(name);
    if (kernel) {
        AUTO_SURVEY survey = { 0 };
        survey_kernel(tree, kernel, &survey);
        survey_require(&survey, c);
        l->printed = survey.prints ? OUTPUT_COMPARED : OUTPUT_NONE;
    }
    return decode_launch(message, kernel, l, error);
}

static uint32_t record_launch(struct recorder *r, struct frame *message)
{
    const char *kernel = frame_get_text(message);
    const uint32_t program = frame_get_u32(message);
    /* Other threads may have reached a limit since this one asked. */
    const char *obstacle = obstacle_to(r, kernel, program);
    if (obstacle)
        return miss(r, kernel, obstacle);

    AUTO_CASE *c = case_copy(programs_find(&r->programs, program)->c);
    struct error error;
    if (add_launch(programs_tree(&r->programs, program), kernel, message, c, &error) < 0)
        return miss(r, kernel, error.message);
    const struct digest digest = case_digest(c);
    if (strings_has(&r->digests, digest.hex)) {
        r->repeats++;
        return 0;
    }
    char *path;
    if (folder_add(&r->folder, c, kernel, &path, &error) < 0)
        return miss(r, kernel, error.message);
    strings_take(&r->cases, path);
    strings_add(&r->kernels, kernel);
    strings_add(&r->digests, digest.hex);
    return r->folder.last;
}

static uint32_t record_outputs(struct recorder *r, struct frame *message)
{
    frame_get_text(message);
    const uint32_t number = frame_get_u32(message);
    AUTO(launch_clear) struct launch l = { 0 };
    struct error error;
    int status = decode_launch(message, NULL, &l, &error);
    for (const struct arg *a = l.args; status == 0 && a && a < l.args + l.n_args; a++)
        if (a->output != OUTPUT_NONE)
            status = folder_add_output(&r->folder, number, a->index, a->in.bytes, a->size, &error);
    if (status < 0)
        log_warning("the outputs of case %u were not saved: %s", number, error.message);
    return 0;
}

static uint32_t record_miss(struct recorder *r, struct frame *message)
{
    const char *kernel = frame_get_text(message);
    return miss(r, kernel, frame_get_text(message));
}

uint32_t recorder_answer(struct recorder *r, struct frame *message)
{
    switch (message->type) {
    case CAPTURE_HELLO:
        r->processes++;
        return 0;
    case CAPTURE_BUILD:
        return begin_build(r, programs_add_build(&r->programs, message));
    case CAPTURE_LINK:
        return begin_build(r, programs_add_link(&r->programs, message));
    case CAPTURE_BUILT:
        return end_build(r, message);
    case CAPTURE_ASK:
        return choose(r, message);
    case CAPTURE_LAUNCH:
        return record_launch(r, message);
    case CAPTURE_OUTPUTS:
        return record_outputs(r, message);
    case CAPTURE_MISSED:
        return record_miss(r, message);
    default:
        return 0;
    }
}
