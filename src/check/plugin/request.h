/* What the judge asks of one launch; protocol.h has the text form. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct place {
    uint32_t line, column;
};

int place_compare(const void *a, const void *b);

struct request {
    uint64_t steps;
    struct place *signed_places; /* sorted */
    size_t n_signed_places;
    bool perturb, relaxed, trace;
    uint64_t traced_item;
    uint32_t wobble_seed; /* 0: none */
    double wobble_scale;
};

/* No file asks for nothing special. On an error, `ret` still needs request_clear. */
int request_read(const char *path, struct request *ret);
void request_clear(struct request *request);
bool request_is_signed(const struct request *request, struct place place);
