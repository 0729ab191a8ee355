/* Posts the report as JSON, with the event added. A receiver tells a retry by its webhook-id. */
#include "report/webhook.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <time.h>
#include <unistd.h>

#include "report/service.h"

#define SECRET_PREFIX "whsec_"

static bool decode_base64(const char *text, struct buf *out)
{
    AUTO_BUF padded = { 0 };
    buf_adds(&padded, text);
    while (padded.length % 4 != 0)
        buf_addc(&padded, '=');
    AUTO_FREE uint8_t *bytes = xcalloc(padded.length + 1, 1);
    if (EVP_DecodeBlock(bytes, (const uint8_t *)buf_text(&padded), (int)padded.length) <= 0)
        return false;
    buf_add(out, bytes, strcspn(text, "=") * 3 / 4);
    return out->length > 0;
}

static int sign_with(const char *secret, const char *content, struct buf *out, struct error *error)
{
    const bool prefixed = str_starts(secret, SECRET_PREFIX);
    AUTO_BUF key = { 0 };
    if (!decode_base64(secret + (prefixed ? strlen(SECRET_PREFIX) : 0), &key)) {
        if (prefixed)
            return FAIL(error, EINVAL, "the secret is not base64 after " SECRET_PREFIX);
        buf_adds(&key, secret);
    }
    uint8_t mac[SHA256_DIGEST_LENGTH], text[2 * sizeof mac];
    const bool done = HMAC(EVP_sha256(), key.data, (int)key.length, (const uint8_t *)content,
                           strlen(content), mac, NULL);
    OPENSSL_cleanse(key.data, key.length);
    if (!done)
        return FAIL(error, EIO, "libcrypto cannot compute HMAC-SHA256");
    EVP_EncodeBlock(text, mac, sizeof mac);
    buf_join(out, " ", "v1,");
    buf_adds(out, (const char *)text);
    return 0;
}

int webhook_sign(const char *secrets, const char *id, int64_t timestamp, const char *body,
                 char **ret, struct error *error)
{
    AUTO_FREE char *content = xasprintf("%s.%" PRId64 ".%s", id, timestamp, body);
    AUTO_STRINGS each = { 0 };
    strings_split(&each, secrets, " \t\r\n");
    AUTO_BUF signatures = { 0 };
    for (size_t i = 0; i < each.count; i++) {
        const int r = sign_with(each.items[i], content, &signatures, error);
        if (r < 0)
            return r;
    }
    *ret = buf_take(&signatures);
    return 0;
}

static int post(struct client *c, const char *uid, const json_t *payload, struct error *error)
{
    AUTO_FREE char *body = json_dumps(payload, JSON_COMPACT);
    if (!body)
        return FAIL(error, EINVAL, "cannot write the report as JSON");
    AUTO_FREE char *id = xasprintf("msg_%s", uid);
    const int64_t now = time(NULL);
    strings_take(&c->headers, xasprintf("webhook-id: %s", id));
    strings_take(&c->headers, xasprintf("webhook-timestamp: %" PRId64, now));
    if (c->secret) {
        AUTO_FREE char *signature = NULL;
        const int r = c->recorded ? 0 : webhook_sign(c->secret, id, now, body, &signature, error);
        if (r < 0)
            return r;
        strings_take(&c->headers,
                     xasprintf("webhook-signature: %s", signature ? signature : "[signature]"));
    }
    return client_request(c, "POST", c->config->url, body, NULL, error);
}

static int send_webhook(struct client *c, const struct notice *notice, struct receipt *receipt,
                        struct error *error)
{
    (void)receipt;
    const struct message *m = notice->message;
    const char *event = event_kind_name(m->kind);
    json_auto_t *payload = json_pack("{ss ss+ ss so}", "event", event, "type", "bug.", event,
                                     "timestamp", m->time, "event_version", json_text(m->version));
    if (event_is_remark(m->kind))
        json_object_set_new(payload, "event_detail", json_text(m->detail));
    json_object_update_new(payload, json_deep_copy(notice->report));
    return post(c, m->uid, payload, error);
}

static int test_webhook(struct client *c, struct buf *done, struct error *error)
{
    AUTO_FREE char *uid = xasprintf("test_%08x%08x", (unsigned)time(NULL), (unsigned)getpid());
    json_auto_t *payload = json_pack("{ss ss}", "event", "test", "type", "test");
    buf_addf(done, "it accepted %s test event", c->secret ? "a signed" : "an unsigned");
    return post(c, uid, payload, error);
}

const struct tracker_type tracker_webhook = {
    .name = "webhook",
    /* As Standard Webhooks asks: a 404 may last only as long as a deployment. */
    .retries_refusals = true,
    .daily_cap = 500,
    .send = send_webhook,
    .test = test_webhook,
};
