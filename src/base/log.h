/* One-line messages on standard error, safe for a terminal. Any thread may log. */
#pragma once

#include "base/mem.h"

/* syslog's numbers, which the journal reads. */
enum log_level { LEVEL_ERROR = 3, LEVEL_WARNING = 4, LEVEL_INFO = 6, LEVEL_DEBUG = 7 };

/* Debug messages appear only with CLBUGD_DEBUG set in the environment. */
void log_at(enum log_level level, const char *format, ...) PRINTF(2, 3);

#define log_error(...) log_at(LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_at(LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_at(LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_at(LEVEL_DEBUG, __VA_ARGS__)

/* A line of live progress that the next output overwrites. Shown on a terminal only. */
void log_progress(const char *format, ...) PRINTF(1, 2);
/* The same for work that takes minutes: without a terminal, a line is logged now and then. */
void log_long_progress(const char *format, ...) PRINTF(1, 2);
void log_progress_end(void);
