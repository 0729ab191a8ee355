#include "blame/versions.h"

#include "versions/releases.h"

/* The second is in a fresh worker. */
enum { LEAST_PASSES = 2 };

int versions_find(const struct subject *s, const struct blame_options *options, json_t **ret,
                  struct error *error)
{
    json_auto_t *symptom = symptom_of_run(s->plain), *build = driver_json(s->driver);
    if (s->target)
        json_array_append_new(json_object_get(build, "env"), json_text(s->target));
    const struct release_search search = {
        .driver = s->driver,
        .sighting = { s->c, symptom, build, MAX(s->tries, LEAST_PASSES) },
        .original = options->original,
        .deadline_ms = options->deadline_ms,
    };
    return releases_search(s->helpers, &search, ret, error);
}
