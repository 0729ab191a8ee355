/*
 * Opens, comments on, closes and reopens issues, each exactly once. No forge has an idempotency
 * key, so every issue and comment carries markers, and we read before we write. The markers are the
 * same on every machine, which also lets two machines share an issue. Searches lag, so lists are
 * read.
 */
#include <inttypes.h>

#include "base/log.h"
#include "report/forge.h"
#include "report/layout.h"
#include "report/page.h"

#define BUG_MARKER "<!-- clbugd bug "
#define SEEN_MARKER "<!-- clbugd seen "
#define CHANGE_MARKER "<!-- clbugd change "
#define REMARK_MARKER "<!-- clbugd remark "

enum { TITLE_LIMIT = 255, MAX_PAGES = 200 };

struct errand {
    struct client *client;
    const struct forge *forge;
    const struct notice *notice;
    char *project_url;
    struct strings bug_markers;
    char *event_marker;
};

struct issue {
    int64_t number; /* 0: none */
    char *url;
    bool told;      /* it has the event's marker */
    bool overtaken; /* and after that, the marker of a later fix or regression */
};

static void errand_clear(struct errand *e)
{
    free(e->project_url);
    strings_free(&e->bug_markers);
    free(e->event_marker);
}

static void issue_clear(struct issue *issue)
{
    free(issue->url);
    *issue = (struct issue){ 0 };
}

static void make_markers(struct errand *e)
{
    size_t i;
    const json_t *marker;
    json_array_foreach (json_object_get(e->notice->report, "markers"), i, marker)
        strings_take(&e->bug_markers, xasprintf(BUG_MARKER "%s -->", json_string_value(marker)));
    const struct message *m = e->notice->message;
    e->event_marker = m->kind == EVENT_OPENED
                          ? xasprintf(SEEN_MARKER "%s -->", m->build)
                          : xasprintf(CHANGE_MARKER "%s %s %u -->", event_kind_name(m->kind),
                                      m->build, m->repeats);
}

/* Only at the start of a line, where no kernel's text and no quoted reply can put one. */
static bool has_marker(const char *body, const char *marker)
{
    for (const char *at = body; at && (at = strstr(at, marker)); at++)
        if (at == body || at[-1] == '\n')
            return true;
    return false;
}

static bool is_the_bug(const struct errand *e, const json_t *entry)
{
    if (json_is_object(json_object_get(entry, "pull_request")))
        return false;
    for (size_t i = 0; i < e->bug_markers.count; i++)
        if (has_marker(json_get_text(entry, e->forge->body_key), e->bug_markers.items[i]))
            return true;
    return false;
}

static int64_t number_of(const struct errand *e, const json_t *entry)
{
    return json_get_integer(entry, e->forge->number_key);
}

static void read_issue(const struct errand *e, const json_t *entry, struct issue *issue)
{
    issue_clear(issue);
    issue->number = number_of(e, entry);
    issue->url = xstrdup(json_get_text(entry, e->forge->url_key));
    issue->told = has_marker(json_get_text(entry, e->forge->body_key), e->event_marker);
}

struct search {
    const struct errand *errand;
    struct issue *issue;
};

static bool take_issues(void *context, const json_t *page)
{
    const struct search *s = context;
    size_t i;
    const json_t *entry;
    json_array_foreach (page, i, entry)
        if (is_the_bug(s->errand, entry) &&
            (s->issue->number == 0 || number_of(s->errand, entry) < s->issue->number))
            read_issue(s->errand, entry, s->issue);
    return s->issue->number != 0;
}

static int find_issue(const struct errand *e, uint32_t max_pages, struct issue *issue,
                      struct error *error)
{
    AUTO_FREE char *url = xasprintf("%s%s", e->project_url, e->forge->list_issues);
    return forge_pages(e->client, url, max_pages, take_issues, &(struct search){ e, issue }, error);
}

static bool take_comments(void *context, const json_t *page)
{
    const struct search *s = context;
    size_t i;
    const json_t *entry;
    json_array_foreach (page, i, entry) {
        const char *body = json_get_text(entry, "body");
        if (has_marker(body, s->errand->event_marker))
            s->issue->told = true;
        else if (s->issue->told && has_marker(body, CHANGE_MARKER))
            s->issue->overtaken = true;
    }
    return false;
}

