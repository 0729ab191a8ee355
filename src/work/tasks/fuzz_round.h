/* A round of fuzzing: draws a few cases, gives each a first run, and has the judge look at that. */
#pragma once

#include "fuzz/round.h"
#include "work/tester.h"

int fuzz_round_run(struct tester *tester, struct round *round, struct error *error);
