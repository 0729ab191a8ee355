/* Signatures, tracker settings, and text that must stay text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "report/forge.h"
#include "report/layout.h"
#include "report/machine.h"
#include "report/page.h"
#include "report/section.h"
#include "report/webhook.h"

#define GAP "\xe2\x80\x8b"
#define AUTO_TRACKER AUTO(tracker_config_clear) struct tracker_config

/* The example that the libraries of Standard Webhooks are tested with. */
#define KEY "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
#define SIGNATURE "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="

static int sign_example(const char *secrets, char **ret)
{
    return webhook_sign(secrets, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330,
                        "{\"test\": 2432232314}", ret, NULL);
}

static void signatures_match_the_standard_webhooks_vector(void **state)
{
    (void)state;
    const char *const rows[][2] = {
        { "whsec_" KEY, SIGNATURE },
        { KEY, SIGNATURE },
        { "whsec_" KEY "\nwhsec_" KEY, SIGNATURE " " SIGNATURE },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_FREE char *signature = NULL;
        assert_int_equal(sign_example(rows[i][0], &signature), 0);
        assert_string_equal(signature, rows[i][1]);
    }
    char *none = NULL;
    assert_int_equal(sign_example("whsec_not*base64", &none), -EINVAL);
    assert_int_equal(sign_example("whsec_", &none), -EINVAL);
}

/* `settings` is KEY=VALUE pairs, separated by blanks. */
static int configure(struct tracker_config *t, const char *settings, struct error *error)
{
    t->name = xstrdup("team");
    AUTO_STRINGS pairs = { 0 };
    strings_split(&pairs, settings, " ");
    for (size_t i = 0; i < pairs.count; i++) {
        char *value = strchr(pairs.items[i], '=');
        *value++ = '\0';
        const int r = tracker_config_set(t, pairs.items[i], value, error);
        if (r < 0)
            return r;
    }
    return tracker_config_check(t, error);
}

