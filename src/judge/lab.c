#include "judge/lab.h"

int lab_open(const struct driver_config *configs, size_t n_configs, struct lab **ret,
             struct error *error)
{
    AUTO_LAB *lab = xcalloc(1, sizeof *lab);
    lab->parser = parser_new();
    parser_warm(lab->parser);
    const int r = pool_open(configs, n_configs, &lab->pool, error);
    if (r < 0)
        return r;
    *ret = MOVE(lab);
    return 0;
}

void lab_free(struct lab *lab)
{
    if (!lab)
        return;
    pool_free(lab->pool);
    parser_free(lab->parser);
    free(lab);
}

void lab_rest(struct lab *lab)
{
    pool_rest(lab->pool);
    parser_rest(lab->parser);
}
