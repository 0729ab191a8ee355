#include "base/flags.h"

#include <getopt.h>
#include <inttypes.h>

#include "base/buf.h"
#include "base/duration.h"
#include "base/suggest.h"

/* getopt's codes: an operand, and the first of those for flags given by name. */
enum { CODE_OPERAND = 1, CODE_FIRST_NAME = 256 };

void flags_accept(struct flags *flags, const struct flag *table)
{
    for (const struct flag *flag = table; flag && flag->name; flag++)
        PUSH(flags->items, flags->count)->flag = flag;
}

void flags_free(struct flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        strings_free(&flags->items[i].values);
    free(flags->items);
    *flags = (struct flags){ 0 };
}

static struct option *long_options(const struct flags *flags)
{
    struct option *options = xcalloc(flags->count + 1, sizeof *options);
    for (size_t i = 0; i < flags->count; i++) {
        options[i].name = flags->items[i].flag->name;
        options[i].has_arg = flags->items[i].flag->value ? required_argument : no_argument;
        options[i].val = CODE_FIRST_NAME + (int)i;
    }
    return options;
}

static char *short_options(const struct flags *flags)
{
    /* '-' hands over operands in place, whatever POSIXLY_CORRECT says; ':' silences getopt. */
    struct buf letters = { 0 };
    buf_adds(&letters, "-:");
    for (size_t i = 0; i < flags->count; i++) {
        const struct flag *flag = flags->items[i].flag;
        if (flag->letter)
            buf_addf(&letters, "%c%s", flag->letter, flag->value ? ":" : "");
    }
    return buf_take(&letters);
}

static struct given_flag *flag_of_code(const struct flags *flags, int code)
{
    if (code >= CODE_FIRST_NAME)
        return &flags->items[code - CODE_FIRST_NAME];
    for (size_t i = 0; code && i < flags->count; i++)
        if (flags->items[i].flag->letter == code)
            return &flags->items[i];
    return NULL;
}

static int unknown_flag(const struct flags *flags, const char *word, struct error *error)
{
    AUTO_STRINGS known = { 0 };
    for (size_t i = 0; i < flags->count; i++)
        strings_take(&known, xasprintf("--%s", flags->items[i].flag->name));
    AUTO_FREE char *name = xmemdup(word, strcspn(word, "="));
    AUTO_FREE char *hint = suggest(name, &known);
    return FAIL(error, EINVAL, "unknown flag '%s'%s", name, hint);
}

static int needs_value(const struct flag *flag, struct error *error)
{
    return FAIL(error, EINVAL, "--%s needs a value: %s", flag->name, flag->value);
}

/* Acts on one answer of getopt_long, which came from the argument `word`. */
static int take_flag(struct flags *flags, int code, const char *word, struct error *error)
{
    const bool refused = code == '?' || code == ':';
    struct given_flag *given = flag_of_code(flags, refused ? optopt : code);
    if (!given)
        return unknown_flag(flags, word, error);
    if (refused && !given->flag->value)
        return FAIL(error, EINVAL, "--%s takes no value", given->flag->name);
    /* An empty value is most often a shell variable that was not set. */
    if (given->flag->value && (refused || !*optarg))
        return needs_value(given->flag, error);
    strings_add(&given->values, given->flag->value ? optarg : "");
    return 0;
}

int flags_parse(struct flags *flags, int argc, char *const *argv, struct strings *operands,
                struct error *error)
{
    AUTO_FREE struct option *options = long_options(flags);
    AUTO_FREE char *letters = short_options(flags);
    int result = 0;
    optind = 0;
    for (;;) {
        const int at = MAX(optind, 1);
        const int code = getopt_long(argc, argv, letters, options, NULL);
        if (code == -1)
            break;
        if (code == CODE_OPERAND)
            strings_add(operands, optarg);
        else if (take_flag(flags, code, argv[at], result < 0 ? NULL : error) < 0)
            result = -EINVAL;
    }
    for (int i = optind; i < argc; i++)
        strings_add(operands, argv[i]);
    return result;
}

const struct strings *flags_values(const struct flags *flags, const char *name)
{
    static const struct strings none;
    for (size_t i = 0; i < flags->count; i++)
        if (str_eq(flags->items[i].flag->name, name))
            return &flags->items[i].values;
    return &none;
}

bool flags_has(const struct flags *flags, const char *name)
{
    return flags_values(flags, name)->count > 0;
}

const char *flags_value(const struct flags *flags, const char *name)
{
    const struct strings *values = flags_values(flags, name);
    return values->count > 0 ? values->items[values->count - 1] : NULL;
}

int flags_number(const struct flags *flags, const char *name, uint64_t min, uint64_t max,
                 uint64_t *value, struct error *error)
{
    const char *text = flags_value(flags, name);
    if (!text)
        return 0;
    uint64_t number;
    if (str_to_u64(text, max, &number) < 0 || number < min)
        return FAIL(error, EINVAL, "--%s: '%s' is not a number from %" PRIu64 " to %" PRIu64, name,
                    text, min, max);
    *value = number;
    return 0;
}

int flags_duration(const struct flags *flags, const char *name, uint32_t *seconds,
                   struct error *error)
{
    const char *text = flags_value(flags, name);
    const int r = text ? duration_parse(text, seconds, error) : 0;
    return r < 0 ? FAIL(error, -r, "--%s: %s", name, error ? error->message : "") : 0;
}

static char *flag_synopsis(const struct flag *flag)
{
    struct buf text = { 0 };
    if (flag->letter)
        buf_addf(&text, "-%c, ", flag->letter);
    else
        buf_adds(&text, "    ");
    buf_addf(&text, "--%s", flag->name);
    if (flag->value)
        buf_addf(&text, " %s", flag->value);
    return buf_take(&text);
}

void flags_print_help(const struct flags *flags, FILE *out)
{
    AUTO_STRINGS synopses = { 0 };
    size_t width = 0;
    for (size_t i = 0; i < flags->count; i++) {
        strings_take(&synopses, flag_synopsis(flags->items[i].flag));
        width = MAX(width, strlen(synopses.items[i]));
    }
    for (size_t i = 0; i < flags->count; i++)
        fprintf(out, "  %-*s  %s\n", (int)width, synopses.items[i], flags->items[i].flag->help);
}
