#include "capture/record.h"

void captured_clear(struct captured *entry)
{
    free(entry->kernel);
    free(entry->path);
    free(entry->platform);
    free(entry->device);
    *entry = (struct captured){ 0 };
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
