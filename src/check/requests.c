#include "check/requests.h"

#include <string.h>

#include "base/stop.h"
#include "check/handed.h"
#include "check/prepare.h"
#include "check/replies.h"
#include "lang/clang_options.h"
#include "lang/options.h"

#define PATIENCE_MS 60000
/* A tenth of what it usually does. */
#define LEAST_STEPS_PER_MS 10000
#define REPLY_MAX (256u << 20)

static bool needs_uniform_groups(const struct check *v)
{
    AUTO_FREE char *language = options_language(v->options);
    const uint32_t version = language_is_cxx(language) ? 20
                             : language                ? driver_version_in(language)
                                                       : v->dialect.version;
    return version < 20 || options_name(v->options, "-cl-uniform-work-group-size");
}

/* Returns whether the engine has code to run. */
static int send_code(struct child *engine, enum engine_frame type, const struct buf *request,
                     const struct kernel_case *c, struct check *into)
{
    AUTO_FRAME reply = { 0 };
    int r = child_send(engine, type, request->data, request->length, PATIENCE_MS);
    if (r == 0)
        r = child_receive(engine, REPLY_MAX, PATIENCE_MS, &reply);
    if (r < 0)
        return r;
    AUTO_FREE char *line = line_describe(frame_get_u32(&reply), c);
    AUTO_FREE char *refusal = str_printable(frame_get_text(&reply));
    if (*refusal)
        check_leave_open(
            into, CHECK_UNSUPPORTED,
            type == ENGINE_MODULE
                ? xstrdup(refusal)
                : xasprintf("unsupported: clang makes no code of %s: %s", line, refusal));
    return reply.type == ENGINE_COMPILED && frame_done(&reply) ? !*refusal : -EBADMSG;
}

static struct engine_program settings_of(const struct check *v)
{
    struct engine_program program = { .uniform_groups = needs_uniform_groups(v) };
    target_freedom(&v->target, v->options, program.freedom);
    return program;
}

static int send_bitcode(struct child *engine, const struct kernel_case *c, const struct check *v,
                        const struct check_options *options, struct check *into)
{
    AUTO_BUF bitcode = { 0 };
    struct error cause;
    const int r = options->module
                      ? handed_bitcode(options->module, options->module_size, &bitcode, &cause)
                      : c->language->translate(c, v->tree, &bitcode, &cause);
    if (r == -ECANCELED)
        return r;
    if (r != 0) {
        /* The validator does not find everything. */
        into->compiles = false;
        check_leave_open(into, CHECK_UNSUPPORTED, xasprintf("unsupported: %s", cause.message));
        return 0;
    }
    const struct engine_program program = settings_of(v);
    AUTO_BUF request = { 0 };
    buf_add(&request, &program, sizeof program);
    frame_put_bytes(&request, bitcode.data, bitcode.length);
    return send_code(engine, ENGINE_MODULE, &request, c, into);
}

static int compile(struct child *engine, const struct kernel_case *c, const struct check *v,
                   struct check *into)
{
    struct engine_program program = settings_of(v);
    program.n_suspects = (uint32_t)v->n_suspects;
    AUTO_CLANG_OPTIONS clang;
    clang_options_make(&v->dialect, &clang);
    AUTO_BUF request = { 0 };
    buf_add(&request, &program, sizeof program);
    frame_put_text(&request, v->tree->tokens.text);
    for (size_t i = 0; i < v->n_suspects; i++)
        buf_add(&request, &v->suspects[i], sizeof *v->suspects);
    for (size_t i = 0; i < clang.arguments.count; i++)
        frame_put_text(&request, clang.arguments.items[i]);
    return send_code(engine, ENGINE_PROGRAM_FRAME, &request, c, into);
}

