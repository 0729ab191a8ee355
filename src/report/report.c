/*
 * Copies each field by name, so that nothing reaches a tracker just because it was stored. Host
 * names, paths of cases and the other cases that hit the bug stay behind.
 */
#include "report/report.h"

#include <inttypes.h>

#include "config.h"
#include "report/arguments.h"
#include "report/repro/code.h"
#include "report/repro/repro.h"

enum {
    SCHEMA_VERSION = 1,
    MAX_MARKERS = 40,
    /* For each of the case's texts. With these two limits, a webhook's body stays near 1 MB. */
    TEXT_LIMIT = 256 << 10,
    LOG_LIMIT = 32 << 10,
};

static bool is_reduced(const struct bug *bug)
{
    /* Until a reduction has ended, the evidence is still that of the original. */
    return bug->reduced && bug->summary;
}

static const char *case_text(const struct bug *bug)
{
    return is_reduced(bug) ? bug->reduced : bug->original;
}

/* Whatever is wrong with a stored case is the database's fault, and not the caller's. */
static int parse_case(const struct bug *bug, struct kernel_case **ret, struct error *error)
{
    AUTO_FREE char *name = xasprintf("the case of bug %" PRId64, bug->id);
    if (!case_text(bug))
        return FAIL(error, EBADMSG, "%s has no text", name);
    if (case_parse(case_text(bug), name, ret, error) < 0)
        return -EBADMSG;
    case_clean_names(*ret);
    if (bug->equivalence && is_reduced(bug))
        strings_take(&(*ret)->notes, xasprintf("Before its reduction: %s", bug->equivalence));
    return 0;
}

int report_language(const struct bug *bug, const struct language **ret, struct error *error)
{
    AUTO_CASE *c = NULL;
    const int r = parse_case(bug, &c, error);
    if (r == 0)
        *ret = c->language;
    return r;
}

/* The stored text is not for piglit's runner. */
int report_case(const struct bug *bug, char **ret, struct error *error)
{
    AUTO_CASE *c = NULL;
    const int r = parse_case(bug, &c, error);
    if (r == 0)
        *ret = case_write(c);
    return r;
}

/* repro.c spells every byte of `random` contents, so with more than this it cannot fit. */
static bool has_large_random(const struct kernel_case *c)
{
    for (size_t i = 0; i < c->n_launches; i++)
        for (size_t k = 0; k < c->launches[i].n_args; k++)
            if (c->launches[i].args[k].random && c->launches[i].args[k].size > 8 * TEXT_LIMIT)
                return true;
    return false;
}

/* `keys` is separated by blanks. One that `from` lacks gets a copy of `absent`, which it takes. */
static void copy_fields(json_t *to, const json_t *from, const char *keys, json_t *absent)
{
    AUTO_STRINGS names = { 0 };
    strings_split(&names, keys, " ");
    for (size_t i = 0; i < names.count; i++) {
        const json_t *value = json_object_get(from, names.items[i]);
        json_object_set_new(to, names.items[i],
                            json_deep_copy(value && !json_is_null(value) ? value : absent));
    }
    json_decref(absent);
}

static json_t *pick(const json_t *from, const char *keys)
{
    if (!json_is_object(from))
        return json_null();
    json_t *to = json_object();
    copy_fields(to, from, keys, json_null());
    return to;
}

static json_t *text_within_limit(const char *text)
{
    return json_text(text && strlen(text) <= TEXT_LIMIT ? text : NULL);
}

/* A log's cause may be at either end. */
static json_t *log_json(const char *log)
{
    const size_t length = log ? strlen(log) : 0;
    if (length <= LOG_LIMIT)
        return json_text(log ? log : "");
    AUTO_FREE char *ends = xasprintf("%.*s\n[%zu bytes left out]\n%s", LOG_LIMIT / 2, log,
                                     length - LOG_LIMIT, log + length - LOG_LIMIT / 2);
    return json_text(ends);
}

/* The issue that it was split from may carry its other keys. */
static bool was_split_off(const struct bug *bug)
{
    for (size_t i = 0; i < json_array_size(bug->events); i++)
        if (str_eq(json_get_text(json_array_get(bug->events, i), "kind"), "parted"))
            return true;
    return false;
}

