#include "driver/worker/trace.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/file.h"
#include "base/frame.h"
#include "driver/wire.h"
#include "driver/worker/call.h"
#include "driver/worker/headroom.h"

#define OWN_FRAMES 8 /* room for the frames of this file and of the handler */
#define MAX_ADDRESSES (WIRE_MAX_FRAMES + OWN_FRAMES)

static const void *own_base;
static char scratch[PATH_MAX];
static _Thread_local sigjmp_buf *rescue;

/* Too large for a signal stack, so threads take turns with it. */
static struct wire_stack report;
static atomic_flag report_taken = ATOMIC_FLAG_INIT;

void trace_prepare(void)
{
    /* The first call loads the unwinder. */
    void *address;
    backtrace(&address, 1);
    Dl_info self;
    if (dladdr(&own_base, &self))
        own_base = self.dli_fbase;
    if (!getcwd(scratch, sizeof scratch))
        scratch[0] = '\0';
}

void trace_rescue(void)
{
    if (rescue)
        siglongjmp(*rescue, 1);
}

static void copy_name(char *to, size_t size, const char *name)
{
    if (name)
        memcpy(to, name, strnlen(name, size - 1));
}

/* False for the worker's own code, where the driver's part of the stack ends. */
static bool describe(const char *address, struct wire_frame *frame)
{
    memset(frame, 0, sizeof *frame);
    Dl_info info;
    if (!dladdr(address, &info))
        return true;
    /* A library in the scratch folder is a compiled kernel. */
    if (!scratch[0] || !str_starts(info.dli_fname, scratch)) {
        frame->offset = (uint64_t)(address - (const char *)info.dli_fbase);
        copy_name(frame->module, sizeof frame->module, path_base(info.dli_fname));
        copy_name(frame->function, sizeof frame->function, info.dli_sname);
    }
    return info.dli_fbase != own_base;
}

/* Leaves what it got so far in `addresses` if the stack leads it astray. */
static void walk(void **addresses)
{
    sigjmp_buf here;
    if (sigsetjmp(here, 1) == 0) {
        rescue = &here;
        backtrace(addresses, MAX_ADDRESSES);
    }
    rescue = NULL;
}

static void send_stack(const void *mark, bool interrupted, bool overflow)
{
    headroom_check();
    void *addresses[MAX_ADDRESSES] = { 0 };
    walk(addresses);
    size_t first = 0;
    while (first < MAX_ADDRESSES && addresses[first] != mark)
        first++;
    first += interrupted;

    while (atomic_flag_test_and_set(&report_taken))
        usleep(1000);
    memset(report.call, 0, sizeof report.call);
    copy_name(report.call, sizeof report.call, call_current());
    report.overflow = overflow;
    size_t n = 0;
    for (size_t i = first; i < MAX_ADDRESSES && addresses[i] && n < WIRE_MAX_FRAMES; i++, n++) {
        /* A return address may lie past the end of the function that made the call. */
        const bool exact = interrupted && i == first;
        if (!describe((const char *)addresses[i] - !exact, &report.frames[n]))
            break;
    }
    (void)frame_write(WIRE_STACK, &report,
                      offsetof(struct wire_stack, frames) + n * sizeof *report.frames);
    atomic_flag_clear(&report_taken);
}

void trace_send_from(const void *caller)
{
    send_stack(caller, false, false);
}

void trace_send_interrupted(const void *trampoline, bool overflow)
{
    send_stack(trampoline, true, overflow);
}
