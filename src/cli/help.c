#include "cli/help.h"

static const struct flag common_flags[] = {
    { "config", 0, "FILE", "read this configuration" },
    { "state-dir", 0, "DIR", "use the database in this folder" },
    { "json", 0, NULL, "print one JSON document" },
    { "help", 'h', NULL, "show this help" },
    { 0 },
};

void help_accept_flags(struct flags *flags, const struct command *command)
{
    flags_accept(flags, command->flags);
    flags_accept(flags, common_flags);
}

char *help_usage(const struct command *command)
{
    const char *operands = command->operands ? command->operands : "";
    return xasprintf("bugctl %s [FLAGS]%s%s", command->name, *operands ? " " : "", operands);
}

static json_t *flag_json(const struct flag *flag)
{
    const char letter[] = { flag->letter, '\0' };
    return json_pack("{s:s, s:s?, s:s?, s:s?}", "name", flag->name, "letter",
                     flag->letter ? letter : NULL, "value", flag->value, "help", flag->help);
}

static json_t *command_json(const struct command *command)
{
    AUTO_FLAGS flags = { 0 };
    help_accept_flags(&flags, command);
    json_t *list = json_array();
    for (size_t i = 0; i < flags.count; i++)
        json_array_append_new(list, flag_json(flags.items[i].flag));
    return json_pack("{s:s, s:s, s:s, s:o}", "name", command->name, "operands",
                     command->operands ?: "", "summary", command->summary, "flags", list);
}

void help_command(const struct command *command, bool json)
{
    if (json) {
        cli_print_json(command_json(command));
        return;
    }
    AUTO_FREE char *usage = help_usage(command);
    AUTO_FLAGS flags = { 0 };
    help_accept_flags(&flags, command);
    printf("bugctl %s: %s\n\nUsage: %s\n\n", command->name, command->summary, usage);
    flags_print_help(&flags, stdout);
}

static void print_overview(const struct command *const *commands)
{
    puts("bugctl: find, reduce and track bugs in OpenCL drivers\n\n"
         "Usage: bugctl COMMAND [FLAGS] [OPERANDS]\n"
         "       bugctl help [COMMAND]\n"
         "       bugctl --version\n\n"
         "Commands:");
    for (const struct command *const *command = commands; *command; command++)
        printf("  %-10s%s\n", (*command)->name, (*command)->summary);

    AUTO_FLAGS flags = { 0 };
    flags_accept(&flags, common_flags);
    puts("\nEvery command takes:");
    flags_print_help(&flags, stdout);
    puts("\nExit status: 0 all is well, 1 a failure or an invalid kernel was found,\n"
         "2 bad usage or unreadable input, 130 interrupted.");
}

void help_overview(const struct command *const *commands, bool json)
{
    if (!json) {
        print_overview(commands);
        return;
    }
    json_t *list = json_array();
    for (const struct command *const *command = commands; *command; command++)
        json_array_append_new(list, command_json(*command));
    cli_print_json(json_pack("{s:o}", "commands", list));
}
