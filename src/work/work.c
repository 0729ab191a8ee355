#include "work/work.h"

#include <inttypes.h>

#include "base/log.h"

bool work_runs(const struct work *work, const struct task_kind *kind)
{
    for (size_t i = 0; i < work->n_tasks; i++)
        if (work->tasks[i]->kind == kind)
            return true;
    return false;
}

bool work_has(const struct work *work, int64_t bug, int64_t case_id)
{
    for (size_t i = 0; i < work->n_tasks; i++)
        if ((bug && work->tasks[i]->bug == bug) || (case_id && work->tasks[i]->case_id == case_id))
            return true;
    return false;
}

void work_tell(const struct work *work, const char *state, json_t *fields, const char *format, ...)
{
    AUTO_BUF line = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&line, format, args);
    va_end(args);

    json_auto_t *activity = fields ? fields : json_object();
    json_object_set_new(activity, "state", json_string(state));
    json_object_set_new(activity, "line", json_text(buf_text(&line)));
    log_progress("%s", buf_text(&line));
    if (work->plan.on_activity)
        work->plan.on_activity(work->plan.context, activity);
}

void work_tell_blaming(const struct work *work, int64_t bug)
{
    work_tell(work, "blaming", json_pack("{s:I}", "bug", (json_int_t)bug), "blaming bug %" PRId64,
              bug);
}
