/* The `#@` lines that say what piglit cannot about a launch. Each takes the line's value. */
#pragma once

#include "case/formats/reader.h"

int extension_alias(struct reader *r, const char *value, struct launch *l);
int extension_compare(struct reader *r, const char *value, struct launch *l);
int extension_random(struct reader *r, const char *value, struct launch *l);
int extension_expect_file(struct reader *r, const char *value, struct launch *l);
int extension_expect_stdout(struct reader *r, const char *value, struct launch *l);
int extension_file(struct reader *r, const char *value, struct launch *l);
int extension_layout(struct reader *r, const char *value, struct launch *l);
int extension_local(struct reader *r, const char *value, struct launch *l);
int extension_read_only(struct reader *r, const char *value, struct launch *l);
int extension_write_only(struct reader *r, const char *value, struct launch *l);
int extension_tolerance(struct reader *r, const char *value, struct launch *l);
int extension_type(struct reader *r, const char *value, struct launch *l);
int extension_uninitialised(struct reader *r, const char *value, struct launch *l);
