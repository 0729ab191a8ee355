/* What the commands of bugctl share. Each command has a file, and a line in main.c's table. */
#pragma once

#include "base/flags.h"
#include "base/json.h"
#include "judge/helpers.h"
#include "work/config.h"

enum { EXIT_WELL = 0, EXIT_FOUND = 1, EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

/* One invocation. main frees it. */
struct cli {
    const struct command *command;
    bool json;
    struct strings operands;
    struct flags flags;    /* the command's own, then --config, --state-dir, --json and --help */
    struct config *config; /* loaded; the defaults if there is no file */
    char *state_dir;       /* chosen; it may not exist yet */
};

struct command {
    const char *name;
    const char *operands;                /* for the help: "FILE|DIR...", or NULL */
    uint32_t min_operands, max_operands; /* UINT32_MAX: any number */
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
/* In seconds, from "90", "15m" and so on. Leaves *seconds alone if the flag was not given. */
int cli_duration(const struct cli *cli, const char *flag, uint32_t *seconds, struct error *error);
/* Opens the helpers with the configured drivers, and warns of those that failed to load. */
int cli_open_helpers(const struct cli *cli, struct helpers **ret, struct error *error);
/* The two apart: it waits only for that `driver`, unless that is NULL, and the warning for all. */
int cli_open_helpers_for(const struct cli *cli, const char *driver, struct helpers **ret,
                         struct error *error);
void cli_warn_of_drivers(const struct helpers *helpers);
/* The same, and fails if there is no driver, or none that a --driver names. */
int cli_open_drivers(const struct cli *cli, struct helpers **ret, struct error *error);
/* Prints the command's one JSON document, and drops the reference. */
void cli_print_json(json_t *document);
/* The same for one that is text already, in ASCII. */
void cli_print_json_text(const char *text);
/* Whether either has happened. */
bool cli_printed_json(void);
/* printf to standard output, with terminal escapes and stray bytes made harmless. */
void cli_print(const char *format, ...) PRINTF(1, 2);
