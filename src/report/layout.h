/* A report for people, made from its JSON alone. The caller frees each result. */
#pragma once

#include "base/json.h"

/* Markdown, with a title and nothing cut. */
char *layout_markdown(const json_t *report);
/* Markdown without the title, of at most `limit` bytes: long blocks are cut or left out. */
char *layout_issue(const json_t *report, size_t limit);
/* Plain text, without the files that `bugctl export` writes. */
char *layout_terminal(const json_t *report);
/* Only the "culprit" and "versions" of a report, for a terminal. */
char *layout_blame(const json_t *blame);
