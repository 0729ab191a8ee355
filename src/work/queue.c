/*
 * One thread asks each kind, most urgent first, for tasks until the cores are taken, and gives each
 * task a thread. All that is left to do can be read from the database, so any task may be cut
 * short, by a driver update, an error or a kill, and is taken up again.
 */
#include "work/queue.h"

#include <malloc.h>
#include <semaphore.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"

enum { POLL_MS = 1000, STOP_POLL_MS = 100, RETRY_MS = 30000, MAX_DRIVER_CHANGES = 3 };

#define TASK_ROW(name, purposes) { &task_##name, purposes },
static const struct {
    const struct task_kind *kind;
    uint32_t purposes;
} table[] = { TASK_KINDS(TASK_ROW) };

/* The tasks of one kind. */
struct line {
    const struct task_kind *kind;
    void *state;
    struct task first; /* with a kind if it is due, and waits for other kinds to end */
};

struct thread {
    struct task task; /* first, so that the tasks in hand lead to their threads */
    struct queue *queue;
    void *state;
    pthread_t id;
    bool started;
    atomic_bool ended;
    int result;
    struct error error;
};

struct queue {
    struct work work;
    struct line lines[ARRAY_SIZE(table)];
    size_t n_lines;
    sem_t ended;
    int result; /* while it is negative, no task gets a core */
    struct error error;
    uint64_t retry_ms; /* by clock_ms */
    uint32_t driver_changes;
    bool resting;
};

void queue_free(struct queue *q)
{
    if (!q)
        return;
    for (struct line *line = q->lines; line < q->lines + q->n_lines; line++) {
        if (line->kind->clear)
            line->kind->clear(line->state);
        free(line->state);
    }
    fuzzer_clear(&q->work.fuzzer);
    tester_free(q->work.tester);
    free(q->work.tasks);
    sem_destroy(&q->ended);
    free(q);
}

/* Discovering afresh also gives a driver that was suspended, or failed to load, another chance. */
static int discover(struct work *work, struct error *error)
{
    tester_free(MOVE(work->tester));
    const struct config *config = work->config;
    work->jobs = config->daemon.jobs ? config->daemon.jobs : parallel_cores();
    const int r = tester_open(work->store, config, &work->tester, error);
    if (r < 0 || !(work->plan.purpose & FOR_DAEMON))
        return r;
    AUTO_FREE char *names = strings_join(&work->tester->under_test, ", ");
    if (*names)
        log_info("testing %s", names);
    else
        log_warning("there is no driver to test; `bugctl doctor` says what to install");
    return 0;
}

static int start_lines(struct queue *q, struct error *error)
{
    int r = 0;
    q->resting = false;
    for (struct line *line = q->lines; r >= 0 && line < q->lines + q->n_lines; line++) {
        line->first.kind = NULL;
        r = line->kind->start ? line->kind->start(&q->work, line->state, error) : 0;
    }
    return MIN(r, 0);
}

int queue_open(struct store *store, const struct config *config, const struct plan *plan,
               struct queue **ret, struct error *error)
{
    AUTO_QUEUE *q = xcalloc(1, sizeof *q);
    q->work = (struct work){
        .plan = *plan, .store = store, .config = config, .fuzzer.lock = PTHREAD_MUTEX_INITIALIZER
    };
    sem_init(&q->ended, 0, 0);
    for (size_t i = 0; i < ARRAY_SIZE(table); i++)
        if (table[i].purposes & plan->purpose)
            q->lines[q->n_lines++] =
                (struct line){ .kind = table[i].kind,
                               .state = xcalloc(1, table[i].kind->state_size) };
    int r = discover(&q->work, error);
    if (r >= 0 && plan->purpose != FOR_RETEST)
        r = tester_check_names(q->work.tester, error);
    if (r >= 0 && (plan->purpose & FOR_DAEMON || !store_daemon_runs(store)))
        r = tester_report_suspects(q->work.tester, error);
    if (r >= 0)
        r = start_lines(q, error);
    if (r < 0)
        return r;
    *ret = MOVE(q);
    return 0;
}

void queue_configure(struct queue *q, const struct config *config)
{
    q->work.config = config;
}

struct fuzzer *queue_fuzzer(struct queue *q)
{
    return &q->work.fuzzer;
}

static void keep_first_error(struct queue *q, int result, const struct error *error)
{
    if (result < 0 && q->result >= 0) {
        q->result = result;
        q->error = *error;
    }
}

static uint32_t cores_taken(const struct work *work)
{
    uint32_t cores = 0;
    for (size_t i = 0; i < work->n_tasks; i++)
        cores += work->tasks[i]->cores;
    return cores;
}

/* Takes up the line's tasks. Returns whether those of later kinds must wait. */
static bool take_tasks(struct queue *q, struct line *line)
{
    struct work *work = &q->work;
    const struct task_kind *kind = line->kind;
    const bool apart = kind->cores == CORES_ONE_APART, takes_core = kind->cores != CORES_NONE;
    while (!takes_core || cores_taken(work) < work->jobs) {
        if (!line->first.kind) {
            struct task task = { .kind = kind, .cores = takes_core };
            struct error error;
            const int r = kind->next(work, line->state, &task, &error);
            keep_first_error(q, r, &error);
            if (r <= 0)
                return r < 0 || (apart && work_runs(work, kind));
            line->first = task;
        }
        work->idle &= !takes_core;
        for (size_t i = 0; takes_core && i < work->n_tasks; i++) {
            const struct task *other = work->tasks[i];
            if (other->cores && other->kind != kind &&
                (apart || other->kind->cores == CORES_ONE_APART))
                return true;
        }
        struct thread *t = xcalloc(1, sizeof *t);
        *t = (struct thread){ .task = line->first, .queue = q, .state = line->state };
        line->first.kind = NULL;
        *PUSH(work->tasks, work->n_tasks) = &t->task;
    }
    return true;
}

