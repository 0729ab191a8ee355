/* The faulty driver's rules, from its environment. tests/e2e/faulty-lib.sh describes them. */
#pragma once

#include <regex.h>

#include "base/str.h"

enum stage { STAGE_RUN, STAGE_BUILD, STAGE_LOAD };

struct rule {
    const char *action, *value; /* the value is "" if none is given */
    enum stage stage;
    bool has_pattern, on_thread;
    regex_t pattern;
    uint64_t min_matches, share, site;
    const char *unless, *only_with, *only_while, *mark, *draws; /* may be NULL */
};

struct rules {
    struct rule *items;
    size_t count;
};

/* Ends the process on a rule that makes no sense. */
void rules_read(struct rules *rules);
bool rules_have(const struct rules *rules, const char *action);
/* Decides whether the rule fires this time, on compact source and these build options. */
bool rule_fires(const struct rule *rule, enum stage stage, const char *text, const char *options);
