/* Decides what runs next: retests, then the sweep, then reductions, then fuzzing. */
#pragma once

#include "daemon/service.h"

struct tester;

/* Discovers the drivers. A name under test that is no driver's is an error here, and only here. */
int tester_open(struct service *service, struct tester **ret, struct error *error);
void tester_free(struct tester *tester);
DEFINE_CLEANUP(struct tester, tester_free)

/* Until a stop request. It follows reloads and driver updates, and outlasts a failing database. */
void tester_run(struct tester *tester);
/* One sweep, and then reductions for at most `reduce_ms` in all; UINT64_MAX is no limit. */
int tester_run_once(struct tester *tester, uint64_t reduce_ms, struct error *error);
