/* What bugctl says about itself, all of it from the tables of commands and flags. */
#pragma once

#include "cli/cli.h"

/* The command's own flags, then those that every command takes. */
void help_accept_flags(struct flags *flags, const struct command *command);

/* `commands` ends in NULL. */
void help_overview(const struct command *const *commands, bool json);
void help_command(const struct command *command, bool json);
/* "bugctl reduce [FLAGS] FILE". The caller frees it. */
char *help_usage(const struct command *command);
