#include "cli/cli.h"

#include "base/buf.h"
#include "base/log.h"

/* ASCII only: a C1 control in a string would otherwise reach the terminal. */
#define CLI_JSON_FLAGS (JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

static bool printed_json;

bool cli_has(const struct cli *cli, const char *flag)
{
    return flags_has(&cli->flags, flag);
}

const char *cli_value(const struct cli *cli, const char *flag)
{
    return flags_value(&cli->flags, flag);
}

const struct strings *cli_values(const struct cli *cli, const char *flag)
{
    return flags_values(&cli->flags, flag);
}

int cli_number(const struct cli *cli, const char *flag, uint64_t min, uint64_t max, uint64_t *value,
               struct error *error)
{
    return flags_number(&cli->flags, flag, min, max, value, error);
}

int cli_duration(const struct cli *cli, const char *flag, uint32_t *seconds, struct error *error)
{
    return flags_duration(&cli->flags, flag, seconds, error);
}

/* A failed write sets the stream's error flag, which main checks. */
void cli_print_json_text(const char *text)
{
    log_progress_end();
    fputs(text, stdout);
    printed_json = true;
}

void cli_print_json(json_t *document)
{
    AUTO_BUF text = { 0 };
    json_write(&text, document, CLI_JSON_FLAGS);
    json_decref(document);
    buf_addc(&text, '\n');
    cli_print_json_text(buf_text(&text));
}

bool cli_printed_json(void)
{
    return printed_json;
}

void cli_print(const char *format, ...)
{
    AUTO_BUF text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);

    AUTO_FREE char *clean = str_printable(buf_text(&text));
    log_progress_end();
    fputs(clean, stdout);
}
