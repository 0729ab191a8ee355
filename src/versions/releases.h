/* Which of a driver's releases have a bug. */
#pragma once

#include "versions/trial.h"

struct release_search {
    const struct driver *driver; /* of the sighting */
    struct sighting sighting;
    const struct kernel_case *original; /* if the sighting's case is reduced; or NULL */
    uint64_t deadline_ms; /* by clock_ms; after it, only what narrows the range is tried. 0: none */
};

/* Whether a release is one of this driver's: by its name, or else by that of its family. */
bool release_is_of(const struct releases *all, const struct release_config *release,
                   const struct driver *d);
/* Of those that a search would list. */
json_t *releases_names(const struct releases *all, const struct driver *d);

/*
 * Tries the helpers' releases, and gives "versions" as docs/versions.md describes it. The pool is
 * not used.
 */
int releases_search(const struct helpers *helpers, const struct release_search *search,
                    json_t **ret, struct error *error);
