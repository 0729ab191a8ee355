/* bugctl check: whether a case is free of undefined behaviour. It runs on no driver. */
#include "check/check.h"
#include "base/parallel.h"
#include "check/bounds.h"
#include "check/prepare.h"
#include "cli/input.h"

static const char *severity_name(enum severity severity)
{
    static const char *const names[] = { "error", "warning", "note" };
    return names[severity];
}

static void print_json(const char *path, const struct input *input, const struct check *v)
{
    const struct kernel_case *c = input->c;
    json_t *problems = json_array();
    for (enum severity s = SEVERITY_UNDEFINED; s <= SEVERITY_NOTE; s++) {
        for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++) {
            const char *file = NULL;
            const uint32_t line = p->line ? case_locate(c, p->line, &file) : 0;
            if (p->severity == s)
                json_array_append_new(
                    problems, json_pack("{so so so ss so}", "kind", json_text(p->kind), "line",
                                        line ? json_integer(line) : json_null(), "message",
                                        json_text(p->message), "severity", severity_name(s), "file",
                                        json_text(file ? file : path)));
        }
    }
    const bool unchecked = !check_is_settled(v);
    cli_print_json(json_pack("{so so so so}", "valid",
                             unchecked ? json_null() : json_boolean(v->answer == CHECK_VALID),
                             "problems", problems, "reason", json_text(unchecked ? v->why : NULL),
                             "assumed", json_texts(&input->guess.assumed)));
}

static void print_source_line(const char *source, uint32_t line)
{
    for (; line > 1 && strchr(source, '\n'); line--)
        source = strchr(source, '\n') + 1;
    source += strspn(source, " \t");
    const size_t length = strcspn(source, "\n");
    cli_print("    %.*s%s\n", (int)MIN(length, 96), source, length > 96 ? "..." : "");
}

static void print_text(const char *path, const struct kernel_case *c, const struct check *v)
{
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++) {
        const char *file = NULL;
        const uint32_t line = p->line ? case_locate(c, p->line, &file) : 0;
        cli_print(line ? "%s:%u" : "%s", file ? file : path, line);
        cli_print(": %s: %s: %s\n", severity_name(p->severity), p->kind, p->message);
        if (line)
            print_source_line(c->source, p->line);
    }
    if (!check_is_settled(v))
        cli_print("%s: could not check: %s\n", path, v->why);
    else if (v->answer == CHECK_INVALID)
        cli_print("%s: invalid\n", path);
    else
        cli_print("%s: valid%s\n", path,
                  c->n_launches > 0 ? "" : ", as source; the case has no launch to check");
}

/* Where drivers may differ by more than rounding is what most people came to hear. */
static void add_open_results(const struct kernel_case *c, struct check *v)
{
    AUTO_CASE *marked = prepare_padding(c, v->tree);
    size_t count;
    AUTO_FREE struct place *places = places_list(marked, &count);
    for (const struct place *p = places; p && p < places + count && bounds_exist(v, p); p++) {
        const struct tally t = bounds_tally(v, p, place_actual(p, v->execution));
        AUTO_FREE char *what =
            p->arg ? xasprintf("argument %u", p->arg->index) : xstrdup("the printed text");
        if (t.cause && !v->bad_expectation &&
            (t.determined < t.total || !str_eq(t.cause->kind, "rounding")))
            check_add(v, SEVERITY_DOUBTFUL, t.cause->kind, t.cause->line,
                      "drivers may differ here: it %s (%zu of %zu values of %s are determined)",
                      t.cause->message, t.determined, t.total, what);
    }
    const struct problem *bad = v->bad_expectation;
    if (bad)
        check_add(v, bad->severity, bad->kind, bad->line, "%s", bad->message);
}

static void add_guess(const struct guess *guess, struct check *v)
{
    for (size_t i = 0; i < guess->cautions.count; i++)
        check_add(v, SEVERITY_NOTE, "guessed-launch", 0, "%s", guess->cautions.items[i]);
    if (guess->advice && v->answer != CHECK_VALID)
        check_add(v, SEVERITY_NOTE, "guessed-launch", 0, "%s", guess->advice);
    if (!guess->unlaunched || v->answer != CHECK_VALID)
        return;
    if (guess->unlaunched_line)
        check_add(v, SEVERITY_NOTE, "unsupported", guess->unlaunched_line,
                  "this kernel is only built");
    check_leave_open(v, CHECK_UNSUPPORTED, xstrdup(guess->unlaunched));
}

static int check_case(const struct cli *cli, struct error *error)
{
    const char *path = cli->operands.items[0];
    AUTO_INPUT input = { 0 };
    AUTO_HELPERS *helpers = helpers_for_checking(cli->config->drivers, cli->config->n_drivers);
    AUTO_CHECK *v = NULL;
    struct check_options options = { .steps = STEPS_USUAL,
                                     .threads = parallel_cores(),
                                     .only_group = UINT64_MAX };
    int r = cli_number(cli, "steps", 1, UINT64_MAX / 2, &options.steps, error);
    if (r == 0)
        r = cli_number(cli, "group", 0, UINT64_MAX / 2, &options.only_group, error);
    options.has_only_group = options.only_group != UINT64_MAX;
    if (r == 0)
        r = input_load(cli, path, &helpers, &input, error);
    if (r == 0)
        r = check_whole(&helpers->checker, input.c, &options, &v, error);
    if (r != 0)
        return r;

    add_open_results(input.c, v);
    add_guess(&input.guess, v);
    if (input.c->obstacle)
        check_leave_open(v, CHECK_UNSUPPORTED, xstrdup(input.c->obstacle));
    if (cli->json)
        print_json(path, &input, v);
    else
        print_text(path, input.c, v);
    return v->answer == CHECK_VALID ? EXIT_WELL : EXIT_FOUND;
}

static const struct flag flags[] = {
    { "steps", 0, "N", "give up after this many instructions in one launch (default: 4000000000)" },
    { "group", 0, "N", "run only this work-group of each launch, counted from 0" },
    INPUT_FLAGS,
    { 0 },
};

const struct command command_check = {
    .name = "check",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "look for undefined behaviour in a case",
    .flags = flags,
    .run = check_case,
};
