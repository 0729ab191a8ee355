#include "base/log.h"

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/clock.h"
#include "base/str.h"

#define PROGRESS_EVERY_MS 5000

/* Guarded by the lock of stderr. */
static bool progress_shown;
static uint64_t next_progress_ms;

static bool stderr_is_journal(void)
{
    struct stat st;
    const char *stream = getenv("JOURNAL_STREAM");
    if (!stream || fstat(STDERR_FILENO, &st) < 0)
        return false;
    AUTO_FREE char *ours = xasprintf("%ju:%ju", (uintmax_t)st.st_dev, (uintmax_t)st.st_ino);
    return str_eq(stream, ours);
}

static PRINTF(1, 0) char *printable(const char *format, va_list args)
{
    AUTO_BUF text = { 0 };
    buf_addv(&text, format, args);
    return str_printable(buf_text(&text));
}

void log_progress_end(void)
{
    flockfile(stderr);
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
    funlockfile(stderr);
}

void log_at(enum log_level level, const char *format, ...)
{
    if (level == LEVEL_DEBUG && !getenv("CLBUGD_DEBUG"))
        return;
    va_list args;
    va_start(args, format);
    AUTO_FREE char *text = printable(format, args);
    va_end(args);

    flockfile(stderr);
    log_progress_end();
    if (stderr_is_journal())
        fprintf(stderr, "<%d>%s\n", (int)level, text);
    else
        fprintf(stderr, "%s: %s%s\n", program_invocation_short_name,
                level == LEVEL_WARNING ? "warning: " : "", text);
    funlockfile(stderr);
}

/* Returns false if there is no terminal. */
static bool show_progress(const char *text)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) < 0 || str_eq(getenv("TERM"), "dumb"))
        return false;
    flockfile(stderr);
    fprintf(stderr, "\r\033[K%.*s", window.ws_col > 1 ? window.ws_col - 1 : 79, text);
    progress_shown = true;
    funlockfile(stderr);
    return true;
}

void log_progress(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *text = printable(format, args);
    va_end(args);
    show_progress(text);
}

void log_long_progress(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *text = printable(format, args);
    va_end(args);
    flockfile(stderr);
    if (!show_progress(text) && clock_ms() >= next_progress_ms) {
        next_progress_ms = clock_ms() + PROGRESS_EVERY_MS;
        log_info("%s", text);
    }
    funlockfile(stderr);
}