static char *issue_url(const struct errand *e, int64_t number, const char *below)
{
    return xasprintf("%s/issues/%" PRId64 "%s", e->project_url, number, below);
}

static int read_comments(const struct errand *e, struct issue *issue, struct error *error)
{
    AUTO_FREE char *comments = issue_url(e, issue->number, e->forge->comments);
    AUTO_FREE char *url = xasprintf("%s%s", comments, e->forge->list_comments);
    return forge_pages(e->client, url, MAX_PAGES, take_comments, &(struct search){ e, issue },
                       error);
}

static int comment(const struct errand *e, int64_t number, const char *text, struct error *error)
{
    AUTO_FREE char *url = issue_url(e, number, e->forge->comments);
    return client_send(e->client, "POST", url, json_pack("{ss}", "body", text), NULL, error);
}

static int set_state(const struct errand *e, int64_t number, const char *state, struct error *error)
{
    AUTO_FREE char *url = issue_url(e, number, "");
    return client_send(e->client, e->forge->change_method, url,
                       json_pack("{ss}", e->forge->change_key, state), NULL, error);
}

static char *event_comment(const struct errand *e)
{
    static const char *const openings[] = {
        [EVENT_OPENED] = "Also seen on",
        [EVENT_FIXED] = "Fixed: the case now passes, repeatedly, on",
        [EVENT_REGRESSED] = "Regressed: the case fails again on",
    };
    const struct message *m = e->notice->message;
    AUTO_PAGE p = { .markdown = true };
    page_paragraph(&p, "%s %s %s (driver build %s).", openings[m->kind],
                   page_code(&p, json_get_text(e->notice->report, "driver")),
                   page_code(&p, m->version), page_code(&p, m->build));
    page_paragraph(&p, "%s", e->event_marker);
    return buf_take(&p.out);
}

/* A closed issue stays closed when another machine, perhaps with an older driver, finds the bug. */
static int update_issue(const struct errand *e, struct issue *issue, struct error *error)
{
    const enum event_kind kind = e->notice->message->kind;
    int r = read_comments(e, issue, error);
    if (r >= 0 && !issue->told) {
        AUTO_FREE char *text = event_comment(e);
        r = comment(e, issue->number, text, error);
    }
    if (r < 0 || kind == EVENT_OPENED || issue->overtaken)
        return r;
    return set_state(e, issue->number, kind == EVENT_FIXED ? e->forge->close : e->forge->reopen,
                     error);
}

static int create_issue(const struct errand *e, struct issue *issue, struct error *error)
{
    json_t *labels = NULL;
    AUTO_STRINGS unknown = { 0 };
    int r = forge_labels(e->client, e->project_url, &labels, &unknown, error);
    if (r < 0)
        return r;
    for (size_t i = 0; i < unknown.count && !e->client->recorded; i++)
        log_warning("tracker %s has no label '%s'", e->client->config->name, unknown.items[i]);

    AUTO_FREE char *keys = strings_join(&e->bug_markers, "\n");
    AUTO_FREE char *markers = xasprintf("\n%s\n%s\n", keys, e->event_marker);
    AUTO_FREE char *text = layout_issue(e->notice->report, e->forge->body_limit - strlen(markers));
    AUTO_FREE char *title = inert_line(json_get_text(e->notice->report, "title"), TITLE_LIMIT);
    AUTO_FREE char *url = xasprintf("%s/issues", e->project_url);
    json_auto_t *created = NULL;
    r = client_send(e->client, "POST", url,
                    json_pack("{ss ss+ so*}", "title", title, e->forge->body_key, text, markers,
                              "labels", labels),
                    &created, error);
    if (r < 0)
        return r;
    read_issue(e, created, issue);
    if (issue->number <= 0 && !e->client->recorded)
        return FAIL(error, EPROTO, "the reply gives the issue no number: check url and type");
    return 0;
}

/* Another machine may have filed the bug between our reading and our writing. The older one stays.
 */
static int yield_to_older(const struct errand *e, struct issue *issue, struct error *error)
{
    const int64_t ours = issue->number;
    int r = find_issue(e, 1, issue, error);
    if (r < 0 || issue->number == ours)
        return r;
    r = set_state(e, ours, e->forge->close, error);
    if (r < 0)
        return r;
    AUTO_FREE char *text = xasprintf("Duplicate of #%" PRId64, issue->number);
    return comment(e, ours, text, error);
}

