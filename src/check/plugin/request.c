#include "check/plugin/request.h"

#include <errno.h>
#include <stdio.h>

#include "base/str.h"

int place_compare(const void *a, const void *b)
{
    const struct place *p = a, *q = b;
    if (p->line != q->line)
        return p->line < q->line ? -1 : 1;
    return (p->column > q->column) - (p->column < q->column);
}

static int parse_pair(char *const *words, uint32_t *ret_first, uint32_t *ret_second)
{
    uint64_t first, second;
    if (str_to_u64(words[0], UINT32_MAX, &first) < 0 ||
        str_to_u64(words[1], UINT32_MAX, &second) < 0)
        return -EINVAL;
    *ret_first = first;
    *ret_second = second;
    return 0;
}

static int parse_wobble(struct request *request, char *const *words)
{
    uint64_t seed;
    char *end;
    request->wobble_scale = strtod(words[1], &end);
    if (*end || str_to_u64(words[0], UINT32_MAX, &seed) < 0)
        return -EINVAL;
    request->wobble_seed = seed;
    return 0;
}

static int parse_line(struct request *request, const char *line)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, line, " \n");
    if (words.count == 0)
        return 0;
    const char *verb = words.items[0];
    char *const *rest = words.items + 1;

    if (str_eq(verb, "steps"))
        return words.count == 2 ? str_to_u64(rest[0], UINT64_MAX, &request->steps) : -EINVAL;
    if (str_eq(verb, "wobble"))
        return words.count == 3 ? parse_wobble(request, rest) : -EINVAL;
    if (str_eq(verb, "signed")) {
        struct place *place = PUSH(request->signed_places, request->n_signed_places);
        return words.count == 3 ? parse_pair(rest, &place->line, &place->column) : -EINVAL;
    }
    if (str_eq(verb, "trace")) {
        request->trace = true;
        return words.count == 2 ? str_to_u64(rest[0], UINT64_MAX, &request->traced_item) : -EINVAL;
    }
    request->perturb |= str_eq(verb, "perturb");
    request->relaxed |= str_eq(verb, "relaxed");
    return 0;
}

int request_read(const char *path, struct request *ret)
{
    *ret = (struct request){ .steps = UINT64_MAX };
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT ? 0 : -errno;

    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    int r = 0;
    while (r == 0 && getline(&line, &capacity, file) >= 0)
        r = parse_line(ret, line);
    if (r == 0 && ferror(file))
        r = -EIO;
    fclose(file);

    if (ret->signed_places)
        qsort(ret->signed_places, ret->n_signed_places, sizeof(struct place), place_compare);
    return r;
}

void request_clear(struct request *request)
{
    free(request->signed_places);
}

bool request_is_signed(const struct request *request, struct place place)
{
    return request->signed_places && bsearch(&place, request->signed_places,
                                             request->n_signed_places, sizeof place, place_compare);
}
