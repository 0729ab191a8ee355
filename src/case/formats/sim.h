/* Oclgrind's .sim files. */
#pragma once

#include "case/formats/reader.h"

/* The name of the source file, or NULL. The caller frees it. */
char *sim_source_name(const char *text);
/* Loads the source that the file names. */
int sim_read_source(struct reader *r, const char *text, struct kernel_case *c);
/* Adds the launch, for which the source must have its includes. Dumped buffers are compared. */
int sim_read_launch(struct reader *r, const char *text, struct kernel_case *c);
