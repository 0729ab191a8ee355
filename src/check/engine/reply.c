#include "check/engine/reply.h"

#include <math.h>

#include "base/frame.h"
#include "check/engine/cause.h"
#include "check/engine/format.h"
#include "check/engine/objects.h"
#include "check/engine/order.h"
#include "check/engine/shadow.h"
#include "check/engine/trace.h"
#include "check/engine/usage.h"

/* The causes that the outputs name, numbered afresh from 1. */
struct numbering {
    uint16_t *numbers; /* by cause */
    uint32_t *causes;
    size_t count;
};

static uint16_t why_of(struct numbering *n, enum bound bound, uint32_t cause)
{
    if (cause && !n->numbers[cause] && n->count + 1 < WHY_CAUSES_MAX) {
        *PUSH(n->causes, n->count) = cause;
        n->numbers[cause] = (uint16_t)n->count;
    }
    return (uint16_t)(bound | n->numbers[cause] << WHY_BOUND_BITS);
}

/* What a kernel never wrote still has the bytes that a worker puts there. */
static void settle_blanks(const struct object *o)
{
    for (uint64_t g = o->start >> o->shift; o->tags && g << o->shift < o->start + o->size; g++)
        if (o->tags[g] == BLANK)
            o->tags[g] = EXACT;
}

static bool only_padding_is_open(const struct arg *arg, uint64_t at, uint32_t size, uint64_t known)
{
    const size_t period = strlen(arg->padding);
    for (uint32_t i = 0; i < size; i++)
        if ((uint8_t)(known >> 8 * i) != 0xff &&
            (period == 0 || arg->padding[(at + i) % period] != 'x'))
            return false;
    return true;
}

static uint16_t bound_component(const struct run *run, struct numbering *n, const struct object *o,
                                const struct arg *arg, uint64_t at, uint32_t size, uint8_t *lo,
                                uint8_t *hi)
{
    uint32_t open = o->is_constant ? 0 : run->lost;
    if (!open && o->tags)
        open = o->storage->smeared ? o->storage->smeared
                                   : order_looseness(o, at, size, LOOSE_CONTENTS);
    struct lane l = { 0 };
    if (!open && o->tags)
        shadow_get(o, at, size, &l);
    const enum knowledge k = lane_knowledge(&l);
    const uint32_t width = 8 * size, cause = lane_cause(&l);
    if (!open && k >= UNSET &&
        only_padding_is_open(arg, at - o->start, size, lane_known(&l, width)))
        return BOUND_EXACT;
    if (open || k >= FREE)
        return why_of(n, BOUND_FREE,
                      open                  ? open
                      : cause && k != STRAY ? cause
                                            : o->storage->pointer_cause);
    if (lane_is_exact(&l))
        return BOUND_EXACT;
    const uint64_t magnitude = width_mask(width) >> 1;
    const double value = width >= 16 ? format_decode(width, l.bits) : NAN;
    if (k == PARTLY && l.known == magnitude && !isnan(value))
        l.real = (struct span){ -fabs(value), fabs(value) };
    else if (k == ANY_NAN)
        l.real = (struct span){ NAN, NAN };
    else if (k != REAL) {
        const struct interval bits = lane_interval(&l, width, false);
        bytes_put(lo, size, k == INTEGER ? l.integer.lo : (uint64_t)bits.lo);
        bytes_put(hi, size, k == INTEGER ? l.integer.hi : (uint64_t)bits.hi);
        const bool all = k != INTEGER && bits.hi - bits.lo == width_mask(width);
        return why_of(n, all ? BOUND_FREE : BOUND_INTEGER, cause);
    }
    bytes_put(lo, size, format_encode(width, l.real.lo));
    bytes_put(hi, size, format_encode(width, l.real.hi));
    return why_of(n, BOUND_REAL, cause);
}

