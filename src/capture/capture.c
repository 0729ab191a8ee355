#include "capture/capture.h"

#include "capture/session.h"

int capture_run(const struct capture_options *options, struct capture *ret, struct error *error)
{
    AUTO(recorder_clear) struct recorder recorder = { 0 };
    int r = recorder_open(&recorder, options, error);
    if (r == 0)
        r = session_run(&recorder, error);
    if (r == 0)
        recorder_finish(&recorder, ret);
    return r;
}

void capture_clear(struct capture *c)
{
    for (size_t i = 0; i < c->n_entries; i++)
        captured_clear(&c->entries[i]);
    free(c->entries);
    for (size_t i = 0; i < c->n_misses; i++) {
        free(c->misses[i].kernel);
        free(c->misses[i].reason);
    }
    free(c->misses);
    *c = (struct capture){ 0 };
}

bool captured_ran_on(const struct captured *entry, const struct driver *d)
{
    return str_eq(entry->platform, d->platform) && str_eq(entry->device, d->device);
}
