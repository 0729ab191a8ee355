/* The keys that describe a launch. Those in [config] hold for every [test]. */
#pragma once

#include "case/formats/header.h"

bool is_launch_key(const struct entry *e, bool in_config);
/* Adds a launch for each [test]. */
int read_launches(struct reader *r, const struct header *h, struct kernel_case *c);
/* Refuses sizes that no driver may accept, and gives the unused dimensions their usual values. */
int launch_settle_geometry(const struct reader *r, struct launch *l);
