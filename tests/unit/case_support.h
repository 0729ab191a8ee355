/* Shared by the tests of cases. Each program works in a scratch folder of its own. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "case/case.h"

/* A case whose [test] starts at line 4, so that `lines` start at line 5. */
#define LAUNCH(lines) "/*!\n[config]\nkernel_name: k\n[test]\n" lines "\n!*/\nkernel void k() {}\n"
/* `lines` start at line 3. */
#define CONFIG(lines) "/*!\n[config]\n" lines "\n!*/\nkernel void k() {}\n"

int scratch_enter(void **state);
int scratch_leave(void **state);
void put(const char *path, const char *text);

/* These fail the test if the case is refused. */
struct kernel_case *parse(const char *text);
struct kernel_case *load(const char *path);
void assert_refused(const char *path, const char *place, const char *cause);
void assert_holds(const char *text, const char *part);
/* `expected` is the type and the components, as in "int2[2] 1 2 3 4". */
void assert_data(const struct data *d, const char *expected);
/* Written and read back, the case has the same digest, name and notes. */
void assert_survives(const struct kernel_case *c);
