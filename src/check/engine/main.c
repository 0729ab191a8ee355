/* The checker's engine: compiles each program that it is sent, and runs its launches. */
#include <malloc.h>
#include <string.h>

#include "base/frame.h"
#include "base/str.h"
#include "check/engine/cause.h"
#include "check/engine/decode/decode.h"
#include "check/engine/findings.h"
#include "check/engine/launch.h"
#include "check/engine/reply.h"

/* From this size on, memory comes straight from the system, whose untouched pages are free. */
#define MAPPED_BYTES (256 << 10)

struct session {
    struct engine_program settings;
    struct source source;
    /* Causes name their sites, and outlive a launch in the variables that are kept. */
    struct program **programs;
    size_t n_programs;
    struct kept kept;
};

static void session_clear(struct session *s)
{
    kept_clear(&s->kept);
    for (size_t i = 0; i < s->n_programs; i++)
        program_free(s->programs[i]);
    free(s->programs);
    causes_forget();
    unit_free(s->source.unit);
    free(s->source.text);
    free(s->source.suspects);
    *s = (struct session){ 0 };
}

static int send_compiled(uint32_t line, const char *error)
{
    AUTO_BUF reply = { 0 };
    frame_put_u32(&reply, line);
    frame_put_text(&reply, error);
    return frame_write(ENGINE_COMPILED, reply.data, reply.length);
}

static int compile(struct session *s, struct frame *f)
{
    session_clear(s);
    frame_get(f, &s->settings, sizeof s->settings);
    s->source.text = xstrdup(frame_get_text(f));
    while (s->source.n_suspects < s->settings.n_suspects && !f->bad)
        frame_get(f, PUSH(s->source.suspects, s->source.n_suspects), sizeof *s->source.suspects);
    AUTO_STRINGS arguments = { 0 };
    while (!f->bad && !frame_done(f))
        strings_add(&arguments, frame_get_text(f));
    if (f->bad)
        return -1;
    uint32_t line = 0;
    AUTO_FREE char *error = NULL;
    s->source.unit = unit_compile(s->source.text, (const char *const *)arguments.items,
                                  arguments.count, &line, &error);
    return send_compiled(line, error);
}

static int read_module(struct session *s, struct frame *f)
{
    session_clear(s);
    frame_get(f, &s->settings, sizeof s->settings);
    size_t size;
    const uint8_t *bitcode = frame_get_bytes(f, &size);
    if (!frame_done(f))
        return -1;
    AUTO_FREE char *error = NULL;
    s->source = (struct source){ .text = xstrdup(""),
                                 .unit = unit_read(bitcode, size, &error),
                                 .is_module = true };
    return send_compiled(0, error);
}

/* Its bytes stay in the frame. */
static void read_argument(struct frame *f, struct arg *arg)
{
    struct engine_arg w;
    frame_get(f, &w, sizeof w);
    *arg = (struct arg){ .index = w.index,
                         .kind = w.kind,
                         .size = w.size,
                         .access = w.access,
                         .output = w.is_output ? OUTPUT_COMPARED : OUTPUT_NONE,
                         .out.type = { w.out_scalar, 1 },
                         .in.type = { SCALAR_UCHAR, 1 },
                         .image = { w.width, w.height, w.channel_order, w.channel_type },
                         .sampler = { w.normalized, w.addressing, w.filter },
                         .alias_index = w.alias_index,
                         .alias_offset = w.alias_offset };
    arg->in.bytes = (uint8_t *)frame_get_bytes(f, &arg->in.count);
    arg->padding = (char *)frame_get_text(f);
}

static const struct program *program_of(struct session *s, const char *kernel, bool traces)
{
    for (size_t i = s->n_programs; i-- > 0;)
        if (str_eq(s->programs[i]->functions[0]->name, kernel) && s->programs[i]->traces == traces)
            return s->programs[i];
    struct program *p = program_decode(&s->source, kernel, traces);
    return p ? *PUSH(s->programs, s->n_programs) = p : NULL;
}

static int launch(struct session *s, struct frame *f)
{
    struct run run = { .settings = &s->settings };
    frame_get(f, &run.launch, sizeof run.launch);
    const char *kernel = frame_get_text(f);
    AUTO_FREE struct arg *args = xcalloc(run.launch.n_args + 1, sizeof *args);
    for (uint32_t i = 0; i < run.launch.n_args; i++)
        read_argument(f, &args[i]);
    if (!frame_done(f) || !s->source.unit)
        return -1;
    run.args = args;
    run.program = program_of(s, kernel, run.launch.trace);
    const struct program none = { 0 };
    if (run.program) {
        launch_run(&run, run.launch.n_args, &s->kept);
    } else {
        run.program = &none;
        run_find(&run, FINDING_UNDEFINED, "bad-launch", 0, "the source has no kernel named %s",
                 kernel);
    }
    const bool complete = launch_is_complete(&run);
    const int r = reply_send(&run, complete);
    if (complete)
        objects_keep(&run, &s->kept);
    launch_end(&run);
    return r;
}

int main(void)
{
    mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, 64 * MAPPED_BYTES);
    AUTO(session_clear) struct session s = { 0 };
    for (;;) {
        AUTO_FRAME request = { 0 };
        if (frame_read(&request) < 0)
            return EXIT_SUCCESS;
        const int r = request.type == ENGINE_PROGRAM_FRAME ? compile(&s, &request)
                      : request.type == ENGINE_MODULE      ? read_module(&s, &request)
                                                           : launch(&s, &request);
        if (r < 0)
            return EXIT_FAILURE;
    }
}
