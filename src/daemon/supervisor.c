#include "daemon/supervisor.h"

#include <inttypes.h>
#include <signal.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "daemon/options.h"
#include "http/server.h"
#include "store/status.h"
#include "work/places.h"
#include "work/queue.h"

enum { TICK_MS = 100, PUBLISH_EVERY_MS = 500, STOP_GRACE_MS = 4000 };
/* Far longer than one case can take, with every deadline and retry on every driver. */
enum { QUEUE_STUCK_MS = 60 * 60 * 1000 };

struct supervisor {
    const struct flags *flags;
    bool once;
    struct store *store;
    struct config **configs; /* every one that was ever in force */
    size_t n_configs;
    struct server *server;
    struct queue *queue;

    atomic_bool ended; /* the queue has, with these two */
    int result;
    struct error error;
    json_t *_Atomic activity;          /* the queue's latest, until it is published */
    atomic_uint_fast64_t heartbeat_ms; /* when the queue last showed that it is alive */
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
    queue_free(s->queue);
    store_free(s->store);
    json_decref(s->activity);
    for (size_t i = 0; i < s->n_configs; i++)
        config_free(s->configs[i]);
    free(s->configs);
}

/* The daemon is of use without its manager. */
static void warn_if_unheard(int notified)
{
    if (notified < 0)
        log_warning("cannot notify the service manager: %s", strerror(-notified));
}

static int load_config(struct supervisor *s, struct config **ret, struct error *error)
{
    const int r = options_load_config(s->flags, ret, error);
    if (r >= 0)
        *PUSH(s->configs, s->n_configs) = *ret;
    return r;
}

static void reload(struct supervisor *s)
{
    warn_if_unheard(sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, (clock_ms() + 1) * 1000));
    struct config *config = NULL;
    struct error error;
    if (load_config(s, &config, &error) < 0)
        log_error("%s; keeping the old configuration", error.message);
    else if (server_configure(s->server, &config->http, &error) < 0)
        log_error("%s; reloaded all but [http]", error.message);
    else
        log_info("reloaded the configuration");
    if (config)
        queue_configure(s->queue, config);
    warn_if_unheard(sd_notify(0, "READY=1"));
}

static void on_activity(void *context, json_t *activity)
{
    struct supervisor *s = context;
    if (activity)
        json_decref(atomic_exchange(&s->activity, json_deep_copy(activity)));
    s->heartbeat_ms = clock_ms();
}

static void publish_activity(struct supervisor *s)
{
    json_auto_t *activity = atomic_exchange(&s->activity, NULL);
    if (!activity)
        return;
    s->published_ms = clock_ms();
    /* A case's name must not be able to start a line of the protocol. */
    AUTO_FREE char *line = str_printable(json_get_text(activity, "line"));
    warn_if_unheard(sd_notifyf(0, "STATUS=%.*s", (int)strcspn(line, "\n"), line));
    json_object_set_new(activity, "pid", json_integer(getpid()));
    /* If the database fails, so does the queue, which reports it. */
    status_set_activity(s->store, activity, NULL);
}

static void tick(struct supervisor *s)
{
    if (atomic_exchange(&reload_requested, false))
        reload(s);
    const uint64_t heartbeat_ms = s->heartbeat_ms, now = clock_ms();
    uint64_t watchdog_us = 0;
    if (sd_watchdog_enabled(0, &watchdog_us) > 0 && now - s->pinged_ms >= watchdog_us / 3000 &&
        now - heartbeat_ms < QUEUE_STUCK_MS) {
        warn_if_unheard(sd_notify(0, "WATCHDOG=1"));
        s->pinged_ms = now;
    }
    if (now - s->published_ms >= PUBLISH_EVERY_MS)
        publish_activity(s);
}

static int open_all(struct supervisor *s, struct error *error)
{
    AUTO_FREE char *state_dir = NULL;
    struct config *config = NULL;
    uint32_t seconds = 0;
    int r = flags_duration(s->flags, "reduce-time", &seconds, error);
    if (r >= 0)
        r = load_config(s, &config, error);
    if (r >= 0)
        r = config_state_dir(flags_value(s->flags, "state-dir"), &state_dir, error);
    if (r >= 0)
        r = store_open(state_dir, STORE_DAEMON, &s->store, error);
    if (r < 0)
        return r;

    json_auto_t *starting = json_pack("{s:s, s:s}", "state", "starting", "line", "starting");
    on_activity(s, starting);
    publish_activity(s);
    s->server = server_new(state_dir);
    r = server_configure(s->server, &config->http, error);
    const struct plan plan = {
        .purpose = s->once ? FOR_ONCE : FOR_SERVICE,
        .reduce_ms = flags_has(s->flags, "reduce-time") ? (uint64_t)seconds * 1000 : UINT64_MAX,
        .on_activity = on_activity,
        .context = s,
    };
    return r < 0 ? r : queue_open(s->store, config, &plan, &s->queue, error);
}

static void *run_queue(void *context)
{
    struct supervisor *s = context;
    s->result = queue_run(s->queue, &s->error);
    s->ended = true;
    return NULL;
}

static int serve(struct supervisor *s, struct error *error)
{
    pthread_t thread;
    const int code = pthread_create(&thread, NULL, run_queue, s);
    if (code)
        return FAIL(error, code, "cannot start a thread: %s", strerror(code));
    warn_if_unheard(sd_notify(0, "READY=1"));
    for (; !s->ended && !stop_requested(); usleep(TICK_MS * 1000))
        tick(s);
    warn_if_unheard(sd_notify(0, "STOPPING=1"));

    const uint64_t deadline = clock_ms() + STOP_GRACE_MS;
    while (!s->ended && clock_ms() < deadline)
        usleep(TICK_MS * 1000);
    /* Leaving without the tasks is as safe as being killed: the store has all that matters. */
    if (!s->ended) {
        log_warning("leaving without waiting any longer for the work in hand");
        _exit(s->once ? STATUS_INTERRUPTED : EXIT_SUCCESS);
    }
    pthread_join(thread, NULL);
    return s->result < 0 ? FAIL(error, -s->result, "%s", s->error.message) : 0;
}

int supervisor_run(const struct flags *flags, struct error *error)
{
    AUTO(supervisor_clear)
    struct supervisor s = { .flags = flags, .once = flags_has(flags, "once") };
    catch_signals(s.once);
    int r = open_all(&s, error);
    if (r >= 0)
        r = serve(&s, error);
    log_progress_end();
    return r == -ECANCELED && !s.once ? 0 : r;
}
