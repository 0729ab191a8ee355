/*
 * Posts a short note to an incoming webhook of Slack or Mattermost. They differ in markup, but both
 * leave alone what stands between backticks. Neither can be asked what it has already received.
 */
#include <inttypes.h>

#include "report/page.h"
#include "report/service.h"

/* Three of these, all escaped, stay below the 4,000 characters where Slack splits a message. */
enum { QUOTE_LIMIT = 240 };

static void add_quoted(struct buf *out, const char *text)
{
    AUTO_FREE char *line = inert_line(text, QUOTE_LIMIT);
    buf_addc(out, '`');
    for (const char *c = line; *c; c++) {
        if (strchr("&<>", *c))
            buf_adds(out, *c == '&' ? "&amp;" : *c == '<' ? "&lt;" : "&gt;");
        else
            buf_addc(out, *c);
    }
    buf_addc(out, '`');
}

static int post(struct client *c, const char *text, struct error *error)
{
    return client_send(c, "POST", c->config->url ? c->config->url : c->secret,
                       json_pack("{ss sb}", "text", text, "unfurl_links", false), NULL, error);
}

static void add_finding(struct buf *text, const struct notice *notice)
{
    const bool fixed = notice->message->kind == EVENT_FIXED;
    buf_adds(text, fixed ? "\nPasses on version " : "\nFails on version ");
    add_quoted(text, notice->message->version);
    if (!fixed) {
        buf_adds(text, ": ");
        add_quoted(text, json_get_text(notice->report, "detail"));
    }
}

static int send_slack(struct client *c, const struct notice *notice, struct receipt *receipt,
                      struct error *error)
{
    (void)receipt;
    const struct message *m = notice->message;
    AUTO_BUF text = { 0 };
    buf_addf(&text, "Bug %" PRId64 " %s: ", m->bug_id, event_kind_name(m->kind));
    add_quoted(&text, json_get_text(notice->report, "title"));
    if (event_is_remark(m->kind)) {
        buf_addc(&text, '\n');
        add_quoted(&text, m->detail);
    } else {
        add_finding(&text, notice);
    }
    buf_addf(&text, "\nFor the report, run `bugctl show %" PRId64 "`.", m->bug_id);
    return post(c, buf_text(&text), error);
}

static int test_slack(struct client *c, struct buf *done, struct error *error)
{
    buf_adds(done, "it accepted a test message");
    return post(c, "This is a test: clbugd can post to this channel.", error);
}

const struct tracker_type tracker_slack = {
    .name = "slack",
    .url_is_secret = true,
    .daily_cap = 50,
    .write_gap_ms = 1000,
    .send = send_slack,
    .test = test_slack,
};
