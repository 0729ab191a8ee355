/* A file that will not load is reported, and the others are still added. */
#include <inttypes.h>

#include "base/log.h"
#include "base/stop.h"
#include "cli/input.h"
#include "store/cases.h"

static const struct flag flags[] = { INPUT_FLAGS, { 0 } };

struct adding {
    const struct cli *cli;
    struct store *store;     /* opened for the first case that loads */
    struct helpers *helpers; /* and for the first whose launch is guessed */
    json_t *added, *errors;
};

static void adding_clear(struct adding *a)
{
    store_free(a->store);
    helpers_free(a->helpers);
    json_decref(a->added);
    json_decref(a->errors);
}

static void refuse(struct adding *a, const char *path, const char *message)
{
    log_error("%s", message);
    json_array_append_new(
        a->errors, json_pack("{s:o, s:o}", "case", json_text(path), "error", json_text(message)));
}

/* With other flags, a file gives another case and not a new version of one. */
static char *flags_given(const struct cli *cli)
{
    struct buf text = { 0 };
    for (const struct flag *flag = flags; flag->name; flag++) {
        const struct strings *values = cli_values(cli, flag->name);
        for (size_t i = 0; i < values->count; i++)
            buf_addf(&text, "%s--%s %s", text.length ? " " : "", flag->name, values->items[i]);
    }
    return buf_take(&text);
}

static int add_file(struct adding *a, const char *path, struct error *error)
{
    AUTO_INPUT input = { 0 };
    if (input_load(a->cli, path, &a->helpers, &input, error) < 0) {
        refuse(a, path, error->message);
        return 0;
    }
    if (input.c->obstacle) {
        AUTO_FREE char *why = xasprintf("%s: %s", path, input.c->obstacle);
        refuse(a, path, why);
        return 0;
    }
    if (input.guess.advice)
        log_warning("%s: no valid launch was found; %s", path, input.guess.advice);
    AUTO_FREE char *file = realpath(path, NULL);
    AUTO_FREE char *given = flags_given(a->cli);
    struct addition addition = { .path = file, .flags = given };
    int r = a->store ? 0 : store_open(a->cli->state_dir, STORE_CREATE, &a->store, error);
    if (r >= 0)
        r = cases_add(a->store, input.c, &addition, error);
    if (r < 0)
        return r;
    json_array_append_new(a->added,
                          json_pack("{s:o, s:I, s:b, s:o?, s:o}", "case", json_text(path), "id",
                                    (json_int_t)addition.id, "new", r, "replaces",
                                    addition.replaced ? json_integer(addition.replaced) : NULL,
                                    "assumed", json_texts(&input.guess.assumed)));
    if (!a->cli->json && addition.replaced)
        cli_print("added %s in place of case %" PRId64 "\n", path, addition.replaced);
    else if (!a->cli->json)
        cli_print("%s %s\n", r ? "added" : "already added:", path);
    return 0;
}

static int add_operand(struct adding *a, const char *path, struct error *error)
{
    AUTO_STRINGS files = { 0 };
    int r = case_find(path, &files, error);
    if (r >= 0 && !files.count)
        r = FAIL(error, ENOENT, "%s holds no case", path);
    if (r < 0) {
        refuse(a, path, error->message);
        return 0;
    }
    for (size_t i = 0; r >= 0 && i < files.count && !stop_requested(); i++)
        r = add_file(a, files.items[i], error);
    return r;
}

static int run(const struct cli *cli, struct error *error)
{
    AUTO(adding_clear) struct adding a = { cli, NULL, NULL, json_array(), json_array() };
    if (input_check_flags(cli, error) < 0)
        return -EINVAL;
    for (size_t i = 0; i < cli->operands.count; i++) {
        const int r = add_operand(&a, cli->operands.items[i], error);
        if (r < 0)
            return r;
    }
    if (cli->json)
        cli_print_json(json_pack("{s:O, s:O}", "added", a.added, "errors", a.errors));
    else if (a.store && !store_daemon_runs(a.store))
        log_info("no daemon is running; `clbugd --once` runs the added cases");
    return json_array_size(a.errors) ? EXIT_USAGE : EXIT_WELL;
}

const struct command command_add = {
    .name = "add",
    .operands = "FILE|DIR...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "store cases, or new versions of them, for every sweep to run",
    .flags = flags,
    .run = run,
};
