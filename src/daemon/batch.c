#include "daemon/batch.h"

#include "base/parallel.h"

struct batch {
    const struct rig *rig;
    int (*work)(void *context, size_t i, struct error *error);
    void *context;
    atomic_int result;
    struct error *error; /* written only by the thread that sets `result` */
};

static void run_one(void *context, size_t i)
{
    struct batch *batch = context;
    if (atomic_load(&batch->result) < 0)
        return;
    struct error error = { "" };
    int r = rig_may_go_on(batch->rig, &error);
    if (r >= 0)
        r = batch->work(batch->context, i, &error);
    int none = 0;
    if (r < 0 && atomic_compare_exchange_strong(&batch->result, &none, r))
        *batch->error = error;
}

int batch_run(const struct rig *rig, size_t count,
              int (*work)(void *context, size_t i, struct error *error), void *context,
              struct error *error)
{
    struct batch batch = { .rig = rig, .work = work, .context = context, .error = error };
    const uint32_t jobs = rig->config->daemon.jobs;
    parallel_for(count, jobs ? jobs : parallel_cores(), run_one, &batch);
    return atomic_load(&batch.result);
}