static int file_by_marker(const struct errand *e, struct receipt *receipt, struct error *error)
{
    AUTO(issue_clear) struct issue issue = { 0 };
    int r = find_issue(e, MAX_PAGES, &issue, error);
    if (r < 0)
        return r;
    if (issue.number != 0) {
        r = update_issue(e, &issue, error);
    } else if (e->notice->message->kind == EVENT_FIXED ||
               str_eq(json_get_text(e->notice->report, "status"), "fixed")) {
        receipt->state = MESSAGE_DROPPED;
        receipt->detail = xstrdup("the bug was fixed before it had an issue");
    } else {
        r = create_issue(e, &issue, error);
        if (r >= 0)
            r = yield_to_older(e, &issue, error);
    }
    receipt->issue = issue.number;
    receipt->url = MOVE(issue.url);
    return r;
}

/*
 * Bugs that were joined after both were filed have an issue each. A fix closes them all, so one
 * that refuses, as a deleted one does, must not keep the others open.
 */
static int update_known(const struct errand *e, struct receipt *receipt, struct error *error)
{
    const json_t *issues = e->notice->issues;
    const size_t count = e->notice->message->kind == EVENT_FIXED ? json_array_size(issues) : 1;
    receipt->issue = json_get_integer(json_array_get(issues, 0), "issue");
    receipt->url = xstrdup(json_get_text(json_array_get(issues, 0), "url"));
    bool refused = false;
    for (size_t i = 0; i < count; i++) {
        struct issue issue = { .number = json_get_integer(json_array_get(issues, i), "issue") };
        const int r = update_issue(e, &issue, error);
        if (r < 0 && r != -EPERM)
            return r;
        refused |= r < 0;
    }
    return refused ? -EPERM : 0;
}

/* Says it once, and changes nothing else. */
static int remark(struct errand *e, int64_t number, const char *text, struct error *error)
{
    free(e->event_marker);
    e->event_marker = xasprintf(REMARK_MARKER "%s -->", digest_of(text, strlen(text)).hex);
    struct issue issue = { .number = number };
    const int r = read_comments(e, &issue, error);
    AUTO_FREE char *body = xasprintf("%s\n\n%s\n", text, e->event_marker);
    return r < 0 || issue.told ? r : comment(e, number, body, error);
}

/* A join is told to the issues that are now duplicates, and a split to the bug's own. */
static int send_remark(struct errand *e, struct receipt *receipt, struct error *error)
{
    const json_t *issues = e->notice->issues;
    const bool joined = e->notice->message->kind == EVENT_JOINED;
    if (json_array_size(issues) <= joined) {
        receipt->state = MESSAGE_DROPPED;
        receipt->detail = xstrdup("there is no issue that it concerns");
        return 0;
    }
    receipt->issue = json_get_integer(json_array_get(issues, 0), "issue");
    receipt->url = xstrdup(json_get_text(json_array_get(issues, 0), "url"));
    AUTO_PAGE p = { .markdown = true };
    AUTO_FREE char *text = joined
                               ? xasprintf("This has the same cause as #%" PRId64
                                           ", where it is followed from now on.",
                                           receipt->issue)
                               : xasprintf("Split: %s.", page_text(&p, e->notice->message->detail));
    int r = joined ? 0 : remark(e, receipt->issue, text, error);
    for (size_t i = 1; joined && r >= 0 && i < json_array_size(issues); i++)
        r = remark(e, json_get_integer(json_array_get(issues, i), "issue"), text, error);
    return r;
}

int forge_send(struct client *c, const struct notice *notice, struct receipt *receipt,
               struct error *error)
{
    AUTO(errand_clear)
    struct errand e = {
        .client = c,
        .forge = c->config->type->forge,
        .notice = notice,
        .project_url = forge_project_url(c->config),
    };
    make_markers(&e);
    forge_authorize(c);
    const int located = forge_locate(c, &e.project_url, error);
    if (located < 0)
        return located;
    if (event_is_remark(notice->message->kind))
        return send_remark(&e, receipt, error);
    if (notice->message->kind != EVENT_OPENED && json_array_size(notice->issues) > 0) {
        const int r = update_known(&e, receipt, error);
        /* Someone may have deleted the issue. Any other refusal will come again. */
        if (r != -EPERM)
            return r;
        free(MOVE(receipt->url));
    }
    return file_by_marker(&e, receipt, error);
}
