#include "cli/input.h"

#include "base/file.h"
#include "base/log.h"

void input_clear(struct input *input)
{
    case_free(MOVE(input->c));
    guess_clear(&input->guess);
}

static int read_extent(const struct cli *cli, const char *flag, struct extent *ret,
                       struct error *error)
{
    if (cli_has(cli, flag) && extent_parse(cli_value(cli, flag), ret, error) < 0)
        return FAIL(error, EINVAL, "--%s: %s", flag, error->message);
    return 0;
}

static int read_overrides(const struct cli *cli, struct overrides *o, struct error *error)
{
    *o = (struct overrides){ .kernels = cli_values(cli, "kernel"), .args = cli_values(cli, "arg") };
    if (read_extent(cli, "global", &o->global, error) < 0 ||
        read_extent(cli, "local", &o->local, error) < 0)
        return -EINVAL;
    for (size_t d = 0; o->global.dimensions && o->local.dimensions && d < 3; d++)
        if (o->global.sizes[d] % o->local.sizes[d] != 0)
            return FAIL(error, EINVAL, "--local %s does not divide --global %s",
                        cli_value(cli, "local"), cli_value(cli, "global"));
    return 0;
}

static int read_flags(const struct cli *cli, struct overrides *given, struct error *error)
{
    const struct strings *folders = cli_values(cli, "include");
    for (size_t i = 0; i < folders->count; i++)
        if (!dir_exists(folders->items[i]))
            return FAIL(error, ENOENT, "-I %s: no such folder", folders->items[i]);
    return read_overrides(cli, given, error);
}

int input_check_flags(const struct cli *cli, struct error *error)
{
    struct overrides given;
    return read_flags(cli, &given, error);
}

static char *more_options(const struct cli *cli)
{
    const struct strings *options = cli_values(cli, "options");
    const struct strings *folders = cli_values(cli, "include");
    struct buf all = { 0 };
    for (size_t i = 0; i < options->count; i++)
        buf_join(&all, " ", options->items[i]);
    for (size_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        const char *quote = strchr(folder, '"') ? "'" : strpbrk(folder, " \t'") ? "\"" : "";
        buf_addf(&all, "%s-I %s%s%s", all.length ? " " : "", quote, folder, quote);
    }
    return buf_take(&all);
}

int input_load(const struct cli *cli, const char *path, struct helpers **helpers,
               struct input *input, struct error *error)
{
    AUTO_FREE char *options = more_options(cli);
    struct overrides given;
    int r = read_flags(cli, &given, error);
    if (r == 0)
        r = case_load_with(path, options, &input->c, error);
    if (r < 0 || !guess_is_needed(input->c, &given))
        return r;

    r = *helpers ? 0 : cli_open_helpers(cli, helpers, error);
    if (r == 0)
        r = guess_launches(&(*helpers)->checker, &given, input->c, &input->guess, error);
    if (r < 0)
        return FAIL(error, -r, "%s: %s", path, error->message);
    for (size_t i = 0; i < input->guess.assumed.count; i++)
        log_info("%s: assumed: %s", path, input->guess.assumed.items[i]);
    return 0;
}

enum provenance input_provenance(const struct input *input)
{
    return input->c->guessed ? CASE_DERIVED : CASE_GIVEN;
}

static void advise(const struct input *input, struct judgement *j)
{
    for (size_t i = 0; input->guess.advice && i < j->n_results; i++) {
        struct result *r = &j->results[i];
        if (r->verdict != VERDICT_INVALID_KERNEL && r->verdict != VERDICT_INCONCLUSIVE)
            continue;
        AUTO_FREE char *detail = r->detail;
        r->detail = xasprintf("%s; %s", detail, input->guess.advice);
    }
}

int input_judge(const struct input *input, struct helpers *helpers, struct judge_options options,
                struct judgement **ret, struct error *error)
{
    options.provenance = input_provenance(input);
    const int r = judge_case(helpers, input->c, &options, ret, error);
    if (r == 0)
        advise(input, *ret);
    return r;
}
