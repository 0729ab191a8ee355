/* A pool with one driver in it. Opening another closes it. */
#pragma once

#include "case_support.h"

#include "driver/pool.h"

#define POOL_TEST(name) cmocka_unit_test_teardown(name, close_pool)
/* Each is a rule or a setting, as in tests/e2e/faulty-lib.sh. */
#define OPEN_FAULTY(...) open_faulty((const char *[]){ __VA_ARGS__, NULL })
#define RUN(...) run((struct job){ __VA_ARGS__ })

extern struct pool *pool;
extern const struct driver *driver;

/* False if the library is not installed. */
bool open_real(const char *library);
/* On a copy of that library, "faulty" or "fixed", in the working directory. */
void install_faulty(const char *build);
void open_faulty(const char *const *rules);
int close_pool(void **state);

/* These keep what they return until the pool is closed. */
const struct kernel_case *kept_case(const char *text);
const struct kernel_case *shipped_case(const char *name);
const struct execution *run(struct job job);

void assert_failure(const struct execution *e, enum outcome outcome, enum phase phase,
                    const char *detail);
/* Whether the job passed, with each output equal to the case's, byte for byte. */
bool gave_expected(const struct execution *e, const struct kernel_case *c);