/* Hashes, because a key may quote a private case. Signatures come first: they are shared most. */
static json_t *markers_json(const struct bug *bug)
{
    json_t *markers = json_array();
    AUTO_STRINGS taken = { 0 };
    const bool by_fix_alone = was_split_off(bug);
    for (int of_case = 0; of_case <= 1; of_case++) {
        for (size_t i = 0; i < bug->keys.count && json_array_size(markers) < MAX_MARKERS; i++) {
            const struct key *k = &bug->keys.items[i];
            if (!key_joins(k) || (k->kind == KEY_CASE) != of_case ||
                (by_fix_alone && k->kind != KEY_FIX) || strings_has(&taken, k->text))
                continue;
            strings_add(&taken, k->text);
            AUTO_FREE char *key =
                xasprintf("%s\n%s", k->kind == KEY_SHARED ? "" : bug->driver, k->text);
            const struct digest marker = digest_of(key, strlen(key));
            json_array_append_new(markers, json_string(marker.hex));
        }
    }
    /* A bug whose keys are all another's, after a join is undone, must still find its issue. */
    if (json_array_size(markers) == 0) {
        AUTO_FREE char *key = xasprintf("%s\n%" PRId64, bug->host_uid, bug->id);
        const struct digest marker = digest_of(key, strlen(key));
        json_array_append_new(markers, json_string(marker.hex));
    }
    return markers;
}

static json_t *sizes_json(const uint64_t *sizes, uint32_t dimensions)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < dimensions; i++)
        json_array_append_new(list, json_integer((json_int_t)sizes[i]));
    return list;
}

static json_t *case_json(const struct bug *bug, const struct kernel_case *c)
{
    json_t *launches = json_array();
    for (size_t i = 0; i < c->n_launches; i++) {
        const struct launch *l = &c->launches[i];
        json_array_append_new(
            launches,
            json_pack("{so so so so? so?}", "kernel", json_text(l->kernel), "arguments",
                      arguments_json(l), "global", sizes_json(l->global, l->dimensions), "local",
                      l->has_local ? sizes_json(l->local, l->dimensions) : NULL, "offset",
                      l->has_offset ? sizes_json(l->offset, l->dimensions) : NULL));
    }
    const char *options = json_get_text(bug->evidence, "options");
    AUTO_FREE char *text = case_write(c);
    json_t *json = json_pack("{so ss so sb so so so so}", "name", json_text(bug->original_name),
                             "language", c->language->name, "file",
                             json_sprintf(REPORT_CASE_STEM "%s", c->language->suffix), "reduced",
                             is_reduced(bug), "source", text_within_limit(repro_source(c)),
                             "options", json_text(options ? options : c->options), "launches",
                             launches, "text", text_within_limit(text));
    copy_fields(json, bug->evidence, "settings", json_array());
    json_object_set_new(json, "found_by", json_text(bug->source));
    json_object_set_new(json, "equivalence", json_text(bug->equivalence));
    return json;
}

static json_t *build_json(const json_t *build)
{
    json_t *to =
        pick(build, "platform device version platform_version device_version llvm library build");
    if (json_is_object(to))
        copy_fields(to, build, "env", json_array());
    return to;
}

static json_t *history_json(const json_t *events)
{
    json_t *history = json_array();
    size_t i;
    const json_t *event;
    json_array_foreach (events, i, event)
        json_array_append_new(history, pick(event, "kind at version"));
    return history;
}

static void add_identity(json_t *report, const struct bug *bug)
{
    json_object_update_new(report, json_pack("{si ss sI so ss ss so sI}", "schema_version",
                                             SCHEMA_VERSION, "generator", PACKAGE_STRING, "id",
                                             (json_int_t)bug->id, "driver", json_text(bug->driver),
                                             "outcome", outcome_name(bug->outcome), "status",
                                             bug_status_name(bug->status), "title",
                                             json_text(bug->title), "hits", (json_int_t)bug->hits));
    json_object_update_new(
        report,
        json_pack("{ss? so? sb so so so so}", "phase", phase_name(bug->phase), "duplicate_of",
                  bug->duplicate_of ? json_integer(bug->duplicate_of) : NULL, "needs_approval",
                  bug->needs_approval, "note", json_text(bug->note), "first_seen",
                  json_time(bug->first_seen), "last_seen", json_time(bug->last_seen), "markers",
                  markers_json(bug)));
    json_object_set(report, "possible_duplicates", bug->possible_duplicates);
}

