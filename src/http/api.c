/*
 * Each request opens the database anew, as bugctl does. That costs a millisecond; in return the
 * server holds nothing while idle, and follows a database that appears or is replaced.
 */
#include "http/api.h"

#include "base/file.h"
#include "http/metrics.h"
#include "report/files.h"
#include "report/report.h"
#include "store/compare.h"
#include "store/culprits.h"
#include "store/grid.h"
#include "store/lists.h"
#include "store/overview.h"
#include "store/search.h"
#include "store/status.h"
#include "store/yields.h"

enum { PAGE_DEFAULT = 50, PAGE_MAX = 200 };

struct call {
    const struct request *request;
    const struct route *route;
    int64_t id; /* from the path */
    struct filter filter;
    struct store *store;
    struct reply *reply;
};

struct route {
    const char *pattern;
    /* Either gives a document, or fills in the reply and leaves *ret alone. */
    int (*get)(const struct call *call, json_t **ret, struct error *error);
    const char *parameters;
    const char *without_database; /* the answer then, as JSON; NULL: 404 */
};

static int get_health(const struct call *call, json_t **ret, struct error *error)
{
    const int r = overview_health(call->store, ret, error);
    if (r >= 0 && !str_eq(json_get_text(*ret, "status"), "ok"))
        call->reply->status = 503;
    return r;
}

static int get_metrics(const struct call *call, json_t **ret, struct error *error)
{
    (void)ret;
    call->reply->type = METRICS_TYPE;
    return metrics_write(call->store, &call->reply->body, error);
}

static int get_status(const struct call *call, json_t **ret, struct error *error)
{
    return status_load(call->store, ret, error);
}

static int get_drivers(const struct call *call, json_t **ret, struct error *error)
{
    return overview_drivers(call->store, ret, error);
}

static int get_fuzzing(const struct call *call, json_t **ret, struct error *error)
{
    return yields_load(call->store, ret, error);
}

static int get_changes(const struct call *call, json_t **ret, struct error *error)
{
    return overview_changes(call->store, call->filter.since, ret, error);
}

static int get_deliveries(const struct call *call, json_t **ret, struct error *error)
{
    return overview_deliveries(call->store, ret, error);
}

static int get_bugs(const struct call *call, json_t **ret, struct error *error)
{
    (void)ret;
    AUTO_BUF rows = { 0 };
    const int r = bugs_each(call->store, &call->filter, json_write_row, &rows, error);
    if (r >= 0)
        reply_text(call->reply, "application/json", json_list_text("bugs", &rows));
    return r;
}

static int get_bug(const struct call *call, json_t **ret, struct error *error)
{
    return report_load(call->store, call->id, ret, error);
}

static int get_context(const struct call *call, json_t **ret, struct error *error)
{
    return search_context(call->store, call->id, ret, error);
}

static int get_file(const struct call *call, json_t **ret, struct error *error)
{
    (void)ret;
    const struct report_file *file = report_file_named(path_base(call->route->pattern));
    AUTO_BUG *bug = NULL;
    char *text = NULL;
    int r = bug_load(call->store, call->id, &bug, error);
    if (r >= 0)
        r = file->write(bug, &text, error);
    if (r < 0)
        return r;
    reply_text(call->reply, file->media_type, text);
    call->reply->download = path_base(call->route->pattern);
    return 0;
}

/* For the answers that are always paged. */
static int read_page(const struct call *call, struct filter *ret, struct error *error)
{
    uint64_t limit = PAGE_DEFAULT;
    const int r = request_number(call->request, "limit", 1, PAGE_MAX, &limit, error);
    *ret = call->filter;
    ret->limit = (uint32_t)limit;
    return r;
}

static int get_search(const struct call *call, json_t **ret, struct error *error)
{
    struct search search = { .text = request_value(call->request, "q"),
                             .sort = request_value(call->request, "sort"),
                             .stage = request_value(call->request, "stage"),
                             .pass = request_value(call->request, "pass") };
    const int r = read_page(call, &search.filter, error);
    return r < 0 ? r : search_bugs(call->store, &search, ret, error);
}

static int get_culprits(const struct call *call, json_t **ret, struct error *error)
{
    struct filter page;
    const int r = read_page(call, &page, error);
    return r < 0 ? r : culprits_list(call->store, &page, ret, error);
}

static int get_grid(const struct call *call, json_t **ret, struct error *error)
{
    struct grid grid = { .set = request_value(call->request, "set"),
                         .text = request_value(call->request, "q") };
    const int r = read_page(call, &grid.filter, error);
    return r < 0 ? r : grid_load(call->store, &grid, ret, error);
}

