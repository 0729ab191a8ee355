#include "driver/exchange.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "driver/backtrace.h"
#include "driver/replies.h"
#include "driver/shortage.h"

#define LONG_LOG_BYTES (48u << 20)

static void put_arg(struct buf *out, const struct arg *a)
{
    const struct wire_arg wire = {
        .size = a->size,
        .alias_offset = a->kind == ARG_ALIAS ? a->alias_offset : 0,
        .index = a->index,
        .kind = a->kind,
        .is_output = replies_reads_back(a),
        .alias_index = a->alias_index,
        .image = a->image,
        .normalized = a->sampler.normalized,
        .addressing = a->sampler.addressing,
        .filter = a->sampler.filter,
        .has_input = a->in.bytes != NULL,
    };
    buf_add(out, &wire, sizeof wire);
    frame_put_bytes(out, a->in.bytes, a->in.bytes ? data_size(&a->in) : 0);
}

static void put_launch(struct buf *out, const struct launch *l, bool captured)
{
    struct wire_launch wire = { .dimensions = l->dimensions,
                                .has_local = l->has_local,
                                .has_offset = l->has_offset,
                                .n_args = (uint32_t)l->n_args,
                                .tries_any_group = captured };
    memcpy(wire.global, l->global, sizeof wire.global);
    memcpy(wire.local, l->local, sizeof wire.local);
    if (l->has_offset)
        memcpy(wire.offset, l->offset, sizeof wire.offset);
    buf_add(out, &wire, sizeof wire);
    frame_put_text(out, l->kernel);
    for (size_t i = 0; i < l->n_args; i++)
        put_arg(out, &l->args[i]);
}

static int put_job(struct buf *out, const struct driver *d, const struct job *job,
                   size_t n_launches, struct error *error)
{
    struct program_code program = { 0 };
    const int r = job->c->language->build(d, job->c, &program, error);
    AUTO_BUF bytes = program.bytes;
    if (r != 0)
        return r;
    const struct spec_constants *constants = &job->c->constants;
    const struct wire_job wire = {
        .n_launches = (uint32_t)n_launches,
        .code = job->code,
        .form = program.form,
        .n_constants = program.form == PROGRAM_IL ? (uint32_t)constants->count : 0,
        .lean = job->lean && program.form == PROGRAM_SOURCE,
    };
    buf_add(out, &wire, sizeof wire);
    frame_put_text(out, job->llvm_options);
    frame_put_bytes(out, buf_text(&bytes), bytes.length);
    AUTO_FREE char *usual = driver_options(d, job->c);
    AUTO_BUF options = { 0 };
    buf_adds(&options, usual);
    if (job->options)
        buf_join(&options, " ", job->options);
    frame_put_text(out, options.data);
    for (uint32_t i = 0; i < wire.n_constants; i++) {
        frame_put_u32(out, constants->items[i].id);
        frame_put_bytes(out, constants->items[i].bytes, scalar_size(constants->items[i].scalar));
    }
    for (size_t i = 0; i < n_launches; i++)
        put_launch(out, &job->c->launches[i], job->c->captured);
    return 0;
}

static uint32_t deadline_of_job(const struct job *job)
{
    return job->deadline_ms ? job->deadline_ms : DEADLINE_DEFAULT_MS;
}

/* Turns the reason that the replies stopped into the execution's failure. */
static void explain_silence(struct worker *w, int r, const struct job *job, struct replies *replies)
{
    struct child_end end;
    if (r == -ETIMEDOUT) {
        backtrace_sample(w->child, job->glances, replies->e);
        replies_hung(replies, xasprintf("no answer within %g s", deadline_of_job(job) / 1000.0));
    } else if (r == -ENOMEM) {
        replies->e->out_of_memory = true;
        replies_crashed(replies, xstrdup("took more than half of the machine's memory"));
    } else if (r == -EPIPE && child_ended(w->child, &end)) {
        replies_ended(replies, end);
    } else {
        replies_crashed(replies, xstrdup("the worker's reply was corrupted"));
    }
}

static int converse(struct worker *w, const struct buf *request, uint32_t patience_ms,
                    struct replies *replies)
{
    const uint64_t started = clock_ms();
    int r = child_send(w->child, WIRE_JOB, request->data, request->length, patience_ms);
    while (r == 0 && !replies->over) {
        AUTO_FRAME f = { 0 };
        r = child_receive(w->child, replies_limit(replies), patience_ms, &f);
        replies->e->total_ms = (uint32_t)(clock_ms() - started);
        if (!replies->built)
            replies->e->build_ms = replies->e->total_ms;
        if (r == 0)
            r = replies_accept(replies, &f);
    }
    return r;
}

int exchange_run(struct worker *w, const struct driver *d, const struct job *job,
                 struct execution **ret, struct error *error)
{
    AUTO_EXECUTION *e = xcalloc(1, sizeof *e);
    e->in_clone = job->in_clone;
    struct replies replies = { .launches = job->c->launches,
                               .n_launches = job->build_only ? 0 : job->c->n_launches,
                               .e = e,
                               .wants_code = job->code != CODE_NONE };
    AUTO_BUF request = { 0 };
    struct error cause;
    int r = put_job(&request, d, job, replies.n_launches, &cause);
    if (r == -ECANCELED)
        return FAIL(error, ECANCELED, "stopped");
    if (r != 0) {
        *ret = exchange_skipped(xasprintf("no driver gets it: %s", cause.message));
        return 0;
    }
    free(child_take_log(w->child));
    if (job->long_log)
        child_keep_log(w->child, LONG_LOG_BYTES);

    r = converse(w, &request, deadline_of_job(job), &replies);
    if (r == -ECANCELED)
        return FAIL(error, ECANCELED, "stopped");
    if (r < 0)
        explain_silence(w, r, job, &replies);
    replies_finish(&replies, child_take_log(w->child));
    const char *shortage = shortage_behind(e, child_scratch(w->child));
    if (shortage)
        return FAIL(error, ENODEV, "%s ran out of %s", d->name, shortage);
    *ret = MOVE(e);
    return 0;
}

bool exchange_left_worker_sound(const struct execution *e)
{
    for (size_t i = 0; i < e->n_launches; i++)
        if (e->launches[i].guard_hit)
            return false;
    return !outcome_is_failure(e->outcome) || e->outcome == OUTCOME_BUILD_ERROR;
}

struct execution *exchange_skipped(char *why)
{
    struct execution *e = xcalloc(1, sizeof *e);
    *e = (struct execution){
        .outcome = OUTCOME_SKIP, .detail = why, .build_log = xstrdup(""), .log = xstrdup("")
    };
    return e;
}
