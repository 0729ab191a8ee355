#include "check/replies.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

void engine_replies_begin(struct engine_replies *r)
{
    struct check *v = r->check;
    if (!v->execution) {
        v->execution = xcalloc(1, sizeof *v->execution);
        *v->execution = (struct execution){ .detail = xstrdup(""),
                                            .build_log = xstrdup(""),
                                            .log = xstrdup("") };
        v->launches = xcalloc(r->c->n_launches, sizeof *v->launches);
    }
    (void)PUSH(v->execution->launches, v->execution->n_launches);
}

static struct launch_result *result_of(const struct engine_replies *r)
{
    return &r->check->execution->launches[r->check->execution->n_launches - 1];
}

static struct checked_launch *launch_of(const struct engine_replies *r)
{
    return &r->check->launches[r->check->execution->n_launches - 1];
}

/* NULL if all have come. */
static const struct arg *coming_output(struct engine_replies *r)
{
    for (; r->next_arg < r->launch->n_args; r->next_arg++) {
        const struct arg *arg = &r->launch->args[r->next_arg];
        if (arg->output != OUTPUT_NONE && arg_is_memory(arg) && arg->size > 0)
            return arg;
    }
    return NULL;
}

static int accept_part(struct engine_replies *r, struct frame *f)
{
    const struct arg *arg = coming_output(r);
    size_t length, why_length, lo_length, hi_length, writers_length;
    const void *bytes = frame_get_bytes(f, &length), *why = frame_get_bytes(f, &why_length);
    const void *lo = frame_get_bytes(f, &lo_length), *hi = frame_get_bytes(f, &hi_length);
    const void *writers = frame_get_bytes(f, &writers_length);
    const size_t size = arg ? scalar_size(arg->out.type.scalar) : 1,
                 count = why_length / sizeof(uint16_t);
    if (!arg || !frame_done(f) || length == 0 || length > arg->size - r->received ||
        r->received % size || (count && count != length / size) || lo_length != count * size ||
        hi_length != lo_length ||
        (writers_length && writers_length != length / size * sizeof(uint32_t)))
        return -EBADMSG;
    struct launch_result *result = result_of(r);
    struct checked_launch *l = launch_of(r);
    if (r->received == 0) {
        *PUSH(result->outputs, result->n_outputs) =
            (struct output){ arg->index, xcalloc(arg->size, 1), arg->size };
        PUSH(l->outputs, l->n_outputs)->index = arg->index;
    }
    struct bounded_output *b = &l->outputs[l->n_outputs - 1];
    memcpy(result->outputs[result->n_outputs - 1].bytes + r->received, bytes, length);
    if (count && !b->why) {
        b->why = xcalloc(arg->size / size, sizeof *b->why);
        b->lo = xcalloc(arg->size, 1);
        b->hi = xcalloc(arg->size, 1);
    }
    if (writers_length && !b->writers)
        b->writers = xcalloc(arg->size / size, sizeof *b->writers);
    if (writers_length)
        memcpy(b->writers + r->received / size, writers, writers_length);
    if (count) {
        memcpy(b->why + r->received / size, why, count * sizeof *b->why);
        memcpy(b->lo + r->received, lo, lo_length);
        memcpy(b->hi + r->received, hi, hi_length);
    }
    r->received = (r->received + length) % arg->size;
    r->next_arg += r->received == 0;
    return 0;
}

static struct problem read_statement(struct frame *f)
{
    struct problem p = { .severity = SEVERITY_NOTE, .line = frame_get_u32(f) };
    p.kind = str_printable(frame_get_text(f));
    p.message = str_printable(frame_get_text(f));
    return p;
}

static void add_shortfall(const struct engine_replies *r, const struct engine_result *result,
                          enum finding_class class, const struct problem *p)
{
    AUTO_FREE char *line = line_describe(p->line, r->c);
    if (class == FINDING_UNSUPPORTED) {
        check_add(r->check, SEVERITY_NOTE, p->kind, p->line, "%s", p->message);
        check_leave_open(r->check, CHECK_UNSUPPORTED,
                         xasprintf("unsupported: %s uses %s", line, p->message));
    } else if (result->groups_run > 0) {
        check_leave_open(
            r->check, CHECK_TOO_LARGE,
            xasprintf(
                "the launch is too large: nothing is wrong in the %" PRIu64 " of its %" PRIu64
                " work-groups that were checked; allow more steps, or give it a smaller launch",
                result->groups_run, result->groups));
    } else {
        check_leave_open(
            r->check, CHECK_TOO_LARGE,
            xasprintf("the launch is too large: %s; allow more steps, or give it a smaller launch",
                      p->message));
    }
}

