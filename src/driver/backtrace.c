#include "driver/backtrace.h"

#include <unistd.h>

#include "base/usage.h"
#include "driver/text.h"
#include "driver/wire.h"

#define SAMPLES 6
#define SAMPLE_GAP_MS 7
#define SAMPLE_PATIENCE_MS 1000

/* NULL for an empty name. */
static char *get_name(char *field, size_t size, char *(*convert)(const char *))
{
    field[size - 1] = '\0';
    return field[0] ? convert(field) : NULL;
}

int backtrace_read(struct frame *f, struct execution *e)
{
    const size_t head = offsetof(struct wire_stack, frames);
    const size_t length = f->payload.length;
    if (f->type != WIRE_STACK || length < head || length > sizeof(struct wire_stack) ||
        (length - head) % sizeof(struct wire_frame) != 0)
        return -EBADMSG;
    AUTO_FREE struct wire_stack *wire = xcalloc(1, sizeof *wire);
    frame_get(f, wire, length);

    e->api_call = get_name(wire->call, sizeof wire->call, text_line);
    e->stack_overflow = wire->overflow;
    for (size_t i = 0; i < (length - head) / sizeof *wire->frames; i++) {
        struct wire_frame *frame = &wire->frames[i];
        *PUSH(e->frames, e->n_frames) = (struct stack_frame){
            .module = get_name(frame->module, sizeof frame->module, text_line),
            .function = get_name(frame->function, sizeof frame->function, text_demangled),
            .offset = frame->offset,
        };
    }
    return 0;
}

static void drop_innermost(struct execution *e, size_t count)
{
    for (size_t i = 0; i < count; i++)
        stack_frame_clear(&e->frames[i]);
    e->n_frames -= count;
    if (count > 0)
        memmove(e->frames, e->frames + count, e->n_frames * sizeof *e->frames);
}

void backtrace_forget(struct execution *e)
{
    drop_innermost(e, e->n_frames);
    free(MOVE(e->frames));
    free(MOVE(e->api_call));
    e->stack_overflow = false;
}

/* How many of the innermost frames `other` lacks. Stacks that were cut short cannot be aligned. */
static size_t count_unshared(const struct execution *e, const struct execution *other)
{
    size_t shared = 0;
    while (shared < MIN(e->n_frames, other->n_frames)) {
        const struct stack_frame *a = &e->frames[e->n_frames - 1 - shared];
        const struct stack_frame *b = &other->frames[other->n_frames - 1 - shared];
        if (!str_eq(a->module, b->module) || !str_eq(a->function, b->function))
            break;
        shared++;
        /* One function, at two places in it. */
        if (a->offset != b->offset)
            break;
    }
    const bool whole = e->n_frames < WIRE_MAX_FRAMES && other->n_frames < WIRE_MAX_FRAMES;
    return shared > 0 && whole ? e->n_frames - shared : 0;
}

size_t backtrace_loop(const struct execution *e, const struct execution *again)
{
    /* A pass of LLVM says more than whichever of its helpers holds the loop. */
    for (size_t i = 0; i < e->n_frames; i++)
        if (e->frames[i].function && strstr(e->frames[i].function, "::run"))
            return i;
    return again ? count_unshared(e, again) : 0;
}

static bool take_sample(struct child *worker, pid_t thread, struct execution *e)
{
    AUTO_FRAME f = { 0 };
    return tgkill(child_pid(worker), thread, WIRE_SAMPLE_SIGNAL) == 0 &&
           child_receive(worker, sizeof(struct wire_stack), SAMPLE_PATIENCE_MS, &f) == 0 &&
           backtrace_read(&f, e) == 0;
}

void backtrace_sample(struct child *worker, bool once, struct execution *e)
{
    backtrace_forget(e);
    const pid_t thread = usage_busy_thread(child_pid(worker));
    bool answers = take_sample(worker, thread, e);
    for (int i = 1; answers && !once && i < SAMPLES; i++) {
        usleep(SAMPLE_GAP_MS * 1000);
        AUTO_EXECUTION *sample = xcalloc(1, sizeof *sample);
        answers = take_sample(worker, thread, sample);
        drop_innermost(e, count_unshared(e, sample));
    }
}
