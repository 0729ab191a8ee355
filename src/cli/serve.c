/* bugctl serve: the dashboard of a state directory, with or without a daemon. */
#include <stdio.h>
#include <unistd.h>

#include "base/stop.h"
#include "cli/cli.h"
#include "http/server.h"

#define DEFAULT_LISTEN "127.0.0.1:8735"

enum { STOP_POLL_US = 200000 };

static int run_serve(const struct cli *cli, struct error *error)
{
    struct http_config config = cli->config->http;
    const char *given = cli_has(cli, "listen") ? cli_value(cli, "listen") : config.listen;
    AUTO_FREE char *listen = xstrdup(given ? given : DEFAULT_LISTEN);
    config.listen = listen;

    AUTO(server_freep) struct server *server = server_new(cli->state_dir);
    const int r = server_configure(server, &config, error);
    if (r < 0)
        return r;
    if (cli->json) {
        cli_print_json(json_pack("{ss}", "url", server_url(server)));
        fflush(stdout);
    }
    while (!stop_requested())
        usleep(STOP_POLL_US);
    return EXIT_INTERRUPTED;
}

static const struct flag flags[] = {
    { "listen", 0, "ADDRESS:PORT", "instead of the configured address, or " DEFAULT_LISTEN },
    { 0 },
};

const struct command command_serve = {
    .name = "serve",
    .summary = "serve the dashboard until interrupted",
    .flags = flags,
    .run = run_serve,
};
