/* Oclgrind's .sim files. */
#pragma once

#include "case/formats/reader.h"
#include "lang/tree.h"

/* Fills `l` from the file's text. Dumped buffers are compared. */
int sim_read_launch(struct reader *r, const char *text, const struct node *kernel,
                    struct launch *l);
