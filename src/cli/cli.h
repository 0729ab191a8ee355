/* What the commands of bugctl share. Each command has a file, and a line in main.c's table. */
#pragma once

#include "base/json.h"
#include "daemon/config.h"
#include "judge/lab.h"

enum { EXIT_WELL = 0, EXIT_FOUND = 1, EXIT_USAGE = 2 };

/* A command's own flag. Every command also takes --config, --state-dir, --json and --help. */
struct flag {
    const char *name;  /* without dashes; NULL ends the table */
    char letter;       /* or 0 */
    const char *value; /* its name in the help, such as "FILE"; NULL if it takes none */
    const char *help;
};

struct given_flag {
    const struct flag *flag;
    struct strings values;
};

/* One invocation. main frees it. */
struct cli {
    const struct command *command;
    bool json;
    struct strings operands;
    struct given_flag *flags; /* one for each of the command's */
    struct config *config;    /* loaded; the defaults if there is no file */
    char *state_dir;          /* chosen; it may not exist yet */
};

struct command {
    const char *name;
    const char *operands; /* for the help: "FILE|DIR..." */
    uint32_t min_operands, max_operands;
    const char *summary;
    const struct flag *flags; /* may be NULL */
    /* Returns an exit status; or a negative errno, for main to print `error` and exit with 2. */
    int (*run)(const struct cli *cli, struct error *error);
};

bool cli_has(const struct cli *cli, const char *flag);
/* The last value given, or NULL. */
const char *cli_value(const struct cli *cli, const char *flag);
/* Every value given; never NULL. */
const struct strings *cli_values(const struct cli *cli, const char *flag);
/* Leaves *value alone if the flag was not given. */
int cli_number(const struct cli *cli, const char *flag, uint64_t min, uint64_t max, uint64_t *value,
               struct error *error);
/* Opens the lab with the configured drivers, and warns of those that failed to load. */
int cli_open_lab(const struct cli *cli, struct lab **ret, struct error *error);
/* Prints the command's one JSON document, and drops the reference. */
void cli_print_json(json_t *document);
/* printf to standard output, with terminal escapes and stray bytes made harmless. */
void cli_print(const char *format, ...) PRINTF(1, 2);
