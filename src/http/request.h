/* A request and its reply, apart from the connection that carries them. */
#pragma once

#include "store/filter.h"

struct request {
    const char *path;
    struct strings names, values; /* of the query's parameters, in pairs */
};

void request_clear(struct request *request);

/* A '#' in the pattern stands for an id, which goes to *ret_id. */
bool request_path_matches(const char *path, const char *pattern, int64_t *ret_id);
/* `accepted` has the names, separated by blanks. */
int request_check_names(const struct request *request, const char *accepted, struct error *error);
/* The last value given; NULL if there is none, or it is empty. */
const char *request_value(const struct request *request, const char *name);
/* Leaves *value alone if the parameter was not given. */
int request_number(const struct request *request, const char *name, uint64_t min, uint64_t max,
                   uint64_t *value, struct error *error);

/* Reads the parameters named like the flags of `bugctl list`, and `offset`. */
int request_filter(const struct request *request, struct given_filter *out, struct error *error);

struct reply {
    uint32_t status; /* 0 is 200 */
    const char *type;
    const char *download; /* the name to save it under; or NULL */
    char *body;           /* text, which the reply owns */
};

void reply_text(struct reply *reply, const char *type, char *text);
/* Drops the reference. */
void reply_json(struct reply *reply, json_t *document);
/* {"error": message} */
void reply_error(struct reply *reply, uint32_t status, const char *message);
