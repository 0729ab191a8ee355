/* A private copy of a state directory's database at one moment: checked, and of today's schema. */
#pragma once

#include "base/error.h"

struct snapshot {
    char *original; /* the database's path, for messages */
    char *scratch;  /* the folder that holds the copy */
    char *path;
};

/* Changes no file of the state directory, and needs no right to. It may be in use. */
int snapshot_take(const char *state_dir, struct snapshot **ret, struct error *error);
/* Removes the copy. */
void snapshot_free(struct snapshot *snapshot);
DEFINE_CLEANUP(struct snapshot, snapshot_free)
#define AUTO_SNAPSHOT AUTO(snapshot_freep) struct snapshot
