/* bugctl generate: a random case on standard output. */
#include "generate/generate.h"
#include "cli/cli.h"

static const struct flag flags[] = {
    { "seed", 0, "N", "the kernel's number" },
    { "features", 0, "LIST", "use these features, not the seed's own choice" },
    { "with", 0, "LIST", "add these features" },
    { "without", 0, "LIST", "leave these features out" },
    { "size", 0, "N", "make the kernel N times as large" },
    { "list", 0, NULL, "list the features" },
    { 0 },
};

static int list_features(const struct cli *cli)
{
    json_t *rows = json_array();
    for (enum feature f = 0; f < FEATURE_COUNT; f++) {
        json_array_append_new(
            rows, json_pack("{ssss}", "name", feature_name(f), "summary", feature_summary(f)));
        if (!cli->json)
            cli_print("%-18s%s\n", feature_name(f), feature_summary(f));
    }
    if (cli->json)
        cli_print_json(json_pack("{sO}", "features", rows));
    json_decref(rows);
    return EXIT_WELL;
}

static int read_features(const struct cli *cli, const char *flag, uint64_t *features,
                         struct error *error)
{
    AUTO_FREE char *names = strings_join(cli_values(cli, flag), ",");
    return features_parse(names, features, error);
}

static int read_recipe(const struct cli *cli, struct recipe *ret, struct error *error)
{
    if (!cli_has(cli, "seed"))
        return FAIL(error, EINVAL, "give the kernel's number with --seed N");
    uint64_t seed = 0, size = 1, with = 0, without = 0;
    int r = cli_number(cli, "seed", 0, INT64_MAX, &seed, error);
    if (r == 0)
        r = cli_number(cli, "size", 1, GENERATE_MAX_SIZE, &size, error);
    if (r == 0)
        r = read_features(cli, "features", &with, error);
    if (r == 0)
        r = read_features(cli, "with", &with, error);
    if (r == 0)
        r = read_features(cli, "without", &without, error);
    if (r < 0)
        return r;
    with |= cli_has(cli, "features") ? 0 : generate_features(seed);
    *ret = (struct recipe){ .seed = seed, .features = with & ~without, .size = (uint32_t)size };
    return 0;
}

static int run(const struct cli *cli, struct error *error)
{
    if (cli_has(cli, "list"))
        return list_features(cli);
    struct recipe recipe;
    const int r = read_recipe(cli, &recipe, error);
    if (r < 0)
        return r;
    AUTO_CASE *c = generate_case(&recipe);
    AUTO_FREE char *text = case_write(c);
    AUTO_FREE char *features = features_text(recipe.features);
    if (cli->json)
        cli_print_json(json_pack("{sIssss}", "seed", (json_int_t)recipe.seed, "features", features,
                                 "case", text));
    else
        cli_print("%s", text);
    return EXIT_WELL;
}

const struct command command_generate = {
    .name = "generate",
    .operands = "",
    .summary = "write a random, valid case",
    .flags = flags,
    .run = run,
};
