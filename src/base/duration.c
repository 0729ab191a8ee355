#include "base/duration.h"

#include <ctype.h>
#include <string.h>

/* 0 if it is no unit. */
static uint32_t unit_seconds(char unit)
{
    switch (unit) {
    case 's':
        return 1;
    case 'm':
        return 60;
    case 'h':
        return 60 * 60;
    case 'd':
        return 24 * 60 * 60;
    default:
        return 0;
    }
}

/* duration = number | (number unit)+ */
int duration_parse(const char *text, uint32_t *ret_seconds, struct error *error)
{
    uint64_t total = 0;
    const char *at = text;
    do {
        char *end;
        const uint64_t number = strtoull(at, &end, 10);
        end += strspn(end, " ");
        const uint32_t unit = at == text && !*end ? 1 : unit_seconds(*end);
        if (!isdigit((unsigned char)*at) || unit == 0)
            return FAIL(error, EINVAL, "'%s' is not a duration, such as 90s, 15m, 1h30m or 7d",
                        text);
        total += MIN(number, UINT32_MAX + UINT64_C(1)) * unit;
        if (total > UINT32_MAX)
            return FAIL(error, ERANGE, "'%s' is too long a time", text);
        at = *end ? end + 1 + strspn(end + 1, " ") : end;
    } while (*at);
    *ret_seconds = (uint32_t)total;
    return 0;
}
