#include "capture/capture.h"

#include "capture/session.h"

int capture_run(const struct capture_options *options, struct capture *ret, struct error *error)
{
    AUTO(recorder_clear) struct recorder recorder = { 0 };
    int r = recorder_open(&recorder, options, error);
    if (r == 0)
        r = session_run(&recorder, error);
    if (r == 0)
        recorder_finish(&recorder, ret);
    return r;
}
