/* bugctl: finds the command, does the set-up that all share, and turns errors into a status. */
#include "config.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/log.h"
#include "base/stop.h"
#include "base/suggest.h"
#include "cli/help.h"

extern const struct command command_add, command_approve, command_bisect, command_blame,
    command_capture, command_cases, command_check, command_doctor, command_drivers, command_dup,
    command_export, command_fuzz, command_generate, command_ignore, command_list, command_merge,
    command_outbox, command_reduce, command_remove, command_reopen, command_report, command_retest,
    command_run, command_serve, command_show, command_status, command_tracker, command_triage;

static const struct command *const commands[] = {
    &command_add,
    &command_approve,
    &command_bisect,
    &command_blame,
    &command_capture,
    &command_cases,
    &command_check,
    &command_doctor,
    &command_drivers,
    &command_dup,
    &command_export,
    &command_fuzz,
    &command_generate,
    &command_ignore,
    &command_list,
    &command_merge,
    &command_outbox,
    &command_reduce,
    &command_remove,
    &command_reopen,
    &command_report,
    &command_retest,
    &command_run,
    &command_serve,
    &command_show,
    &command_status,
    &command_tracker,
    &command_triage,
    NULL,
};

static int find_command(const char *name, const struct command **ret, struct error *error)
{
    AUTO_STRINGS known = { 0 };
    for (const struct command *const *command = commands; *command; command++) {
        if (str_eq((*command)->name, name)) {
            *ret = *command;
            return 0;
        }
        strings_add(&known, (*command)->name);
    }
    if (name[0] == '-')
        return FAIL(error, EINVAL, "the command comes first: bugctl COMMAND %s", name);
    AUTO_FREE char *hint = suggest(name, &known);
    return FAIL(error, EINVAL, "unknown command '%s'%s", name,
                *hint ? hint : "; 'bugctl --help' lists them");
}

static int check_operands(const struct cli *cli, struct error *error)
{
    const struct command *command = cli->command;
    AUTO_FREE char *usage = help_usage(command);
    if (cli->operands.count < command->min_operands)
        return FAIL(error, EINVAL, "too few operands; usage: %s", usage);
    if (cli->operands.count > command->max_operands)
        return FAIL(error, EINVAL, "unexpected operand '%s'; usage: %s",
                    cli->operands.items[command->max_operands], usage);
    return 0;
}

/* argv[0] is the command's name. */
static int run_command(struct cli *cli, int argc, char *const *argv, struct error *error)
{
    int r = find_command(argv[0], &cli->command, error);
    if (r < 0)
        return r;
    help_accept_flags(&cli->flags, cli->command);
    r = flags_parse(&cli->flags, argc, argv, &cli->operands, error);
    if (r < 0)
        return FAIL(error, -r, "%s (see 'bugctl help %s')", error->message, argv[0]);
    cli->json = cli_has(cli, "json");
    if (cli_has(cli, "help")) {
        help_command(cli->command, cli->json);
        return EXIT_WELL;
    }

    r = check_operands(cli, error);
    if (r >= 0)
        r = config_load(cli_value(cli, "config"), &cli->config, error);
    if (r >= 0)
        r = config_state_dir(cli_value(cli, "state-dir"), &cli->state_dir, error);
    return r < 0 ? r : cli->command->run(cli, error);
}

static int run_help(struct cli *cli, int argc, char *const *argv, struct error *error)
{
    help_accept_flags(&cli->flags, &(const struct command){ 0 });
    int r = flags_parse(&cli->flags, argc, argv, &cli->operands, error);
    if (r < 0)
        return r;
    if (cli->operands.count == 0 || str_eq(cli->operands.items[0], "help")) {
        help_overview(commands, cli->json);
        return EXIT_WELL;
    }
    r = find_command(cli->operands.items[0], &cli->command, error);
    if (r < 0)
        return r;
    help_command(cli->command, cli->json);
    return EXIT_WELL;
}

static int run_version(const struct cli *cli)
{
    if (cli->json)
        cli_print_json(json_pack("{s:s}", "version", PACKAGE_VERSION));
    else
        puts("bugctl " PACKAGE_VERSION);
    return EXIT_WELL;
}

static int dispatch(struct cli *cli, int argc, char *const *argv, struct error *error)
{
    if (argc < 1)
        return FAIL(error, EINVAL, "no command given; 'bugctl --help' lists them");
    if (str_has_word("help --help -h", argv[0]))
        return run_help(cli, argc, argv, error);
    if (str_eq(argv[0], "--version"))
        return run_version(cli);
    return run_command(cli, argc, argv, error);
}

/* Known before parsing, so that a mistake in the command line is also reported as JSON. */
static bool asks_for_json(int argc, char *const *argv)
{
    for (int i = 1; i < argc && !str_eq(argv[i], "--"); i++)
        if (str_eq(argv[i], "--json"))
            return true;
    return false;
}

static int report_error(const struct cli *cli, const char *message, int status)
{
    log_error("%s", message);
    if (cli->json && !cli_printed_json())
        cli_print_json(json_pack("{s:o}", "error", json_text(message)));
    return status;
}

static int finish_output(int status)
{
    log_progress_end();
    const int code = fflush(stdout) == EOF ? errno : ferror(stdout) ? EIO : 0;
    /* A reader that has seen enough, such as head, needs no message. */
    if (code && code != EPIPE)
        log_error("cannot write to standard output: %s", strerror(code));
    return code ? EXIT_USAGE : status;
}

/* Output must not land in whichever file is opened next. Writing to these stand-ins fails. */
static void fill_closed_descriptors(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDONLY);
    while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

static void cli_free(struct cli *cli)
{
    strings_free(&cli->operands);
    flags_free(&cli->flags);
    config_free(cli->config);
    free(cli->state_dir);
}

int main(int argc, char **argv)
{
    fill_closed_descriptors();
    stop_on_signals();

    AUTO(cli_free) struct cli cli = { .json = asks_for_json(argc, argv) };
    struct error error = { "" };
    int status = dispatch(&cli, argc - 1, argv + 1, &error);
    if (stop_requested())
        status = report_error(&cli, "interrupted", EXIT_INTERRUPTED);
    else if (status < 0)
        status = report_error(&cli, *error.message ? error.message : strerror(-status), EXIT_USAGE);
    return finish_output(status);
}
