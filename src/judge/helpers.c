#include "judge/helpers.h"

struct helpers *helpers_for_checking(const struct driver_config *configs, size_t n_configs)
{
    struct helpers *helpers = xcalloc(1, sizeof *helpers);
    helpers->parser = parser_new();
    parser_warm(helpers->parser);
    checker_init(&helpers->checker, helpers->parser, configs, n_configs);
    if (!helpers->checker.missing)
        clang_helpers_warm(&helpers->checker.engines);
    pthread_mutex_init(&helpers->lock, NULL);
    return helpers;
}

int helpers_open(const struct driver_config *configs, size_t n_configs, struct helpers **ret,
                 struct error *error)
{
    AUTO_HELPERS *helpers = helpers_for_checking(configs, n_configs);
    const int r = pool_open(configs, n_configs, &helpers->pool, error);
    if (r == 0)
        *ret = MOVE(helpers);
    return r;
}

void helpers_free(struct helpers *helpers)
{
    if (!helpers)
        return;
    checker_clear(&helpers->checker);
    json_decref(helpers->macros);
    pthread_mutex_destroy(&helpers->lock);
    parser_free(helpers->parser);
    pool_free(helpers->pool);
    child_settle();
    free(helpers);
}

void helpers_rest(struct helpers *helpers)
{
    clang_helpers_rest(&helpers->checker.engines);
    pool_rest(helpers->pool);
    parser_rest(helpers->parser);
}
