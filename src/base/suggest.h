/* Guesses what a misspelt word was meant to be. */
#pragma once

#include "base/str.h"

/* "; did you mean 'WORD'?" to end a message with, or "" if none is near. The caller frees it. */
char *suggest(const char *word, const struct strings *known);
