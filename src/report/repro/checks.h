/* Writes the statements that compare a launch's results with those expected. */
#pragma once

#include "report/repro/program.h"

void checks_write_output(struct program *p, const struct launch *l, const struct arg *arg);
/* For after capture(1). */
void checks_write_printed(struct program *p, const struct launch *l);
