#include "daemon/supervisor.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "daemon/courier.h"
#include "daemon/notify.h"
#include "daemon/options.h"
#include "daemon/tester.h"
#include "http/server.h"
#include "store/status.h"

enum { TICK_MS = 100, PUBLISH_EVERY_MS = 500, STOP_GRACE_MS = 4000, STOP_POLL_US = 10000 };
/* Far longer than one case can take, with every deadline and retry on every driver. */
enum { TESTER_STUCK_MS = 60 * 60 * 1000 };

struct supervisor {
    const struct flags *flags;
    bool once;
    uint64_t reduce_ms;
    struct notifier notifier;
    struct service service;
    struct config **configs; /* every one that was ever in force */
    size_t n_configs;
    struct tester *tester;
    struct courier *courier;
    struct server *server;

    pthread_t threads[2];
    size_t n_threads;
    atomic_uint running; /* threads */
    int result;          /* of --once */
    struct error error;
    uint64_t published_ms, pinged_ms;
};

static atomic_bool reload_requested;

static void on_signal(int number)
{
    if (number == SIGHUP)
        atomic_store(&reload_requested, true);
}

/* SIGPIPE gets a handler that does nothing, since ignoring it would be passed on to workers. */
static void catch_signals(bool once)
{
    const struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
    sigaction(SIGPIPE, &action, NULL);
    if (!once)
        sigaction(SIGHUP, &action, NULL);
    stop_on_signals();
}

static void supervisor_clear(struct supervisor *s)
{
    server_free(s->server);
    tester_free(s->tester);
    courier_free(s->courier);
    store_free(s->service.store);
    json_decref(s->service.activity);
    for (size_t i = 0; i < s->n_configs; i++)
        config_free(s->configs[i]);
    free(s->configs);
    notifier_clear(&s->notifier);
}

static int load_config(struct supervisor *s, struct error *error)
{
    struct config *config = NULL;
    const int r = options_load_config(s->flags, &config, error);
    if (r < 0)
        return r;
    *PUSH(s->configs, s->n_configs) = config;
    s->service.config = config;
    return 0;
}

static void reload(struct supervisor *s)
{
    notify(&s->notifier, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, (clock_ms() + 1) * 1000);
    struct error error;
    if (load_config(s, &error) < 0)
        log_error("%s; keeping the old configuration", error.message);
    else if (server_configure(s->server, &s->service.config->http, &error) < 0)
        log_error("%s; reloaded all but [http]", error.message);
    else
        log_info("reloaded the configuration");
    notify(&s->notifier, "READY=1");
}

static void publish_activity(struct supervisor *s)
{
    json_auto_t *activity = service_take_activity(&s->service);
    if (!activity)
        return;
    s->published_ms = clock_ms();
    /* A case's name must not be able to start a line of the protocol. */
    AUTO_FREE char *line = str_printable(json_get_text(activity, "line"));
    notify(&s->notifier, "STATUS=%.*s", (int)strcspn(line, "\n"), line);
    json_object_set_new(activity, "pid", json_integer(getpid()));
    /* If the database fails, so does the tester, which reports it. */
    status_set_activity(s->service.store, activity, NULL);
}

static void tick(struct supervisor *s)
{
    if (atomic_exchange(&reload_requested, false))
        reload(s);
    const uint64_t heartbeat_ms = service_heartbeat(&s->service), now = clock_ms();
    if (s->notifier.watchdog_ms && now - s->pinged_ms >= s->notifier.watchdog_ms / 3 &&
        now - heartbeat_ms < TESTER_STUCK_MS) {
        notify(&s->notifier, "WATCHDOG=1");
        s->pinged_ms = now;
    }
    if (now - s->published_ms >= PUBLISH_EVERY_MS)
        publish_activity(s);
}

static void *run_tester(void *context)
{
    struct supervisor *s = context;
    if (s->once) {
        s->result = tester_run_once(s->tester, s->reduce_ms, &s->error);
        if (s->result >= 0)
            s->result = courier_try_all(s->courier, &s->error);
    } else
        tester_run(s->tester);
    s->running--;
    return NULL;
}

static void *run_courier(void *context)
{
    struct supervisor *s = context;
    courier_run(s->courier);
    s->running--;
    return NULL;
}

static int start_thread(struct supervisor *s, void *(*run)(void *), struct error *error)
{
    s->running++;
    const int code = pthread_create(&s->threads[s->n_threads], NULL, run, s);
    if (code) {
        s->running--;
        stop_request();
        return FAIL(error, code, "cannot start a thread: %s", strerror(code));
    }
    s->n_threads++;
    return 0;
}

/* Leaving without the threads is as safe as being killed: the store has all that matters. */
static void join_threads(struct supervisor *s)
{
    const uint64_t deadline = clock_ms() + STOP_GRACE_MS;
    while (s->running && clock_ms() < deadline)
        usleep(STOP_POLL_US);
    if (s->running) {
        log_warning("leaving without waiting any longer for the work in hand");
        _exit(s->once ? STATUS_INTERRUPTED : EXIT_SUCCESS);
    }
    for (size_t i = 0; i < s->n_threads; i++)
        pthread_join(s->threads[i], NULL);
}

static int read_flags(struct supervisor *s, struct error *error)
{
    uint32_t seconds = 0;
    const int r = flags_duration(s->flags, "reduce-time", &seconds, error);
    s->reduce_ms = flags_has(s->flags, "reduce-time") ? (uint64_t)seconds * 1000 : UINT64_MAX;
    s->once = flags_has(s->flags, "once");
    return r;
}

static int open_all(struct supervisor *s, struct error *error)
{
    AUTO_FREE char *state_dir = NULL;
    int r = load_config(s, error);
    if (r >= 0)
        r = config_state_dir(flags_value(s->flags, "state-dir"), &state_dir, error);
    if (r >= 0)
        r = store_open(state_dir, STORE_DAEMON, &s->service.store, error);
    if (r < 0)
        return r;

    json_auto_t *starting = json_pack("{s:s, s:s}", "state", "starting", "line", "starting");
    service_set_activity(&s->service, starting);
    publish_activity(s);
    s->server = server_new(state_dir);
    r = server_configure(s->server, &s->service.config->http, error);
    if (r >= 0)
        r = courier_open(&s->service, &s->courier, error);
    return r < 0 ? r : tester_open(&s->service, &s->tester, error);
}

static int serve(struct supervisor *s, struct error *error)
{
    int r = start_thread(s, run_tester, error);
    if (r >= 0 && !s->once)
        r = start_thread(s, run_courier, error);
    if (r >= 0)
        notify(&s->notifier, "READY=1");
    while (s->running && service_sleep(TICK_MS))
        tick(s);
    notify(&s->notifier, "STOPPING=1");
    join_threads(s);
    if (r >= 0 && s->result < 0)
        r = FAIL(error, -s->result, "%s", s->error.message);
    return r;
}

int supervisor_run(const struct flags *flags, struct error *error)
{
    AUTO(supervisor_clear)
    struct supervisor s = { .flags = flags,
                            .notifier = notifier_from_environment(),
                            .service.mutex = PTHREAD_MUTEX_INITIALIZER };
    int r = read_flags(&s, error);
    catch_signals(s.once);
    if (r >= 0)
        r = open_all(&s, error);
    if (r >= 0)
        r = serve(&s, error);
    log_progress_end();
    return r == -ECANCELED && !s.once ? 0 : r;
}
