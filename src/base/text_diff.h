#pragma once

/* Two texts as a unified diff. The caller frees it. */
char *diff_unified(const char *before, const char *after, const char *before_name,
                   const char *after_name);
