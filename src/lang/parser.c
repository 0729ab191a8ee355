#include "lang/parser.h"

#include "base/stop.h"
#include "lang/clang_helpers.h"
#include "lang/clang_options.h"
#include "lang/preprocess.h"
#include "lang/wire.h"

#define PARSE_MS 30000

struct parser {
    struct clang_helpers helpers;
};

struct parser *parser_new(void)
{
    struct parser *p = xcalloc(1, sizeof *p);
    clang_helpers_init(&p->helpers, "clbugd-syntax", "the syntax helper");
    return p;
}

void parser_warm(struct parser *p)
{
    clang_helpers_warm(&p->helpers);
}

void parser_rest(struct parser *p)
{
    clang_helpers_rest(&p->helpers);
    child_settle();
}

void parser_free(struct parser *p)
{
    if (p)
        clang_helpers_clear(&p->helpers);
    free(p);
}

/* *ret_helper is to be given back, if its reply turns out sound. */
static int ask(struct parser *p, uint32_t type, const char *source, const struct strings *arguments,
               struct child **ret_helper, struct frame *reply, struct error *error)
{
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    if (strlen(source) > WIRE_MAX_SOURCE)
        return FAIL(error, E2BIG, "the source is larger than %d MB", WIRE_MAX_SOURCE >> 20);
    int r = clang_helpers_take(&p->helpers, ret_helper, error);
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
    return r < 0 ? clang_helpers_explain(&p->helpers, *ret_helper, r, error) : 0;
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
    if (strlen(source) <= CLANG_KEEP_AFTER_BYTES)
        clang_helpers_put(&p->helpers, MOVE(helper));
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
    if (MAX(code.length, reply.payload.length) <= CLANG_KEEP_AFTER_BYTES)
        clang_helpers_put(&p->helpers, MOVE(helper));
    *ret = directives_put_back(buf_text(&reply.payload), buf_text(&aside));
    return 0;
}
