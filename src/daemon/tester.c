/*
 * All that is left to do can be read from the database, so any work may be cut short, by a request,
 * a driver update, an error or a kill, and the next round takes it up again.
 */
#include "daemon/tester.h"

#include <malloc.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "daemon/fuzz.h"
#include "daemon/retest.h"
#include "daemon/shrink.h"
#include "daemon/sweep.h"
#include "store/outcomes.h"
#include "store/pending.h"
#include "store/retests.h"

enum { IDLE_MS = 1000, RETRY_MS = 30000, MAX_DRIVER_CHANGES = 3 };
/* Long enough to be worth starting the workers for. */
enum { FUZZ_SPELL_MS = 30000 };

struct tester {
    struct service *service;
    struct rig *rig; /* NULL until the next round opens one */
    struct fuzzer *fuzzer;
    uint64_t fuzz_due_ms;
    bool once;
    bool serving_requests;
    bool retests_due, sweep_due;
    bool resting;
    int64_t mark;      /* a case with a later outcome has had its turn */
    uint64_t swept_ms; /* when the last full sweep ended; 0 while one is under way */
    size_t n_added;
};

void tester_free(struct tester *tester)
{
    if (!tester)
        return;
    fuzzer_free(tester->fuzzer);
    rig_free(tester->rig);
    free(tester);
}

static void on_activity(void *context, json_t *activity)
{
    const struct tester *tester = context;
    service_set_activity(tester->service, activity);
}

static bool interval_is_over(const struct tester *tester)
{
    const uint64_t interval_ms = (uint64_t)tester->service->config->daemon.interval_s * 1000;
    return !tester->once && !tester->sweep_due && clock_ms() - tester->swept_ms >= interval_ms;
}

/* If the database fails, the work in hand will meet that failure and report it. */
static bool wants_turn(void *context)
{
    const struct tester *tester = context;
    if (tester->once || tester->serving_requests)
        return false;
    AUTO_IDS asked = { 0 };
    AUTO_IDS added = { 0 };
    retests_asked(tester->service->store, &asked, NULL);
    cases_added(tester->service->store, &added, NULL);
    return asked.count || added.count > tester->n_added || interval_is_over(tester) ||
           tester->rig->config != tester->service->config;
}

static int refresh_rig(struct tester *tester, struct error *error)
{
    const struct config *config = tester->service->config;
    if (tester->rig && tester->rig->config == config && rig_check_fresh(tester->rig, NULL) >= 0)
        return 0;
    tester->retests_due = tester->sweep_due = true;
    tester->resting = false;

    rig_free(MOVE(tester->rig));
    const struct rig_owner owner = { tester, on_activity, wants_turn };
    const int r = rig_open(tester->service->store, config, owner, &tester->rig, error);
    if (r < 0)
        return r;
    AUTO_FREE char *names = strings_join(&tester->rig->under_test, ", ");
    if (*names)
        log_info("testing %s", names);
    else
        log_warning("there is no driver to test; `bugctl doctor` says what to install");
    return 0;
}

int tester_open(struct service *service, struct tester **ret, struct error *error)
{
    AUTO(tester_freep) struct tester *tester = xcalloc(1, sizeof *tester);
    tester->service = service;
    tester->fuzzer = fuzzer_new();
    /* A restart repeats nothing that ran within the interval. */
    int r = outcomes_mark(service->store, service->config->daemon.interval_s, &tester->mark, error);
    if (r >= 0)
        r = refresh_rig(tester, error);
    if (r >= 0)
        r = rig_check_names(tester->rig, error);
    if (r >= 0)
        r = rig_report_suspects(tester->rig, error);
    if (r < 0)
        return r;
    *ret = MOVE(tester);
    return 0;
}

static int serve_requests(struct tester *tester, struct error *error)
{
    AUTO_IDS asked = { 0 };
    int r = retests_asked(tester->service->store, &asked, error);
    if (r < 0 || !asked.count)
        return r;
    tester->resting = false;
    tester->serving_requests = true;
    r = retest_on_request(tester->rig, &asked, error);
    tester->serving_requests = false;
    return r;
}

static int notice_added_cases(struct tester *tester, struct error *error)
{
    AUTO_IDS added = { 0 };
    const int r = cases_added(tester->service->store, &added, error);
    if (r < 0)
        return r;
    tester->sweep_due |= added.count > tester->n_added;
    tester->n_added = added.count;
    return 0;
}

static int start_full_sweep(struct tester *tester, struct error *error)
{
    const int r = outcomes_mark(tester->service->store, 0, &tester->mark, error);
    if (r < 0)
        return r;
    tester->retests_due = tester->sweep_due = true;
    tester->swept_ms = 0;
    return 0;
}