static void put_argument(struct buf *out, const struct arg *a, const struct node *kernel)
{
    const struct engine_arg wire = { .size = a->size,
                                     .alias_offset = a->alias_offset,
                                     .index = a->index,
                                     .kind = a->kind,
                                     .alias_index = a->alias_index,
                                     .is_output = a->output != OUTPUT_NONE,
                                     .out_scalar = a->out.type.scalar,
                                     .width = a->image.width,
                                     .height = a->image.height,
                                     .channel_order = a->image.channel_order,
                                     .channel_type = a->image.channel_type,
                                     .normalized = a->sampler.normalized,
                                     .addressing = a->sampler.addressing,
                                     .filter = a->sampler.filter,
                                     .access = a->access };
    AUTO_FREE char *padding =
        a->padding ? xstrdup(a->padding) : parameter_padding(kernel, a->index);
    buf_add(out, &wire, sizeof wire);
    frame_put_bytes(out, a->in.bytes, a->in.bytes ? data_size(&a->in) : 0);
    frame_put_text(out, padding);
}

static int send_launch(struct child *engine, const struct launch *l, struct engine_launch wire,
                       const struct tree *tree)
{
    wire.dimensions = l->dimensions;
    wire.has_local = l->has_local;
    wire.n_args = (uint32_t)l->n_args;
    /* A driver is told nothing of the other dimensions, whatever a rewrite has left in them. */
    for (uint32_t d = 0; d < ARRAY_SIZE(wire.global); d++) {
        const bool exists = d < l->dimensions;
        wire.global[d] = exists ? l->global[d] : 1;
        wire.local[d] = exists ? l->local[d] : 1;
        wire.offset[d] = exists && l->has_offset ? l->offset[d] : 0;
    }
    AUTO_BUF request = { 0 };
    buf_add(&request, &wire, sizeof wire);
    frame_put_text(&request, l->kernel);
    const struct node *kernel = tree_function(tree, l->kernel);
    for (size_t i = 0; i < l->n_args; i++)
        put_argument(&request, &l->args[i], kernel);
    return child_send(engine, ENGINE_LAUNCH, request.data, request.length, PATIENCE_MS);
}

/* Returns whether the launch is valid. */
static int receive_launch(struct child *engine, struct engine_replies *replies, uint64_t steps)
{
    const uint32_t patience_ms = (uint32_t)MIN(PATIENCE_MS + steps / LEAST_STEPS_PER_MS, INT32_MAX);
    engine_replies_begin(replies);
    int r = 0;
    while (r == 0 && !replies->is_over) {
        AUTO_FRAME f = { 0 };
        r = child_receive(engine, REPLY_MAX, patience_ms, &f);
        if (r == 0)
            r = engine_replies_accept(replies, &f);
    }
    return r < 0 ? r : replies->has_outputs;
}

int requests_run(struct checker *checker, const struct kernel_case *c, const struct check *source,
                 const struct check_options *options, bool reversed, struct check *into,
                 struct error *error)
{
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    AUTO_CHILD *engine = NULL;
    int r = clang_helpers_take(&checker->engines, &engine, error);
    if (r < 0)
        return r;
    r = options->module || c->language->translate ? send_bitcode(engine, c, source, options, into)
                                                  : compile(engine, c, source, into);
    const bool compiled = r > 0;
    bool all_valid = compiled;
    /* After a problem the other launches may have more, but one that is too large ends it. */
    for (size_t i = 0; compiled && r >= 0 && into->answer != CHECK_TOO_LARGE && i < c->n_launches;
         i++) {
        const struct engine_launch wire = {
            .steps = options->steps,
            .traced_item = options->traced_item,
            .only_group = options->only_group,
            .sub_group_size = options->target ? target_sub_group_size(options->target, i) : 0,
            .threads = MAX(options->threads, 1),
            .trace = options->trace,
            .writers = options->trace || options->writers,
            .stretch = options->steps == STEPS_USUAL ? STEPS_STRETCH : 1,
            .has_only_group = options->has_only_group,
            .reversed = reversed,
        };
        struct engine_replies replies = { .c = c, .launch = &c->launches[i], .check = into };
        r = send_launch(engine, replies.launch, wire, source->tree);
        if (r == 0)
            r = receive_launch(engine, &replies, wire.steps * wire.stretch);
        all_valid &= r > 0;
    }
    if (!all_valid)
        check_forget_results(into);
    if (r < 0)
        return clang_helpers_explain(&checker->engines, engine, r, error);
    if (strlen(source->tree->tokens.text) <= CLANG_KEEP_AFTER_BYTES)
        clang_helpers_put(&checker->engines, MOVE(engine));
    return 0;
}
