/* Several state directories, each named by a letter, on hosts of the same names. */
#pragma once

#include "store_fixture.h"

#include "store/merge.h"

#define MERGE_TEST(name) cmocka_unit_test_setup_teardown(name, hosts_open, hosts_close)

int hosts_open(void **state);
int hosts_close(void **state);

/* Makes `store` that of the host. A new one has the driver "cpu" at version 1. */
void on(char host);
/* Gives `copy`, a new host, the database of the present one, as cp would. */
void copy_to(char copy);
/* Merges these hosts into the present one, in order, and sums the counts. */
struct merge_counts merge(const char *sources);
/* Makes all that has happened on any host a minute older. */
void let_time_pass(void);

/* The listed bugs, without what may differ between hosts that know the same: their ids. */
char *describe_bugs(void);
/* Merging these hosts must change no row. */
void assert_no_news(const char *sources);
/* The bug that stands for the one with this key. */
int64_t bug_with(const char *key);
void assert_query(const char *query, const char *expected);
