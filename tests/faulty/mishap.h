#pragma once

#include "rules.h"

/* Carries out a rule that acts on the process itself; does nothing for any other. */
void mishap(const struct rule *rule);
