/* A store in a scratch folder, fed with made-up results, so that its rules need no driver. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "store/bugs.h"
#include "store/cases.h"
#include "store/outcomes.h"
#include "store/sql.h"

#define OK(call)                                      \
    do {                                              \
        if ((call) < 0)                               \
            fail_msg("%s: %s", #call, error.message); \
    } while (0)

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_open, fixture_close)

extern struct store *store;
extern char *state_dir;
extern struct error error;

int fixture_open(void **state);
int fixture_close(void **state);

/* Makes this the present build of the driver. */
int64_t install(const char *driver, const char *version);
/* The longer the number, the larger the case. */
struct kernel_case *case_numbered(const char *number);

/* What is left out is a wrong result of a shipped case on the driver "cpu". */
struct run {
    const char *number, *driver, *signature;
    enum outcome outcome; /* 0 is a pass only with `passes` */
    enum verdict verdict; /* 0 is VERDICT_OK only with `passes` */
    bool passes, in_build;
    enum origin origin;
    int64_t reproducer_id;
    uint32_t duration_ms, runs, failures;
};

/* Records the run on the driver's present build. */
int try_record(const struct run *run, struct filing *ret);
int64_t record(const struct run *run);
#define RECORD(...) record(&(const struct run){ __VA_ARGS__ })

/* Ends the bug's reduction with this case and key. Returns the bug that then stands for it. */
int64_t reduce_to(int64_t bug, const char *number, const char *key);
/* The same, with the key of a construct too. */
int64_t reduce_about(int64_t bug, const char *number, const char *key, const char *construct);
/* Records a failure of the original, and reduces it. */
int64_t open_bug(const char *original, const char *reduced, const char *key);
/* Returns whether that fixed the bug. */
bool passes_retest(int64_t bug, int64_t build);
void add_tracker(void);

int64_t number_of(const char *query);
int64_t messages(void);
bool needs_approval(int64_t id);
/* The kinds of the bug's events, as "found opened". */
void assert_history(int64_t id, const char *kinds);
void assert_bug(int64_t id, enum bug_status status, uint32_t hits);
/* Whether the case that a report would show is this one. */
void assert_reproducer(int64_t id, const char *number);
