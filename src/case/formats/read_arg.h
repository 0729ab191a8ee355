/* The values of arg_in and arg_out. */
#pragma once

#include "case/formats/reader.h"

int read_arg_in(struct reader *r, const char *value, struct launch *l);
/* The launch's inputs must have been read. */
int read_arg_out(struct reader *r, const char *value, struct launch *l);
/* tolerance = { NUMBER [ "ulp" ] }, up to the last word */
int read_tolerance(const struct reader *r, struct words *w, struct tolerance *ret);
