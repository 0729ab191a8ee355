/*
 * Puts a bug into $STATE_DIRECTORY as the daemon would, with no driver, and prints its id. Tests of
 * reports need texts and histories that no real driver gives on demand.
 *
 *     stage-bug CASE JSON
 *
 * The JSON may have "driver", "version", "platform", "library", "title", "signature", "outcome",
 * "runs", "failures", "added", "evidence" and "summary". With "fixes": ID, it fixes that bug
 * instead; and with "blames": ID, it gives that one a "culprit" and "versions".
 */
#include <inttypes.h>
#include <stdio.h>

#include "report/machine.h"
#include "store/blames.h"
#include "store/builds.h"
#include "store/cases.h"
#include "store/outcomes.h"
#include "store/pending.h"
#include "store/retests.h"

static json_t *given;
static struct error error;

static void check(int r)
{
    if (r < 0) {
        fprintf(stderr, "stage-bug: %s\n", error.message);
        exit(2);
    }
}

static char *text(const char *key, const char *otherwise)
{
    return (char *)(json_get_text(given, key) ? json_get_text(given, key) : otherwise);
}

static uint32_t number(const char *key, uint32_t otherwise)
{
    const json_t *value = json_object_get(given, key);
    return value ? (uint32_t)json_integer_value(value) : otherwise;
}

static int64_t open_bug(struct store *store, const struct driver *d, int64_t build,
                        struct kernel_case *c)
{
    struct case_record record;
    check(cases_put(store, c, json_object_get(given, "added") ? ORIGIN_ADDED : ORIGIN_GIVEN, 0,
                    &record, &error));
    struct result result = {
        .driver = d,
        .phase = c->n_launches > 0 ? PHASE_RUN : PHASE_BUILD,
        .verdict = VERDICT_DRIVER_BUG,
        .detail = "",
        .runs = number("runs", 2),
        .failures = number("failures", 2),
        .title = text("title", "demo: wrong result"),
        .failure.signature = text("signature", NULL),
        .evidence = json_object_get(given, "evidence"),
    };
    check(outcome_parse(text("outcome", "wrong"), &result.outcome));
    result.failure.outcome = result.outcome;
    result.failure.phase = result.phase;
    struct filing filing;
    check(outcomes_record(store, &(struct observation){ c, record.id, build, &result, 0 }, &filing,
                          &error));

    AUTO_PENDING *pending = NULL;
    check(pending_load(store, filing.bug, &pending, &error));
    json_auto_t *nothing = json_object();
    const struct reduction reduction = {
        .reduced = c,
        .complete = true,
        .title = result.title,
        .evidence = result.evidence,
        .summary = json_object_get(given, "summary") ? json_object_get(given, "summary") : nothing,
    };
    if (pending)
        check(pending_finish(store, pending, build, &reduction, &filing.bug, &error));
    return filing.bug;
}

static int64_t blame_bug(struct store *store, int64_t bug)
{
    AUTO_SUSPECT s = { 0 };
    const struct blame blame = { .culprit = json_object_get(given, "culprit"),
                                 .versions = json_object_get(given, "versions") };
    check(blames_load(store, bug, &s, &error));
    check(blames_save(store, &s, &blame, &error));
    return bug;
}

int main(int argc, char **argv)
{
    given = argc == 3 ? json_loads(argv[2], 0, NULL) : NULL;
    if (!given || !getenv("STATE_DIRECTORY"))
        check(FAIL(&error, EINVAL, "usage: STATE_DIRECTORY=DIR stage-bug CASE JSON"));
    AUTO_STORE *store = NULL;
    AUTO_CASE *c = NULL;
    check(store_open(getenv("STATE_DIRECTORY"), STORE_CREATE, &store, &error));
    check(case_load(argv[1], &c, &error));

    struct driver d = {
        .name = text("driver", "demo"),
        .platform = text("platform", "Demo"),
        .device = "Demo device",
        .version = text("version", "1.0"),
        .platform_version = "OpenCL 1.2",
        .device_version = "OpenCL 1.2",
        .stack = "demo",
        .library = text("library", "libdemo.so"),
    };
    d.build = digest_of(d.version, strlen(d.version));
    struct build_record build;
    check(build_register(store, &d, &build, &error));
    json_auto_t *machine = machine_json(NULL);
    check(build_set_machine(store, build.id, machine, &error));

    int64_t bug = number("fixes", 0);
    if (bug)
        check(retests_finish(store, bug, build.id, RETEST_PASSES, NULL, &error));
    else if (number("blames", 0))
        bug = blame_bug(store, number("blames", 0));
    else
        bug = open_bug(store, &d, build.id, c);
    printf("%" PRId64 "\n", bug);
    json_decref(given);
    return 0;
}
