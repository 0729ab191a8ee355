#pragma once

/* Two short texts as a unified diff of one hunk, with all their lines. The caller frees it. */
char *diff_unified(const char *before, const char *after, const char *before_name,
                   const char *after_name);
