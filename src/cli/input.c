#include "cli/input.h"

#include "base/file.h"
#include "base/log.h"
#include "check/prepare.h"
#include "check/via.h"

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
    const struct language *route;
    if (cli_has(cli, "via") && language_find_route(cli_value(cli, "via"), &route, error) < 0)
        return FAIL(error, EINVAL, "--via: %s", error->message);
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

static int set_constant(const char *text, struct kernel_case *c, struct error *error)
{
    AUTO_FREE char *id_text = xmemdup(text, strcspn(text, "="));
    const char *value = text + strlen(id_text);
    uint64_t id;
    if (!*value++ || str_to_u64(id_text, UINT32_MAX, &id) < 0)
        return FAIL(error, EINVAL, "--spec %.60s: write ID=VALUE, as in 3=128", text);
    struct spec_constant constant = { .id = (uint32_t)id };
    if (!c->language->constant_type ||
        !c->language->constant_type(c->source, constant.id, &constant.scalar))
        return FAIL(error, EINVAL, "--spec %.60s: the case has no such constant", text);
    value = str_eq(value, "true") ? "1" : str_eq(value, "false") ? "0" : value;
    if (scalar_parse(constant.scalar, value, constant.bytes) < 0)
        return FAIL(error, EINVAL, "--spec %.60s: that is no %s", text,
                    scalar_name(constant.scalar));
    spec_constants_put(&c->constants, constant);
    return 0;
}

static int set_constants(const struct strings *given, struct kernel_case *c, struct error *error)
{
    const struct digest before = given->count > 0 ? case_digest(c) : (struct digest){ 0 };
    for (size_t i = 0; i < given->count; i++)
        if (set_constant(given->items[i], c, error) < 0)
            return -EINVAL;
    /* They were for another program. */
    if (given->count > 0 && !str_eq(before.hex, case_digest(c).hex))
        case_forget_expectations(c);
    return 0;
}

static int send_via(const char *route, struct checker *checker, struct input *input,
                    struct error *error)
{
    struct kernel_case *sent;
    const int r = via_translate(checker, language_named(route), input->c, NULL, &sent, error);
    if (r < 0)
        return r;
    case_free(input->c);
    input->c = sent;
    return 0;
}

int input_load(const struct cli *cli, const char *path, struct helpers **helpers,
               struct input *input, struct error *error)
{
    AUTO_FREE char *options = more_options(cli);
    struct overrides given;
    int r = read_flags(cli, &given, error);
    if (r == 0)
        r = case_load_with(path, options, &input->c, error);
    if (r < 0)
        return r;

    const bool guesses = guess_is_needed(input->c, &given);
    r = set_constants(cli_values(cli, "spec"), input->c, error);
    if (r == 0 && !*helpers && (guesses || cli_has(cli, "via")))
        r = cli_open_helpers(cli, helpers, error);
    if (r == 0 && guesses)
        r = guess_launches(&(*helpers)->checker, &given, input->c, &input->guess, error);
    if (r == 0 && cli_has(cli, "via"))
        r = send_via(cli_value(cli, "via"), &(*helpers)->checker, input, error);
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