static void a_project_is_found_however_it_is_named(void **state)
{
    (void)state;
    const char *const rows[][2] = {
        { "type=GitHub project=a/b approval=Off", "https://api.github.com/repos/a/b" },
        { "type=github project=a/b", "https://api.github.com/repos/a/b" },
        { "type=github url=https://github.com/a/b/issues", "https://api.github.com/repos/a/b" },
        { "type=github url=https://h.test/api/v3/ project=a/b", "https://h.test/api/v3/repos/a/b" },
        { "type=github url=https://h.test/api/v3/repos/a/b", "https://h.test/api/v3/repos/a/b" },
        { "type=gitlab project=a/b/c", "https://gitlab.com/api/v4/projects/a%2Fb%2Fc" },
        { "type=gitlab url=https://h.test/a/b/-/issues", "https://h.test/api/v4/projects/a%2Fb" },
        { "type=gitlab url=https://h.test/a/projects/b",
          "https://h.test/api/v4/projects/a%2Fprojects%2Fb" },
        { "type=gitlab url=https://h.test/api/v4 project=7", "https://h.test/api/v4/projects/7" },
        { "type=gitlab url=https://h.test/api/v4/projects/a%2Fb",
          "https://h.test/api/v4/projects/a%2Fb" },
        { "type=gitea url=http://h.test:3000/a/b.git", "http://h.test:3000/api/v1/repos/a/b" },
        { "type=forgejo url=https://h.test/git project=a/b",
          "https://h.test/git/api/v1/repos/a/b" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_TRACKER t = { .secret_file = xstrdup("/token") };
        assert_int_equal(configure(&t, rows[i][0], NULL), 0);
        AUTO_FREE char *url = forge_project_url(&t);
        assert_string_equal(url, rows[i][1]);
    }
}

static void bad_settings_say_what_is_wrong_and_repeat_no_secret(void **state)
{
    (void)state;
    const char *const rows[][2] = {
        { "url=https://h.test", "needs a type" },
        { "type=jira", "type must be" },
        { "type=webhook", "needs a url" },
        { "type=webhook url=ftp://h.test/hush", "https://" },
        { "type=webhook url=h.test/hush", "https://" },
        { "type=webhook url=https://h.test label=x", "no project or label" },
        { "type=slack", "secret_file" },
        { "type=github token=hush", "secret_file" },
        { "type=github project=a/b", "needs a token" },
        { "type=github project=a secret_file=/t", "OWNER/REPOSITORY" },
        { "type=gitea project=a/b secret_file=/t", "url of its server" },
        { "type=slack secret_file=/t credential=t", "both" },
        { "credential=../t", "LoadCredential" },
        { "daily_cap=0", "from 1 up" },
        { "timeout=1h", "1s to 10m" },
        { "approval=maybe", "yes or no" },
        { "lable=x", "did you mean 'label'" },
        { "project=", "needs a value" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_TRACKER t = { 0 };
        struct error error;
        assert_int_equal(configure(&t, rows[i][0], &error), -EINVAL);
        if (!strstr(error.message, rows[i][1]) || strstr(error.message, "hush"))
            fail_msg("%s: %s", rows[i][0], error.message);
    }
}

static void a_title_mentions_and_links_nothing(void **state)
{
    (void)state;
    const char *const rows[][2] = {
        { "crash in llvm::f (a & b) # 1", "crash in llvm::f (a & b) # 1" },
        { "@all a/b#12 !3 gh-4", "@" GAP "all a/b#" GAP "12 !" GAP "3 gh-" GAP "4" },
        { "https://h.test www.h.test", "https" GAP "://h.test www" GAP ".h.test" },
        { " `x`\n\033[2J\xff", "'x' \xef\xbf\xbd[2J\xef\xbf\xbd" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_FREE char *line = inert_line(rows[i][0], 255);
        assert_string_equal(line, rows[i][1]);
    }
    AUTO_FREE char *cut = inert_line("\xc3\xa9\xc3\xa9\xc3\xa9\xc3\xa9", 6);
    assert_string_equal(cut, "\xc3\xa9...");
}

static void nothing_gets_out_of_a_block_or_a_span(void **state)
{
    (void)state;
    AUTO_PAGE p = { .markdown = true, .block_limit = 100 };
    assert_string_equal(page_code(&p, "`a``\nb"), "`'a'' b`");
    page_block(&p, "c", "````\n\r/close\n");
    assert_string_equal(p.out.data, " `````c\n ````\n /close\n `````\n");
}

static void an_issue_fits_its_limit_and_keeps_its_gist(void **state)
{
    (void)state;
    AUTO_BUF flood = { 0 };
    for (int i = 0; i < 40000; i++)
        buf_adds(&flood, "\xc3\xa9\n");
    AUTO_FREE char *ticks = memset(xcalloc(100001, 1), '`', 100000);
    json_auto_t *report = json_pack("{si ss ss ss ss s{ss ss} s{ss ss}}", "id", 7, "outcome",
                                    "wrong", "log", flood.data, "build_log", ticks, "repro_c",
                                    flood.data, "case", "source", flood.data, "text", "short case",
                                    "mismatch", "kind", "value", "expected", "12345");
    AUTO_FREE char *text = layout_issue(report, 65000);
    assert_in_range(strlen(text), 20000, 65000);
    json_auto_t *valid_utf8 = json_string(text);
    assert_non_null(valid_utf8);
    assert_non_null(strstr(text, "`12345`"));
    assert_non_null(strstr(text, "short case"));
    assert_non_null(strstr(text, "repro.c is too long to show here; `bugctl export 7 DIR`"));
}

static void a_library_that_no_package_owns_has_none(void **state)
{
    (void)state;
    json_auto_t *machine = machine_json("/nowhere/libnone.so");
    assert_true(json_is_null(json_object_get(machine, "package")));
    assert_non_null(json_get_text(machine, "kernel"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signatures_match_the_standard_webhooks_vector),
        cmocka_unit_test(a_project_is_found_however_it_is_named),
        cmocka_unit_test(bad_settings_say_what_is_wrong_and_repeat_no_secret),
        cmocka_unit_test(a_title_mentions_and_links_nothing),
        cmocka_unit_test(nothing_gets_out_of_a_block_or_a_span),
        cmocka_unit_test(an_issue_fits_its_limit_and_keeps_its_gist),
        cmocka_unit_test(a_library_that_no_package_owns_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
