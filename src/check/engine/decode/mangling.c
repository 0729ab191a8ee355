#include "check/engine/decode/mangling.h"

#include <ctype.h>
#include <string.h>

#include "base/mem.h"
#include "base/str.h"

#define NO_SCALAR (-1)
#define SEEN_MAX 32
/* A type is a scalar, and above that its lanes less one. */
#define LANES_SHIFT 8

struct reader {
    const char *at;
    int32_t seen[SEEN_MAX]; /* the types that S_, S0_ and so on stand for */
    size_t n_seen;
};

/* "5clamp": returns where the name starts. */
static const char *read_name(struct reader *r, size_t *ret_length)
{
    char *start;
    const size_t claimed = strtoul(r->at, &start, 10);
    *ret_length = strnlen(start, claimed);
    r->at = start + *ret_length;
    return start;
}

char *mangling_name(const char *mangled)
{
    if (!str_starts(mangled, "_Z") || !isdigit((unsigned char)mangled[2]))
        return xstrdup(mangled);
    size_t length;
    const char *name = read_name(&(struct reader){ .at = mangled + 2 }, &length);
    return xmemdup(name, length);
}

static int32_t remember(struct reader *r, int32_t scalar)
{
    if (r->n_seen < SEEN_MAX)
        r->seen[r->n_seen++] = scalar;
    return scalar;
}

static bool skip(struct reader *r, const char *text)
{
    const bool there = str_starts(r->at, text);
    r->at += there ? strlen(text) : 0;
    return there;
}

/* The number or vector at the bottom of the next type. */
static int32_t read_type(struct reader *r)
{
    static const char letters[] = "chstijlm fd"; /* as enum scalar */
    size_t length;
    char *end;
    if (skip(r, "P") || skip(r, "U7_Atomic"))
        return remember(r, read_type(r));
    if (*r->at && strchr("UVKr", *r->at)) {
        if (skip(r, "U"))
            read_name(r, &length);
        r->at += strspn(r->at, "VKr");
        return remember(r, read_type(r));
    }
    if (skip(r, "Dv")) {
        const int32_t lanes = (int32_t)(strtoul(r->at, &end, 10) % (LANES_MAX + 1));
        r->at = end;
        skip(r, "_");
        return remember(r, read_type(r) | MAX(lanes - 1, 0) << LANES_SHIFT);
    }
    if (skip(r, "S")) {
        const size_t number = *r->at == '_' ? 0 : strtoul(r->at, &end, 36) + 1;
        r->at += strcspn(r->at, "_");
        skip(r, "_");
        return number < r->n_seen ? r->seen[number] : NO_SCALAR;
    }
    if (isdigit((unsigned char)*r->at)) {
        read_name(r, &length);
        return remember(r, NO_SCALAR);
    }
    if (skip(r, "Dh") || skip(r, "DF16_"))
        return SCALAR_HALF;
    if (skip(r, "a"))
        return SCALAR_CHAR;
    const char *letter = *r->at ? strchr(letters, *r->at++) : NULL;
    return letter ? (int32_t)(letter - letters) : NO_SCALAR;
}

void mangling_read_types(const char *mangled, struct call *call)
{
    if (!str_starts(mangled, "_Z"))
        return;
    struct reader r = { .at = mangled + 2 };
    size_t length;
    read_name(&r, &length);
    for (size_t i = 0; i < call->n_args && *r.at; i++) {
        const int32_t type = read_type(&r);
        if (type == NO_SCALAR)
            continue;
        call->args[i].scalar = (enum scalar)(type & ((1 << LANES_SHIFT) - 1));
        call->args[i].pointee_lanes = (uint8_t)((type >> LANES_SHIFT) + 1);
    }
}
