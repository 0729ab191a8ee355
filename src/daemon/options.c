#include <config.h>

#include "daemon/options.h"

#include "report/section.h"

#define WEBHOOK_TRACKER "webhook"

static const struct flag table[] = {
    { "once", 0, NULL, "sweep, reduce, try each pending delivery, and exit" },
    { "reduce-time", 0, "SECONDS",
      "with --once: reduce for so long in all; the rest stay pending" },
    { "config", 0, "FILE", "read this configuration" },
    { "state-dir", 0, "DIR", "keep the database here" },
    { "kernels", 0, "DIR", "sweep these cases instead of the shipped ones; may be repeated" },
    { "driver", 0, "NAME", "test this driver, with the others as references; may be repeated" },
    { "via", 0, "spirv", "send the cases in this language" },
    { "webhook", 0, "URL", "also post each report here" },
    { "listen", 0, "ADDRESS:PORT", "serve the dashboard here, as in 127.0.0.1:8735" },
    { "version", 0, NULL, "show the version" },
    { "help", 'h', NULL, "show this help" },
    { 0 },
};

int options_parse(struct flags *flags, int argc, char *const *argv, struct error *error)
{
    AUTO_STRINGS operands = { 0 };
    flags_accept(flags, table);
    const int r = flags_parse(flags, argc, argv, &operands, error);
    if (r < 0)
        return FAIL(error, -r, "%s (see 'clbugd --help')", error->message);
    if (operands.count)
        return FAIL(error, EINVAL, "unexpected operand '%s' (see 'clbugd --help')",
                    operands.items[0]);
    if (flags_has(flags, "help")) {
        puts("usage: clbugd [OPTION]...\n\n"
             "Runs kernels on the OpenCL drivers, reduces their bugs, and files them.\n");
        flags_print_help(flags, stdout);
        return 0;
    }
    if (flags_has(flags, "version")) {
        puts("clbugd " PACKAGE_VERSION);
        return 0;
    }
    if (flags_has(flags, "reduce-time") && !flags_has(flags, "once"))
        return FAIL(error, EINVAL,
                    "--reduce-time needs --once; a daemon has reduce_time in [daemon]");
    return 1;
}

static void override(struct strings *list, const struct strings *given)
{
    if (given->count > 0)
        strings_free(list);
    strings_add_all(list, given);
}

static int add_webhook(struct config *config, const char *url, struct error *error)
{
    for (size_t i = 0; i < config->n_trackers; i++)
        if (str_eq(config->trackers[i].name, WEBHOOK_TRACKER))
            return FAIL(error, EEXIST, "--webhook needs the name '%s'; rename that tracker in %s",
                        WEBHOOK_TRACKER, config->path);
    struct tracker_config *tracker = PUSH(config->trackers, config->n_trackers);
    tracker->name = xstrdup(WEBHOOK_TRACKER);
    tracker->skips_approval = config->daemon.approve_added;
    int r = tracker_config_set(tracker, "type", "webhook", error);
    if (r >= 0)
        r = tracker_config_set(tracker, "url", url, error);
    if (r >= 0)
        r = tracker_config_check(tracker, error);
    return r < 0 ? FAIL(error, -r, "--webhook: %s", error->message) : 0;
}

int options_load_config(const struct flags *flags, struct config **ret, struct error *error)
{
    AUTO_CONFIG *config = NULL;
    int r = config_load(flags_value(flags, "config"), &config, error);
    if (r < 0)
        return r;
    override(&config->daemon.kernels, flags_values(flags, "kernels"));
    override(&config->daemon.drivers, flags_values(flags, "driver"));
    if (flags_has(flags, "via") &&
        language_find_route(flags_value(flags, "via"), &config->daemon.via, error) < 0)
        return FAIL(error, EINVAL, "--via: %s", error->message);
    /* The configured address is the service's, which may be running beside a --once. */
    if (flags_has(flags, "listen") || flags_has(flags, "once")) {
        free(config->http.listen);
        config->http.listen = xstrdup(flags_value(flags, "listen"));
    }
    if (flags_has(flags, "webhook"))
        r = add_webhook(config, flags_value(flags, "webhook"), error);

    AUTO_STRINGS files = { 0 };
    if (r >= 0)
        r = config_find_kernels(config, &files, error);
    if (r < 0)
        return r;
    *ret = MOVE(config);
    return 0;
}