static void *run_task(void *context)
{
    struct thread *t = context;
    t->result = t->task.kind->run(&t->queue->work, t->state, &t->task, &t->error);
    t->ended = true;
    sem_post(&t->queue->ended);
    return NULL;
}

/* Starts the tasks from `first` on, and shares the spare cores between those that can use them. */
static void start_threads(struct queue *q, size_t first, uint32_t spare)
{
    struct work *work = &q->work;
    uint32_t takers = 0;
    for (size_t i = first; i < work->n_tasks; i++)
        takers += work->tasks[i]->kind->cores == CORES_SPARE;
    for (size_t i = first; i < work->n_tasks; i++) {
        struct thread *t = (struct thread *)work->tasks[i];
        const uint32_t share = takers && t->task.kind->cores == CORES_SPARE ? spare / takers-- : 0;
        t->task.cores += share;
        spare -= share;
        q->resting &= !t->task.cores;
        const int code = pthread_create(&t->id, NULL, run_task, t);
        t->started = code == 0;
        if (code) {
            t->result = FAIL(&t->error, code, "cannot start a thread: %s", strerror(code));
            t->ended = true;
        }
    }
}

static void start_tasks(struct queue *q)
{
    struct work *work = &q->work;
    if (stop_requested())
        q->result = FAIL(&q->error, ECANCELED, "stopped");
    else if (q->result >= 0 && work->tester->config != work->config)
        q->result = -ESTALE;
    else if (q->result >= 0)
        q->result = tester_check_fresh(work->tester, &q->error);

    const size_t first = work->n_tasks;
    bool waits = q->result < 0;
    work->idle = cores_taken(work) == 0;
    for (struct line *line = q->lines; line < q->lines + q->n_lines && !stop_requested(); line++) {
        work->idle &= q->result >= 0;
        if (!waits || line->kind->cores == CORES_NONE)
            waits |= take_tasks(q, line);
    }
    start_threads(q, first, work->jobs - cores_taken(work));
}

/* Waits a second at most. */
static void end_tasks(struct queue *q)
{
    struct work *work = &q->work;
    for (uint32_t waited = 0; waited < POLL_MS; waited += STOP_POLL_MS) {
        const uint64_t ms = clock_ms() + STOP_POLL_MS;
        const struct timespec until = { (time_t)(ms / 1000), (long)(ms % 1000) * 1000000 };
        if (sem_clockwait(&q->ended, CLOCK_MONOTONIC, &until) == 0 || stop_requested())
            break;
    }
    for (size_t i = work->n_tasks; i-- > 0;) {
        struct thread *t = (struct thread *)work->tasks[i];
        if (!t->ended)
            continue;
        if (t->started)
            pthread_join(t->id, NULL);
        keep_first_error(q, t->result, &t->error);
        work->tasks[i] = work->tasks[--work->n_tasks];
        free(t);
    }
}

/* So that nothing holds memory or a device. */
static void rest(struct queue *q, const char *state, const char *line)
{
    if (q->work.tester)
        helpers_rest(q->work.tester->helpers);
    store_rest(q->work.store);
    malloc_trim(0);
    work_tell(&q->work, state, NULL, "%s", line);
    log_progress_end();
    q->resting = true;
}

/* For when no task holds a core. Returns whether to go on. */
static bool recover(struct queue *q)
{
    const enum purpose purpose = q->work.plan.purpose;
    const bool stale = q->result == -ESTALE;
    if (stop_requested() || (!stale && purpose != FOR_SERVICE) ||
        (purpose & (FOR_ONCE | FOR_RETEST) && ++q->driver_changes >= MAX_DRIVER_CHANGES))
        return false;
    if (!stale && !q->retry_ms) {
        log_error("%s; trying again in %d s", q->error.message, RETRY_MS / 1000);
        rest(q, "failing", q->error.message);
        q->retry_ms = clock_ms() + RETRY_MS;
    } else if (clock_ms() >= q->retry_ms) {
        q->retry_ms = 0;
        q->result = discover(&q->work, &q->error);
        if (q->result >= 0)
            q->result = start_lines(q, &q->error);
    }
    return true;
}

/* Likewise. */
static bool awaits_work(struct queue *q)
{
    struct work *work = &q->work;
    if (work->plan.on_activity)
        work->plan.on_activity(work->plan.context, NULL);
    if (q->result < 0)
        return recover(q);
    if (work->plan.purpose != FOR_SERVICE)
        return fuzzer_draws(&work->fuzzer);
    if (!q->resting)
        rest(q, "idle",
             work->config->daemon.fuzz_cpu ? "idle until the next sweep or spell of fuzzing"
                                           : "idle until the next sweep");
    return true;
}

int queue_run(struct queue *q, struct error *error)
{
    for (;;) {
        start_tasks(q);
        if (!cores_taken(&q->work) && !awaits_work(q) && !q->work.n_tasks)
            break;
        end_tasks(q);
    }
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    return q->result < 0 ? FAIL(error, -q->result, "%s", q->error.message) : 0;
}
