/* clbugd: sweeps the cases, reduces the bugs that they find, and files them. */
#include "base/log.h"
#include "daemon/options.h"
#include "daemon/supervisor.h"

int main(int argc, char **argv)
{
    AUTO_FLAGS flags = { 0 };
    struct error error = { "" };
    int r = options_parse(&flags, argc, argv, &error);
    if (r > 0)
        r = supervisor_run(&flags, &error);
    if (r >= 0)
        return EXIT_SUCCESS;
    log_error("%s", r == -ECANCELED ? "interrupted; the next run goes on" : error.message);
    return r == -ECANCELED ? STATUS_INTERRUPTED : STATUS_ERROR;
}
