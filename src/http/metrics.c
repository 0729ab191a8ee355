#include "http/metrics.h"

#include "base/buf.h"
#include "config.h"
#include "store/overview.h"

/* The names are those of overview_figures. One that ends in _total is a counter. */
static const struct metric {
    const char *name, *help;
} metrics[] = {
    { "build_info", "The version of clbugd." },
    { "running", "Whether a daemon runs on the state directory." },
    { "activity", "What the daemon is doing." },
    { "driver_info", "The build that each driver has, or last had." },
    { "driver_present", "Whether the driver was found at the last look." },
    { "outcomes_total", "Outcomes stored." },
    { "bugs", "Bugs by status." },
    { "bug_events_total", "Times that a bug was opened, was fixed or regressed." },
    { "bugs_awaiting_approval", "Open bugs that wait for bugctl approve." },
    { "last_sweep_timestamp_seconds", "When the last sweep ended." },
    { "last_sweep_duration_seconds", "How long the last sweep took." },
    { "last_sweep_cases", "Cases run by the last sweep." },
    { "fuzz_kernels_total", "Kernels that the fuzzer ran." },
    { "fuzz_failures_total", "Of those, the ones judged to be driver bugs." },
    { "fuzz_repeats_total", "Failures that looked like a known bug, and were not judged." },
    { "fuzz_causes_total", "New causes that the fuzzer found." },
    { "fuzz_seconds_total", "Time of one job spent on a source, reductions included." },
    { "fuzz_last_cause_timestamp_seconds", "When the fuzzer last found a new cause." },
    { "unreadable_cases", "Files that the last sweep could not load." },
    { "suspect_cases", "Cases that were running when the machine went down." },
    { "messages", "Messages to trackers by state." },
};

static void add_label(struct buf *labels, const char *name, const char *value)
{
    buf_addf(labels, "%s%s=\"", labels->length ? "," : "", name);
    for (const char *c = value; *c; c++) {
        if (strchr("\\\"\n", *c))
            buf_addc(labels, '\\');
        buf_addc(labels, *c == '\n' ? 'n' : *c);
    }
    buf_addc(labels, '"');
}

static void add_sample(struct buf *out, const char *name, json_t *row)
{
    AUTO_BUF labels = { 0 };
    const char *key;
    const json_t *field;
    json_object_foreach (row, key, field)
        if (json_is_string(field))
            add_label(&labels, key, json_string_value(field));
    buf_addf(out, "clbugd_%s", name);
    if (labels.length)
        buf_addf(out, "{%s}", labels.data);
    buf_addf(out, " %" JSON_INTEGER_FORMAT "\n", json_get_integer(row, "value"));
}

static void add_metric(struct buf *out, const struct metric *metric, const json_t *rows)
{
    buf_addf(out, "# HELP clbugd_%s %s\n", metric->name, metric->help);
    buf_addf(out, "# TYPE clbugd_%s %s\n", metric->name,
             str_ends(metric->name, "_total") ? "counter" : "gauge");
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_sample(out, metric->name, json_array_get(rows, i));
}

int metrics_write(struct store *store, char **ret, struct error *error)
{
    json_auto_t *figures = NULL;
    const int r = overview_figures(store, &figures, error);
    if (r < 0)
        return r;
    json_object_set_new(figures, "build_info",
                        json_pack("[{ss si}]", "version", PACKAGE_VERSION, "value", 1));
    struct buf out = { 0 };
    for (size_t i = 0; i < ARRAY_SIZE(metrics); i++)
        add_metric(&out, &metrics[i], json_object_get(figures, metrics[i].name));
    *ret = buf_take(&out);
    return 0;
}
