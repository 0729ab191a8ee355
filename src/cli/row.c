#include "cli/row.h"

bool result_is_bad(const struct result *r)
{
    return outcome_is_failure(r->outcome) || r->disagrees || r->verdict == VERDICT_INVALID_KERNEL;
}

bool result_is_plain_skip(const struct result *r)
{
    return r->outcome == OUTCOME_SKIP && r->verdict == VERDICT_OK;
}

const char *result_verdict_shown(const struct result *r)
{
    return result_is_plain_skip(r) ? "-" : verdict_name(r->verdict);
}

bool row_fails(const struct row *row)
{
    return row->change == CHANGE_REGRESSED || (result_is_bad(row->result) && !row->known);
}

json_t *row_json(const struct row *row)
{
    const struct result *r = row->result;
    json_t *json = json_pack("{so so ss ss so so sI sI}", "case", json_text(row->path), "driver",
                             json_text(r->driver->name), "outcome", outcome_name(r->outcome),
                             "verdict", verdict_name(r->verdict), "detail", json_text(r->detail),
                             "phase", json_text(phase_name(r->phase)), "runs", (json_int_t)r->runs,
                             "failures", (json_int_t)r->failures);
    if (row->assumed && row->assumed->count > 0)
        json_object_set_new(json, "assumed", json_texts(row->assumed));
    if (r->line)
        json_object_set_new(json, "line", json_integer(r->line));
    if (r->verdict == VERDICT_DRIVER_BUG) {
        json_object_set_new(json, "title", json_text(r->title));
        json_object_set_new(json, "signature", json_text(r->failure.signature));
    }
    if (r->evidence)
        json_object_set(json, "evidence", r->evidence);
    if (row->change != CHANGE_NONE || row->known)
        json_object_set_new(json, "baseline",
                            json_string(row->known                    ? "known"
                                        : row->change == CHANGE_FIXED ? "fixed"
                                                                      : "regressed"));
    return json;
}
