/* Lets bugctl link until the trackers are in the archive. */
#include "report/tracker.h"

int tracker_config_set(struct tracker_config *t, const char *key, const char *value,
                       struct error *error)
{
    (void)t, (void)value;
    return FAIL(error, ENOSYS, "%s: trackers are not built in", key);
}

int tracker_config_check(const struct tracker_config *t, struct error *error)
{
    return FAIL(error, ENOSYS, "%s: trackers are not built in", t->name);
}

void tracker_config_clear(struct tracker_config *t)
{
    free(t->name);
}
