/* Driver builds, and which one each driver of this host has now. */
#pragma once

#include "driver/driver.h"
#include "store/store.h"

struct build_record {
    int64_t id;
    bool changed;       /* the driver had another build before */
    bool needs_machine; /* build_set_machine has not been called for it on this host */
};

/* Makes this the driver's present build. */
int build_register(struct store *store, const struct driver *d, struct build_record *ret,
                   struct error *error);
int build_set_machine(struct store *store, int64_t build, const json_t *machine,
                      struct error *error);
/* Marks every other driver as vanished. */
int builds_keep_present(struct store *store, const struct strings *names, struct error *error);
/* Adds the name of each driver that has a build, here or on a machine that was merged. */
int builds_drivers(struct store *store, struct strings *out, struct error *error);