static int send_output(const struct run *run, struct numbering *n, uint32_t index)
{
    const struct object *o = &run->objects[object_of_parameter(run, index)];
    const uint32_t size = (uint32_t)scalar_size(run->args[index].out.type.scalar);
    const uint64_t part = (uint64_t)ENGINE_PART_COMPONENTS * size;
    const uint64_t room = MIN(part, o->size) + 8;
    AUTO_FREE uint16_t *why = xcalloc(room / size, sizeof *why);
    AUTO_FREE uint8_t *lo = xcalloc(2, room);
    uint8_t *hi = lo + room;
    AUTO_FREE uint32_t *writers = xcalloc(room / size, sizeof *writers);
    settle_blanks(o);
    int r = 0;
    for (uint64_t start = 0; r == 0 && start < o->size; start += part) {
        const uint64_t length = MIN(part, o->size - start), count = length / size;
        bool any = false;
        for (uint64_t i = 0; i < count; i++)
            any |= why[i] =
                bound_component(run, n, o, &run->args[index], o->start + start + i * size, size,
                                lo + i * size, hi + i * size);
        AUTO_BUF payload = { 0 };
        frame_put_bytes(&payload, o->data + o->start + start, length);
        frame_put_bytes(&payload, why, any ? count * sizeof *why : 0);
        frame_put_bytes(&payload, lo, any ? count * size : 0);
        frame_put_bytes(&payload, hi, any ? count * size : 0);
        for (uint64_t i = 0; run->launch.writers && i < count; i++)
            writers[i] = usage_writer(run, o, o->start + start + i * size);
        frame_put_bytes(&payload, writers, run->launch.writers ? count * sizeof *writers : 0);
        r = frame_write(ENGINE_PART, payload.data, payload.length);
    }
    return r;
}

static void put_statement(struct buf *out, uint32_t line, const char *kind, const char *text)
{
    frame_put_u32(out, line);
    frame_put_text(out, kind);
    frame_put_text(out, text);
}

static int send_result(const struct run *run, struct numbering *n, bool with_outputs)
{
    const uint32_t printed = run->lost && run->program->prints ? run->lost : run->printed_cause;
    struct engine_result result = { .steps = run->steps,
                                    .groups = run->n_groups,
                                    .groups_run = run->groups_run,
                                    .printed_bytes = run->printed_bytes,
                                    .depends = run->depends & 0xffff,
                                    .has_outputs = with_outputs,
                                    .printed_why = printed ? why_of(n, BOUND_FREE, printed) : 0,
                                    .n_findings = (uint32_t)run->n_findings };
    AUTO_BUF out = { 0 };
    buf_add(&out, &result, sizeof result);
    for (size_t i = 0; i < run->n_findings; i++) {
        frame_put_u32(&out, run->findings[i].class);
        put_statement(&out, run->findings[i].line, run->findings[i].kind, run->findings[i].text);
    }
    for (size_t i = 0; i < n->count; i++) {
        const struct cause *c = cause_get(n->causes[i]);
        AUTO_FREE char *text = cause_text(n->causes[i]);
        put_statement(&out, c->site->line, c->reason->kind, text);
    }
    frame_put_bytes(&out, buf_text(&run->printed), run->printed.length);
    result.n_causes = (uint32_t)n->count;
    result.n_places = trace_write(run, &out);
    result.n_footprints = with_outputs ? usage_write_footprints(run, &out) : 0;
    memcpy(out.data, &result, sizeof result);
    return frame_write(ENGINE_RESULT, out.data, out.length);
}

int reply_send(const struct run *run, bool with_outputs)
{
    struct numbering n = { .numbers = xcalloc(causes_count(), sizeof *n.numbers) };
    int r = 0;
    for (uint32_t i = 0; with_outputs && r == 0 && i < run->program->n_parameters; i++)
        if (run->args[i].output != OUTPUT_NONE && arg_is_memory(&run->args[i]))
            r = send_output(run, &n, i);
    if (r == 0)
        r = send_result(run, &n, with_outputs);
    free(n.numbers);
    free(n.causes);
    return r;
}
