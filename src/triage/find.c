#include "triage/find.h"

#include <time.h>

#include "report/files.h"
#include "report/machine.h"

int find_write(const struct find *f, const char *folder, struct strings *paths, struct error *error)
{
    const struct reduction *r = f->reduction;
    json_t *evidence = r ? r->evidence : f->result->evidence;
    const struct kernel_case *shown = r                    ? r->reduced
                                      : f->result->settled ? f->result->settled
                                                           : f->original;
    AUTO_FREE char *text = case_write_compact(shown);
    AUTO_FREE char *note = xstrdup(f->note);
    json_auto_t *build = driver_json(f->driver);
    json_auto_t *machine = f->machine ? json_incref(f->machine) : machine_json(f->driver->library);
    json_auto_t *none = json_array();
    struct digest digest = case_digest(shown);
    struct bug bug = { .id = f->number,
                       .driver = f->driver->name,
                       .phase = phase_named(json_get_text(evidence, "phase")),
                       .status = BUG_OPEN,
                       .title = r ? r->title : f->result->title,
                       .note = note,
                       .hits = 1,
                       .runs = (uint32_t)json_get_integer(evidence, "runs"),
                       .failures = (uint32_t)json_get_integer(evidence, "failures"),
                       .first_seen = time(NULL),
                       .last_seen = time(NULL),
                       .host_uid = digest.hex,
                       .keys = r ? r->keys : (struct keys){ 0 },
                       .possible_duplicates = none,
                       .original_name = f->original->name,
                       .original = text,
                       .reduced = r ? text : NULL,
                       .evidence = evidence,
                       .summary = r ? r->summary : NULL,
                       .culprit = r ? json_object_get(r->summary, "culprit") : NULL,
                       .versions = r ? json_object_get(r->summary, "versions") : NULL,
                       .build = build,
                       .machine = machine,
                       .events = none };
    outcome_parse(json_get_text(evidence, "outcome"), &bug.outcome);
    return report_files_write(folder, &bug, paths, error);
}
