/* The worker: the only program that loads a driver. See driver/wire.h for what it says. */
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

#include "base/frame.h"
#include "driver/worker/clone.h"
#include "driver/worker/crash.h"
#include "driver/worker/job.h"
#include "driver/worker/libraries.h"
#include "driver/worker/printed.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* A sanitized worker is there to check our code. How a driver frees its objects is its own affair.
 */
const char *__asan_default_options(void)
{
    return "new_delete_type_mismatch=0:alloc_dealloc_mismatch=0:malloc_context_size=2";
}
#endif

/* Loads the library before the ICD loader does, which would not say why it cannot. */
static int load(const char *library, struct buf *hello, enum wire_refusal *ret_refusal,
                struct error *error)
{
    call_begin("dlopen");
    void *handle = dlopen(library, RTLD_LAZY);
    const struct link_map *map = NULL;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) < 0) {
        const char *why = dlerror();
        const bool absent = str_starts(why, library) && strstr(why, strerror(ENOENT));
        *ret_refusal = absent ? REFUSAL_NO_LIBRARY : REFUSAL_BROKEN;
        return FAIL(error, ENOENT, "%s", why);
    }
    AUTO_FREE char *real = realpath(map->l_name, NULL);
    frame_put_text(hello, real ? real : map->l_name);
    return 0;
}

static int greet(const char *library, const char *selector, struct device *device)
{
    AUTO_STRINGS ours = { 0 };
    libraries_list(&ours);
    AUTO_BUF reply = { 0 };
    AUTO_BUF devices = { 0 };
    frame_put_u32(&reply, WIRE_VERSION);

    struct error error;
    enum wire_refusal refusal = REFUSAL_BROKEN;
    int r = printed_open(&error);
    if (r == 0)
        r = load(library, &reply, &refusal, &error);
    if (r == 0)
        r = device_open(selector, device, &devices, &refusal, &error);
    if (r < 0) {
        buf_truncate(&reply, 0);
        frame_put_u32(&reply, refusal);
        frame_put_text(&reply, error.message);
        (void)frame_write(WIRE_REFUSAL, reply.data, reply.length);
        return r;
    }
    libraries_describe(&ours, &reply);
    buf_add(&reply, devices.data, devices.length);
    return frame_write(WIRE_HELLO, reply.data, reply.length);
}

int main(int argc, char **argv)
{
    if (argc != 3 || fcntl(FRAME_FD, F_SETFD, FD_CLOEXEC) < 0) {
        fputs(WORKER_PROGRAM ": only clbugd and bugctl run this program\n", stderr);
        return EXIT_FAILURE;
    }
    crash_watch();

    struct device device;
    int r = greet(argv[1], argv[2], &device);
    while (r == 0) {
        AUTO_FRAME request = { 0 };
        r = frame_read(&request);
        if (r == 0)
            r = request.type == WIRE_CLONE ? clone_from_here(&device) : job_run(&device, &request);
    }
    /* A driver's destructors have nothing to save, and some of them crash or hang. */
    _exit(r == -EPIPE ? EXIT_SUCCESS : EXIT_FAILURE);
}