static int get_case(const struct call *call, json_t **ret, struct error *error)
{
    return grid_case(call->store, call->id, ret, error);
}

static int get_builds(const struct call *call, json_t **ret, struct error *error)
{
    return compare_choices(call->store, ret, error);
}

static int get_comparison(const struct call *call, json_t **ret, struct error *error)
{
    uint64_t from = 0, to = 0;
    struct filter page;
    int r = request_number(call->request, "from", 1, INT64_MAX, &from, error);
    if (r >= 0)
        r = request_number(call->request, "to", 1, INT64_MAX, &to, error);
    if (r >= 0 && (!from || !to))
        r = FAIL(error, EINVAL, "give two builds, as from=1&to=2; /api/v1/builds lists them");
    if (r >= 0)
        r = read_page(call, &page, error);
    return r < 0 ? r : compare_builds(call->store, (int64_t)from, (int64_t)to, &page, ret, error);
}

#define PAGING "limit offset"
#define BUG_FILTERS "driver status outcome since until " PAGING

static const struct route routes[] = {
    { "/api/v1/bugs", get_bugs, BUG_FILTERS, "{\"bugs\":[]}\n" },
    { "/api/v1/bugs/#", get_bug, NULL, NULL },
    { "/api/v1/bugs/#/case.cl", get_file, NULL, NULL },
    { "/api/v1/bugs/#/case.spvasm", get_file, NULL, NULL },
    { "/api/v1/bugs/#/context", get_context, NULL, NULL },
    { "/api/v1/bugs/#/report.json", get_file, NULL, NULL },
    { "/api/v1/bugs/#/report.md", get_file, NULL, NULL },
    { "/api/v1/bugs/#/repro.c", get_file, NULL, NULL },
    { "/api/v1/builds", get_builds, NULL, NULL },
    { "/api/v1/cases/#", get_case, NULL, NULL },
    { "/api/v1/changes", get_changes, "since", NULL },
    { "/api/v1/compare", get_comparison, "from to " PAGING, NULL },
    { "/api/v1/culprits", get_culprits, BUG_FILTERS, NULL },
    { "/api/v1/deliveries", get_deliveries, NULL, NULL },
    { "/api/v1/drivers", get_drivers, NULL, NULL },
    { "/api/v1/fuzzing", get_fuzzing, NULL, NULL },
    { "/api/v1/grid", get_grid, "q set driver outcome verdict " PAGING, NULL },
    { "/api/v1/search", get_search, "q sort stage pass " BUG_FILTERS, NULL },
    { "/api/v1/status", get_status, NULL, NULL },
    { "/healthz", get_health, NULL, "{\"status\":\"ok\",\"running\":false,\"error\":null}\n" },
    { "/metrics", get_metrics, NULL, NULL },
};

static void answer_from_store(const struct call *call)
{
    struct error error = { "" };
    json_t *document = NULL;
    const int r = call->route->get(call, &document, &error);
    if (r < 0)
        reply_error(call->reply, r == -EINVAL ? 400 : r == -ENOENT ? 404 : 500, error.message);
    else if (document)
        reply_json(call->reply, document);
}

static void answer(const char *state_dir, struct call call)
{
    struct error error = { "" };
    AUTO_GIVEN_FILTER given = { 0 };
    if (request_check_names(call.request, call.route->parameters, &error) < 0 ||
        request_filter(call.request, &given, &error) < 0) {
        reply_error(call.reply, 400, error.message);
        return;
    }
    AUTO_STORE *store = NULL;
    const int r = store_open(state_dir, STORE_READ, &store, &error);
    call.store = store;
    call.filter = given.filter;
    if (r >= 0)
        answer_from_store(&call);
    else if (r == -ENOENT && call.route->without_database)
        reply_text(call.reply, "application/json", xstrdup(call.route->without_database));
    else
        reply_error(call.reply, r == -ENOENT ? 404 : 503, error.message);
}

bool api_answer(const char *state_dir, const struct request *request, struct reply *reply)
{
    for (const struct route *route = routes; route < routes + ARRAY_SIZE(routes); route++) {
        struct call call = { .request = request, .route = route, .reply = reply };
        if (request_path_matches(request->path, route->pattern, &call.id)) {
            answer(state_dir, call);
            return true;
        }
    }
    if (!str_starts(request->path, "/api/"))
        return false;
    reply_error(reply, 404, "the API has no such path; try /api/v1/bugs");
    return true;
}
