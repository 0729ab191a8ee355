#include "cli/captured.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "base/log.h"

void capture_warn_of_misses(const struct capture *c)
{
    for (const struct miss *m = c->misses; m && m < c->misses + c->n_misses; m++)
        log_warning("%" PRIu64 " launch%s of %s not captured: %s", m->launches,
                    m->launches == 1 ? "" : "es", m->kernel, m->reason);
    if (c->recorded > 0 || c->n_misses > 0)
        return;
    if (c->processes == 0)
        log_warning("the layer was never loaded: the command did not call OpenCL, or its loader "
                    "has no layers (ocl-icd has them from 2.3.0), or it links a driver directly");
    else if (c->unchosen > 0)
        log_warning("--kernel matched none of the %" PRIu64 " launch%s", c->unchosen,
                    c->unchosen == 1 ? "" : "es");
}

json_t *capture_json(const struct capture *c)
{
    json_t *missed = json_array();
    for (const struct miss *m = c->misses; m && m < c->misses + c->n_misses; m++)
        json_array_append_new(missed,
                              json_pack("{so so sI}", "kernel", json_text(m->kernel), "reason",
                                        json_text(m->reason), "launches", (json_int_t)m->launches));
    return json_pack("{so sI sb so? so?}", "missed", missed, "repeats", (json_int_t)c->repeats,
                     "loaded", c->processes > 0, "status",
                     WIFEXITED(c->status) ? json_integer(WEXITSTATUS(c->status)) : NULL, "signal",
                     WIFSIGNALED(c->status) ? json_integer(WTERMSIG(c->status)) : NULL);
}
