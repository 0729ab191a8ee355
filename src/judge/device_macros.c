#include "judge/device_macros.h"

#include "base/json.h"
#include "check/macros.h"

#define ANSWERS_KEPT 1024

bool device_macros(struct helpers *helpers, const struct driver *d, const struct kernel_case *c,
                   const struct strings *names, struct strings *defined)
{
    if (names->count == 0)
        return true;
    AUTO_CASE *probe = macros_probe(c, names);
    AUTO_FREE char *key = xasprintf("%s %s", d->name, case_digest(probe).hex);
    pthread_mutex_lock(&helpers->lock);
    const char *known = json_string_value(json_object_get(helpers->macros, key));
    strings_split(defined, known, "\n");
    pthread_mutex_unlock(&helpers->lock);
    if (known)
        return true;

    AUTO_EXECUTION *e = NULL;
    if (pool_run(helpers->pool, d, &(struct job){ .c = probe }, &e, NULL) < 0 ||
        !macros_read(names, e, defined))
        return false;
    AUTO_FREE char *answer = strings_join(defined, "\n");
    pthread_mutex_lock(&helpers->lock);
    if (!helpers->macros || json_object_size(helpers->macros) == ANSWERS_KEPT) {
        json_decref(helpers->macros);
        helpers->macros = json_object();
    }
    json_object_set_new(helpers->macros, key, json_text(answer));
    pthread_mutex_unlock(&helpers->lock);
    return true;
}
