/* How likely a statement is to make a compiler's time grow steeply when it is repeated. */
#pragma once

#include "lang/tree.h"

enum suspicion {
    SUSPICION_NONE,    /* arithmetic only adds up */
    SUSPICION_PATHS,   /* they multiply */
    SUSPICION_BARRIER, /* for one on some paths, a compiler may copy all that follows */
};

bool suspect_is_repeatable(const struct node *n);
bool suspect_calls_own_function(const struct node *statement);
enum suspicion suspicion_of(const struct node *statement);
/* Whether any statement is under the strongest. The tree may be NULL. */
bool suspects_have_barrier(const struct tree *tree);
