/*
 * A stack of idle helpers. A parse takes one or starts one, and gives it back only if it answered
 * soundly, so a crash or a hang costs that parse and no other.
 */
#include "lang/parser.h"

#include <pthread.h>

#include "base/child.h"
#include "base/stop.h"
#include "lang/clang_options.h"
#include "lang/preprocess.h"
#include "lang/wire.h"

enum {
    PARSE_MS = 30000,
    STACK_BYTES = 64 << 20, /* clang recurses along every chain of operators */
    /* A helper keeps the memory of the largest source that it has seen. */
    KEEP_AFTER_BYTES = 1 << 20,
};

struct parser {
    pthread_mutex_t lock;
    struct child **idle;
    size_t n_idle;
};

struct parser *parser_new(void)
{
    struct parser *p = xcalloc(1, sizeof *p);
    pthread_mutex_init(&p->lock, NULL);
    return p;
}

static int start_helper(struct child **ret, struct error *error)
{
    /* A libclang outside the system's folders is where the linker was told to look. */
    AUTO_STRINGS flags = { 0 };
    AUTO_STRINGS readable = { 0 };
    strings_split(&flags, CLANG_LINK_FLAGS, " ");
    for (size_t i = 0; i < flags.count; i++)
        if (str_starts(flags.items[i], "-L"))
            strings_add(&readable, flags.items[i] + strlen("-L"));
    const struct child_spec spec = { .helper = "clbugd-syntax",
                                     .readable = &readable,
                                     .stack_bytes = STACK_BYTES };
    return child_start(&spec, ret, error);
}

static void put_idle(struct parser *p, struct child *helper)
{
    pthread_mutex_lock(&p->lock);
    *PUSH(p->idle, p->n_idle) = helper;
    pthread_mutex_unlock(&p->lock);
}

static struct child *take_idle(struct parser *p)
{
    pthread_mutex_lock(&p->lock);
    struct child *helper = p->n_idle > 0 ? p->idle[--p->n_idle] : NULL;
    pthread_mutex_unlock(&p->lock);
    return helper;
}

static int take_helper(struct parser *p, struct child **ret, struct error *error)
{
    for (struct child *helper; (helper = take_idle(p)); child_free(helper)) {
        if (!child_ended(helper, NULL)) {
            *ret = helper;
            return 0;
        }
    }
    return start_helper(ret, error);
}

void parser_warm(struct parser *p)
{
    /* If none starts, the first parse will say why. */
    struct child *helper = NULL;
    if (take_helper(p, &helper, NULL) == 0)
        put_idle(p, helper);
}

static void end_idle(struct parser *p)
{
    for (struct child *helper; (helper = take_idle(p));)
        child_free(helper);
}

void parser_rest(struct parser *p)
{
    end_idle(p);
    child_settle();
}

void parser_free(struct parser *p)
{
    if (!p)
        return;
    end_idle(p);
    pthread_mutex_destroy(&p->lock);
    free(p->idle);
    free(p);
}

static int explain(struct child *helper, int r, struct error *error)
{
    if (r == -ECANCELED)
        return FAIL(error, -r, "stopped");
    if (r == -ETIMEDOUT)
        return FAIL(error, -r, "clang did not parse the source within %d s", PARSE_MS / 1000);
    struct child_end end;
    if (!child_ended(helper, &end))
        return FAIL(error, -r, "no answer from the syntax helper: %s", strerror(-r));
    AUTO_FREE char *how = child_end_text(end);
    AUTO_FREE char *log = child_take_log(helper);
    char *said = str_trim(log);
    said[strcspn(said, "\n")] = '\0';
    return FAIL(error, -r, "%s: the syntax helper %s%s%s%s",
                end.signal ? "clang crashed on the source" : "cannot parse",
                end.signal ? "was " : "", how, *said ? ": " : "", said);
}

/* *ret_helper is to be given back, if its reply turns out sound. */
static int ask(struct parser *p, uint32_t type, const char *source, const struct strings *arguments,
               struct child **ret_helper, struct frame *reply, struct error *error)
{
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    if (strlen(source) > WIRE_MAX_SOURCE)
        return FAIL(error, E2BIG, "the source is larger than %d MB", WIRE_MAX_SOURCE >> 20);
    int r = take_helper(p, ret_helper, error);
    if (r < 0)
        return r;
    AUTO_BUF request = { 0 };
    frame_put_text(&request, source);
    for (size_t i = 0; i < arguments->count; i++)
        frame_put_text(&request, arguments->items[i]);
    r = child_send(*ret_helper, type, request.data, request.length, PARSE_MS);
    if (r == 0)
        r = child_receive(*ret_helper, WIRE_MAX_REPLY, PARSE_MS, reply);
    if (r == 0 && reply->type == WIRE_REFUSAL)
        return FAIL(error, EINVAL, "%s", buf_text(&reply->payload));
    return r < 0 ? explain(*ret_helper, r, error) : 0;
}

int parser_parse(struct parser *p, const char *source, const struct dialect *dialect,
                 struct tree **ret, struct error *error)
{
    AUTO_CLANG_OPTIONS options;
    clang_options_make(dialect, &options);
    AUTO_CHILD *helper = NULL;
    AUTO_FRAME reply = { 0 };
    int r = ask(p, WIRE_REQUEST, source, &options.arguments, &helper, &reply, error);
    if (r == 0)
        r = wire_decode(reply.payload.data, reply.payload.length, source, ret, error);
    if (r < 0)
        return r;
    if (strlen(source) <= KEEP_AFTER_BYTES)
        put_idle(p, MOVE(helper));
    for (size_t i = 0; i < options.errors.count; i++)
        tree_add_option_error(*ret, options.errors.items[i]);
    return 0;
}

/* Conditionals need OpenCL's macros, and the expansion must not have them: hence two requests. */
int parser_preprocess(struct parser *p, const char *source, const struct dialect *dialect,
                      char **ret, struct error *error)
{
    AUTO_TREE *tree = NULL;
    int r = has_conditionals(source) ? parser_parse(p, source, dialect, &tree, error) : 0;
    if (r < 0)
        return r;
    AUTO_BUF code = { 0 };
    AUTO_BUF aside = { 0 };
    directives_set_aside(source, tree ? tree->skipped : NULL, tree ? tree->n_skipped : 0, &code,
                         &aside);
    AUTO_CLANG_OPTIONS options;
    clang_options_make(dialect, &options);
    AUTO_FREE char *prelude = strings_join(&options.macros, "\n");
    AUTO_CHILD *helper = NULL;
    AUTO_FRAME reply = { 0 };
    r = ask(p, WIRE_EXPAND, buf_text(&code), &(struct strings){ &prelude, 1 }, &helper, &reply,
            error);
    if (r < 0)
        return r;
    if (MAX(code.length, reply.payload.length) <= KEEP_AFTER_BYTES)
        put_idle(p, MOVE(helper));
    *ret = directives_put_back(buf_text(&reply.payload), buf_text(&aside));
    return 0;
}