static int sweep(struct tester *tester, struct error *error)
{
    const struct daemon_config *config = &tester->rig->config->daemon;
    tester->resting = false;
    int r = tester->retests_due ? retest_due(tester->rig, error) : 0;
    if (r < 0)
        return r;
    tester->retests_due = false;
    r = sweep_run(tester->rig, tester->mark, error);
    if (r < 0)
        return r;
    tester->sweep_due = false;
    if (!tester->swept_ms)
        tester->swept_ms = clock_ms();
    return outcomes_roll_up(tester->service->store, config->keep_passes_s, error);
}

/* All but the reductions. */
static int test_round(struct tester *tester, struct error *error)
{
    int r = 0;
    if (interval_is_over(tester)) {
        /* Discovering afresh gives a driver that was suspended, or failed to load, another chance.
         */
        rig_free(MOVE(tester->rig));
        r = start_full_sweep(tester, error);
    }
    if (r >= 0)
        r = refresh_rig(tester, error);
    if (r >= 0)
        r = serve_requests(tester, error);
    if (r >= 0)
        r = notice_added_cases(tester, error);
    return r >= 0 && tester->sweep_due ? sweep(tester, error) : r;
}

static void rest(struct tester *tester, const char *state, const char *line)
{
    if (tester->rig)
        helpers_rest(tester->rig->helpers);
    store_rest(tester->service->store);
    malloc_trim(0);
    log_progress_end();
    json_auto_t *activity = json_pack("{s:s, s:o}", "state", state, "line", json_text(line));
    service_set_activity(tester->service, activity);
}

/* Fuzzes for a spell, if one is due, and earns the rest after it. Returns 1 if it did. */
static int fuzz(struct tester *tester, struct error *error)
{
    const uint32_t percent = tester->rig->config->daemon.fuzz_cpu;
    const uint64_t start = clock_ms();
    if (percent == 0 || start < tester->fuzz_due_ms)
        return 0;
    const struct fuzz_plan plan = { .last_draw_ms = start + FUZZ_SPELL_MS };
    int r = fuzzer_run(tester->fuzzer, tester->rig, &plan, error);
    if (r == -ENOPKG) {
        log_warning("%s", error->message);
        tester->fuzz_due_ms = start + (uint64_t)tester->rig->config->daemon.interval_s * 1000;
        return 0;
    }
    /* The hangs that it left count against its budget too. */
    if (r >= 0)
        r = shrink_pending(tester->rig, 0, error);
    tester->fuzz_due_ms = start + (clock_ms() - start) * 100 / percent;
    return r < 0 ? r : 1;
}

/* Returns how long to wait before the next round. */
static uint32_t run_round(struct tester *tester)
{
    struct error error;
    int r = test_round(tester, &error);
    if (r >= 0)
        r = shrink_pending(tester->rig, 0, &error);
    if (r == 0)
        r = fuzz(tester, &error);
    service_set_activity(tester->service, NULL);
    if (r == 0) {
        if (!tester->resting)
            rest(tester, "idle",
                 tester->rig->config->daemon.fuzz_cpu
                     ? "idle until the next sweep or spell of fuzzing"
                     : "idle until the next sweep");
        tester->resting = true;
        return IDLE_MS;
    }
    tester->resting = false;
    if (r > 0 || r == -EAGAIN || r == -ESTALE || stop_requested())
        return r == -ESTALE ? IDLE_MS : 0;
    log_error("%s; trying again in %d s", error.message, RETRY_MS / 1000);
    rest(tester, "failing", error.message);
    return RETRY_MS;
}

void tester_run(struct tester *tester)
{
    while (service_sleep(run_round(tester)))
        continue;
}

static int report_pending(const struct rig *rig, struct error *error)
{
    AUTO_IDS bugs = { 0 };
    const int r = pending_bugs(rig->store, &rig->under_test, &bugs, error);
    if (bugs.count)
        log_info("the time for reducing is up, with %zu pending; the next run goes on", bugs.count);
    return r;
}

int tester_run_once(struct tester *tester, uint64_t reduce_ms, struct error *error)
{
    tester->once = true;
    uint64_t deadline_ms = 0;
    int r = start_full_sweep(tester, error);
    if (r < 0)
        return r;
    int driver_changes = 0;
    do {
        r = test_round(tester, error);
        if (r >= 0 && !deadline_ms && reduce_ms != UINT64_MAX)
            deadline_ms = clock_ms() + reduce_ms;
        if (r >= 0)
            r = shrink_pending(tester->rig, deadline_ms, error);
    } while (r > 0 || (r == -ESTALE && ++driver_changes < MAX_DRIVER_CHANGES));
    if (r < 0)
        return r;
    rest(tester, "delivering", "delivering");
    return report_pending(tester->rig, error);
}
