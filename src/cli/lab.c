/* The lab, for the commands that run cases. */
#include "base/log.h"
#include "cli/cli.h"

int cli_open_lab(const struct cli *cli, struct lab **ret, struct error *error)
{
    struct lab *lab;
    const int r = lab_open(cli->config->drivers, cli->config->n_drivers, &lab, error);
    if (r < 0)
        return r;
    const struct strings *failures = pool_failures(lab->pool);
    for (size_t i = 0; i < failures->count; i++)
        log_warning("%s", failures->items[i]);
    *ret = lab;
    return 0;
}
