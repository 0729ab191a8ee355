/* bugctl generate: a random case on standard output. */
#include "fuzz/sources/generator/generate.h"
#include "cli/cli.h"
#include "fuzz/sources/generator/demands.h"

enum { MAX_COUNT = 100 };

static const struct flag flags[] = {
    { "seed", 0, "N", "the kernel's number" },
    { "features", 0, "LIST", "use these features, not the seed's own choice" },
    { "with", 0, "LIST", "add these features" },
    { "without", 0, "LIST", "leave these features out" },
    { "driver", 0, "NAME", "use only the features that this driver has; may be repeated" },
    { "size", 0, "N", "make the kernel N times as large" },
    { "count", 0, "N", "put the kernels of N seeds, from --seed on, in one program" },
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
            cli_print("%-22s%s\n", feature_name(f), feature_summary(f));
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

static int read_recipes(const struct cli *cli, uint64_t count, struct recipe *ret,
                        struct error *error)
{
    if (!cli_has(cli, "seed"))
        return FAIL(error, EINVAL, "give the kernel's number with --seed N");
    uint64_t seed = 0, size = 1, with = 0, without = 0;
    int r = cli_number(cli, "seed", 0, INT64_MAX - MAX_COUNT, &seed, error);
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
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t own = cli_has(cli, "features") ? 0 : generate_features(seed + i);
        const uint64_t features = features_settle((own | with) & ~without);
        /* A language that was left out takes along what needs it. */
        const uint64_t barred = features & without ? FEATURES_LANGUAGES | FEATURES_MODERN : 0;
        ret[i] = (struct recipe){ seed + i, features_settle(features & ~barred), (uint32_t)size };
    }
    return 0;
}

static int fit_to_drivers(const struct cli *cli, struct recipe *recipes, size_t count,
                          struct error *error)
{
    const struct strings *names = cli_values(cli, "driver");
    AUTO_HELPERS *helpers = NULL;
    AUTO_FREE const struct driver **drivers = NULL;
    size_t n_drivers = 0;
    int r = names->count > 0 ? cli_open_helpers(cli, &helpers, error) : 0;
    while (r >= 0 && n_drivers < names->count) {
        const char *name = names->items[n_drivers];
        r = pool_find(helpers->pool, name, PUSH(drivers, n_drivers), error);
    }
    for (size_t i = 0; r >= 0 && i < count; i++)
        recipes[i].features = demands_fit(recipes[i].features, drivers, n_drivers);
    return r;
}

static void print_json(const struct recipe *recipes, size_t count, const char *text)
{
    json_t *kernels = json_array();
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *features = features_text(recipes[i].features);
        json_array_append_new(kernels, json_pack("{sIss}", "seed", (json_int_t)recipes[i].seed,
                                                 "features", features));
    }
    cli_print_json(json_pack("{soss}", "kernels", kernels, "case", text));
}

static int run(const struct cli *cli, struct error *error)
{
    if (cli_has(cli, "list"))
        return list_features(cli);
    uint64_t count = 1;
    int r = cli_number(cli, "count", 1, MAX_COUNT, &count, error);
    if (r < 0)
        return r;
    AUTO_FREE struct recipe *recipes = xcalloc(count, sizeof *recipes);
    r = read_recipes(cli, count, recipes, error);
    if (r >= 0)
        r = fit_to_drivers(cli, recipes, count, error);
    if (r < 0)
        return r;
    AUTO_CASE *c = generate_batch(recipes, count);
    AUTO_FREE char *text = case_write(c);
    if (cli->json)
        print_json(recipes, count, text);
    else
        cli_print("%s", text);
    return EXIT_WELL;
}

const struct command command_generate = {
    .name = "generate",
    .summary = "write a random, valid case",
    .flags = flags,
    .run = run,
};
