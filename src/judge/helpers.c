#include "judge/helpers.h"

int helpers_open(const struct driver_config *configs, size_t n_configs, struct helpers **ret,
                 struct error *error)
{
    AUTO_HELPERS *helpers = xcalloc(1, sizeof *helpers);
    helpers->parser = parser_new();
    parser_warm(helpers->parser);
    const int r = pool_open(configs, n_configs, &helpers->pool, error);
    if (r < 0)
        return r;
    helpers->checker = (struct checker){ helpers->parser, helpers->pool };
    *ret = MOVE(helpers);
    return 0;
}

void helpers_free(struct helpers *helpers)
{
    if (!helpers)
        return;
    pool_free(helpers->pool);
    parser_free(helpers->parser);
    free(helpers);
}

void helpers_rest(struct helpers *helpers)
{
    pool_rest(helpers->pool);
    parser_rest(helpers->parser);
}