static void add_evidence(json_t *report, const struct bug *bug)
{
    copy_fields(report, bug->evidence, "detail", json_string(""));
    json_t *mismatch =
        pick(json_object_get(bug->evidence, "mismatch"),
             "launch kind argument type element differing total determined expected range actual "
             "window");
    json_object_set_new(report, "mismatch", mismatch);
    json_object_set_new(
        report, "reproduction",
        json_pack("{sI sI}", "runs", (json_int_t)bug->runs, "failures", (json_int_t)bug->failures));
    copy_fields(report, bug->evidence, "signal api_call", json_null());
    copy_fields(report, bug->evidence, "backtrace others votes checks", json_array());
    json_object_set_new(report, "build_log", log_json(json_get_text(bug->evidence, "build_log")));
    json_object_set_new(report, "log", log_json(json_get_text(bug->evidence, "log")));
}

static void add_reduction(json_t *report, const json_t *summary)
{
    json_t *reduction = pick(summary, "tokens_before tokens queries builds seconds complete");
    if (json_is_object(reduction))
        copy_fields(reduction, summary, "references constructs notes curve", json_array());
    json_object_set_new(report, "reduction", reduction);
    copy_fields(report, summary, "hidden_by not_hidden_by", json_array());
    json_object_set_new(report, "twin",
                        pick(json_object_get(summary, "twin"), "edit workaround diff source"));
}

static void add_blame(json_t *report, const struct bug *bug)
{
    json_t *culprit = json_object(), *versions = json_object();
    copy_fields(culprit, bug->culprit, "stage pass evidence avoided_by ir_diff instruction_set",
                json_null());
    copy_fields(culprit, bug->culprit, "exposes", json_false());
    copy_fields(culprit, bug->culprit, "dumps fails_on passes_on shared_with", json_array());
    copy_fields(versions, bug->versions, "first_bad last_good last_bad first_fixed", json_null());
    copy_fields(versions, bug->versions, "releases", json_array());
    json_object_set_new(report, "culprit", culprit);
    json_object_set_new(report, "versions", versions);
}

static int write_reproducer(const struct bug *bug, const struct kernel_case *c, char **ret,
                            struct error *error)
{
    const char *options = json_get_text(bug->evidence, "options");
    return repro_write(
        &(const struct repro){
            .c = c,
            .title = bug->title,
            .options = options ? options : c->options,
            .outcome = bug->outcome,
            .runs = bug->runs,
            .failures = bug->failures,
            .build = bug->build,
            .evidence = bug->evidence,
        },
        ret, error);
}

int report_make(const struct bug *bug, json_t **ret, struct error *error)
{
    AUTO_CASE *c = NULL;
    AUTO_FREE char *program = NULL;
    int r = parse_case(bug, &c, error);
    if (r == 0 && !has_large_random(c))
        r = write_reproducer(bug, c, &program, error);
    if (r < 0)
        return r;
    json_t *report = json_object();
    add_identity(report, bug);
    json_object_set_new(report, "case", case_json(bug, c));
    add_evidence(report, bug);
    add_reduction(report, bug->summary);
    add_blame(report, bug);
    json_object_set_new(report, "builds",
                        json_pack("{so so so so}", "tested", build_json(bug->build), "last_good",
                                  build_json(bug->last_good), "first_bad",
                                  build_json(bug->first_bad), "fixed_in",
                                  build_json(bug->fixed_in)));
    json_object_set_new(report, "machine",
                        pick(bug->machine, "os kernel architecture cpu cores pci package"));
    json_object_set_new(report, "history", history_json(bug->events));
    json_object_set_new(report, "repro_c", text_within_limit(program));
    *ret = report;
    return 0;
}

int report_load(struct store *store, int64_t id, json_t **ret, struct error *error)
{
    AUTO_BUG *bug = NULL;
    const int r = bug_load(store, id, &bug, error);
    return r < 0 ? r : report_make(bug, ret, error);
}

int report_reproducer(const struct bug *bug, char **ret, struct error *error)
{
    AUTO_CASE *c = NULL;
    const int r = parse_case(bug, &c, error);
    return r < 0 ? r : write_reproducer(bug, c, ret, error);
}