static void blame_guess(const struct engine_replies *r, const struct problem *p)
{
    struct check *v = r->check;
    check_add(v, SEVERITY_DOUBTFUL, p->kind, p->line, "%s", p->message)->excuses = EXCUSES_RUN;
    AUTO_FREE char *problem = problem_describe(p, r->c);
    if (!v->misguessed)
        check_leave_open(v, CHECK_UNSUPPORTED,
                         xasprintf("no valid launch of %s was guessed (%s); the real one would "
                                   "settle it: give --global, --local and --arg, or a header",
                                   r->launch->kernel, problem));
    v->misguessed = true;
}

static void add_finding(const struct engine_replies *r, const struct engine_result *result,
                        enum finding_class class, const struct problem *p)
{
    static const uint32_t excuses[N_FINDING_CLASSES] = { [FINDING_DOUBT] = EXCUSES_RUN,
                                                         [FINDING_MAY_STRAY] = EXCUSES_STRAYING,
                                                         [FINDING_MAY_NOT_END] = EXCUSES_HANG,
                                                         [FINDING_WAITS] = EXCUSES_HANG };
    if (class == FINDING_UNSUPPORTED || class == FINDING_TOO_LARGE) {
        add_shortfall(r, result, class, p);
        return;
    }
    if (class == FINDING_UNDEFINED && r->launch->misguessed) {
        blame_guess(r, p);
        return;
    }
    const size_t before = r->check->n_problems;
    struct problem *added =
        check_add(r->check, class == FINDING_UNDEFINED ? SEVERITY_UNDEFINED : SEVERITY_DOUBTFUL,
                  p->kind, p->line, "%s", p->message);
    added->excuses = excuses[class] | (r->check->n_problems == before ? added->excuses : 0);
    r->check->waits |= class == FINDING_WAITS;
}

static int accept_result(struct engine_replies *r, struct frame *f)
{
    struct check *v = r->check;
    struct checked_launch *l = launch_of(r);
    struct engine_result result;
    frame_get(f, &result, sizeof result);
    for (uint32_t i = 0; i < result.n_findings && !f->bad; i++) {
        const uint32_t class = frame_get_u32(f);
        const struct problem p = read_statement(f);
        f->bad |= class >= N_FINDING_CLASSES;
        if (!f->bad)
            add_finding(r, &result, class, &p);
        free(p.kind);
        free(p.message);
    }
    for (uint32_t i = 0; i < result.n_causes && !f->bad; i++)
        *PUSH(l->causes, l->n_causes) = read_statement(f);
    size_t length;
    const char *printed = frame_get_bytes(f, &length);
    result_of(r)->printed = str_utf8(printed, length);
    for (uint32_t i = 0; i < result.n_places && !f->bad; i++) {
        struct traced_place *p = PUSH(v->trace, v->n_trace);
        p->line = frame_get_u32(f);
        p->column = frame_get_u32(f);
        const void *bytes = frame_get_bytes(f, &length);
        p->size = (uint32_t)length;
        p->bytes = length ? xmemdup(bytes, length) : NULL;
        bytes = frame_get_bytes(f, &length);
        f->bad |= length > 0 && length != p->size;
        p->last = length ? xmemdup(bytes, length) : NULL;
    }
    for (uint64_t i = 0; i < result.n_footprints && !f->bad; i++) {
        struct engine_footprint *p = PUSH(l->footprints, l->n_footprints);
        frame_get(f, p, sizeof *p);
        const struct arg *arg = launch_arg(r->launch, (uint32_t)p->index);
        f->bad |= !arg || p->start > p->end || p->end > arg->size;
    }
    l->printed_why = result.printed_why;
    l->printed_bytes = result.printed_bytes;
    l->steps = result.steps;
    v->steps = MAX(v->steps, result.steps);
    v->depends |= result.depends;
    r->is_over = true;
    r->has_outputs = result.has_outputs;
    if (!r->has_outputs && !v->why && v->answer != CHECK_INVALID)
        add_shortfall(r, &result, FINDING_TOO_LARGE,
                      &(struct problem){ .message = "it was cut short" });
    return frame_done(f) && !(r->has_outputs && coming_output(r)) ? 0 : -EBADMSG;
}

int engine_replies_accept(struct engine_replies *r, struct frame *f)
{
    return f->type == ENGINE_PART     ? accept_part(r, f)
           : f->type == ENGINE_RESULT ? accept_result(r, f)
                                      : -EBADMSG;
}
