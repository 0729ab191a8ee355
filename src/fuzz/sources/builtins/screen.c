#include "fuzz/sources/builtins/screen.h"

#include "base/log.h"
#include "base/random.h"
#include "check/check.h"
#include "fuzz/sources/builtins/scores.h"
#include "store/fuzzing.h"

struct screen {
    struct strings names;
    bool once;
    struct scores *scores;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_ended;
    bool is_listed;
    struct trials trials; /* they do not change once they are listed */
    size_t started, running;
    struct pack *interrupted; /* by an error; they come again */
    size_t n_interrupted;
    json_t *symptoms; /* that have been seen, by key_of */
    struct kernel_case **finds;
    size_t n_finds;
    atomic_bool has_hung; /* a hardware device, which then gets no more */
};

/* One step. */
struct visit {
    struct screen *screen;
    const struct screen_place *place;
    uint32_t kernels;
    struct error *error;
};

/* A case and what came of it. It has no execution if it was not run. */
struct attempt {
    struct kernel_case *c;
    struct check *check;
    struct execution *execution;
};

static void attempt_clear(struct attempt *a)
{
    case_free(a->c);
    check_free(a->check);
    execution_free(a->execution);
    *a = (struct attempt){ 0 };
}
#define AUTO_ATTEMPT AUTO(attempt_clear) struct attempt

struct screen *screen_new(const struct strings *names, bool once)
{
    struct screen *s = xcalloc(1, sizeof *s);
    strings_add_all(&s->names, names);
    s->once = once;
    s->scores = scores_new();
    s->symptoms = json_object();
    pthread_mutex_init(&s->lock, NULL);
    pthread_cond_init(&s->has_ended, NULL);
    return s;
}

void screen_free(struct screen *s)
{
    if (!s)
        return;
    strings_free(&s->names);
    scores_free(s->scores);
    trials_clear(&s->trials);
    free(s->interrupted);
    json_decref(s->symptoms);
    while (s->n_finds > 0)
        case_free(s->finds[--s->n_finds]);
    free(s->finds);
    pthread_cond_destroy(&s->has_ended);
    pthread_mutex_destroy(&s->lock);
    free(s);
}

static void add_find(struct screen *s, struct kernel_case *c)
{
    pthread_mutex_lock(&s->lock);
    *PUSH(s->finds, s->n_finds) = c;
    pthread_mutex_unlock(&s->lock);
}

/* Only a build gets long, and halving a kernel that hangs would hang the device again and again. */
static int run_on_hardware(const struct visit *v, struct attempt *a)
{
    const struct screen_place *p = v->place;
    struct job job = { .c = a->c, .deadline_ms = FIRST_RUN_MS };
    int r = pool_run(p->helpers->pool, p->driver, &job, &a->execution, v->error);
    if (r >= 0 && a->execution->outcome == OUTCOME_HANG && a->execution->phase == PHASE_BUILD) {
        execution_free(MOVE(a->execution));
        job.deadline_ms = DEADLINE_RETRY_MS;
        r = pool_run(p->helpers->pool, p->driver, &job, &a->execution, v->error);
    }
    if (r < 0 || a->execution->outcome != OUTCOME_HANG || a->execution->phase != PHASE_RUN)
        return r;
    execution_free(MOVE(a->execution));
    if (!atomic_exchange(&v->screen->has_hung, true)) {
        log_warning("%s hung on %s, so its builtins are swept no further", p->driver->name,
                    a->c->name);
        add_find(v->screen, case_copy(a->c));
    }
    return 0;
}

/* If a device takes the machine down, the next start names the case that it had in hand. */
static int run_marked(const struct visit *v, struct attempt *a)
{
    const struct screen_place *p = v->place;
    const struct job job = { .c = a->c, .deadline_ms = DEADLINE_RETRY_MS };
    if (!p->driver->hardware)
        return pool_run(p->helpers->pool, p->driver, &job, &a->execution, v->error);
    struct case_record record;
    int r = fuzzing_record_made(p->store, a->c, false, &record, v->error);
    if (r < 0 || record.suspect)
        return r;
    r = cases_set_running(p->store, record.id, p->boot_id, v->error);
    if (r >= 0)
        r = run_on_hardware(v, a);
    const int unmarked = cases_set_running(p->store, record.id, NULL, r < 0 ? NULL : v->error);
    return r < 0 ? r : unmarked;
}

/* The bounds are those of this device, which may keep denormals. */
static int attempt(struct visit *v, struct part *parts, size_t count, struct attempt *a)
{
    struct checker *checker = &v->place->helpers->checker;
    const struct target target = target_of_driver(v->place->driver, NULL);
    if (v->screen->has_hung)
        return 0;
    a->c = parts_case(parts, count);
    int r = check_source(checker, a->c, &target, &a->check, v->error);
    if (r >= 0)
        r = check_launches(checker, a->c, &(struct check_options){ .steps = STEPS_USUAL }, a->check,
                           v->error);
    if (r < 0)
        return r;
    if (a->check->answer == CHECK_VALID) {
        v->kernels++;
        return run_marked(v, a);
    }
    const struct problem *p = check_find(a->check, SEVERITY_UNDEFINED);
    if (count == 1)
        log_warning("the checker does not vouch for %s: %s", a->c->name,
                    p ? p->message : a->check->why);
    return 0;
}

static bool has_results(const struct attempt *a)
{
    const struct execution *e = a->execution;
    return e && e->outcome == OUTCOME_PASS && e->n_launches == 1 && !e->launches->skipped &&
           !e->launches->guard_hit;
}

static bool has_broken(const struct attempt *a)
{
    const struct execution *e = a->execution;
    return e && (outcome_is_failure(e->outcome) || (e->n_launches == 1 && e->launches->guard_hit));
}

/* Conversions between other kinds of number share no code. The caller frees it. */
static char *key_of(const struct trial *t, const char *qualifier)
{
    const struct overload *o = &t->overload;
    AUTO_FREE char *family = prototype_family(o->prototype);
    return xasprintf("%s %d %d %s", family,
                     !prototype_only_moves(o->prototype) && scalar_is_float(o->type.scalar),
                     o->prototype->targets && scalar_is_float(o->target), qualifier);
}

/* Returns those that had been seen before. */
static uint32_t note(struct screen *s, const struct trial *t, const char *qualifier,
                     uint32_t symptoms)
{
    AUTO_FREE char *key = key_of(t, qualifier);
    pthread_mutex_lock(&s->lock);
    const uint32_t before = (uint32_t)json_get_integer(s->symptoms, key);
    if (symptoms & ~before)
        json_object_set_new(s->symptoms, key, json_integer(before | symptoms));
    pthread_mutex_unlock(&s->lock);
    return before;
}

/* A find on half seldom gets a second opinion, so it stands for no other type. */
static uint32_t note_symptoms(struct screen *s, const struct trial *t, uint32_t symptoms)
{
    if (t->features & FEATURE(HALVES))
        return note(s, t, "", 0) | note(s, t, "with half", symptoms);
    return note(s, t, "", symptoms);
}

static bool note_break_of_type(struct screen *s, const struct trial *t, bool breaks)
{
    return note(s, t, scalar_name(t->overload.type.scalar), breaks ? SYMPTOM_BREAKS : 0);
}

/* Returns 1 if it is still wrong by itself, and so is a find. */
static int try_alone(struct visit *v, struct part *part)
{
    AUTO_ATTEMPT a = { 0 };
    const int r = attempt(v, part, 1, &a);
    if (r < 0 ||
        !(has_broken(&a) ||
          (has_results(&a) && scores_add(NULL, part, a.c, a.check, a.execution).value.symptoms)))
        return MIN(r, 0);
    add_find(v->screen, MOVE(a.c));
    return 1;
}

/* The least of these that shows it: the one wrong call, the builtin's trial, the whole pack. */
static int pick_out(struct visit *v, const struct part *part, struct fault fault,
                    const struct kernel_case *pack)
{
    if (!fault.symptoms || note_symptoms(v->screen, part->trial, fault.symptoms) & fault.symptoms)
        return 0;
    struct part whole = *part;
    whole.shows_bits = fault.symptoms == SYMPTOM_OTHER_ZERO;
    struct part one = whole;
    one.operands = operands_select(&part->operands, fault.element);
    int r = try_alone(v, &one);
    operands_clear(&one.operands);
    if (r == 0)
        r = try_alone(v, &whole);
    if (r == 0)
        add_find(v->screen, case_copy(pack));
    return MIN(r, 0);
}

/* If a builtin is right for no integer, its sign has nothing to do with it. */
static bool fails_on_all_integers(const struct part *parts, const struct faults *faults,
                                  size_t count, const struct prototype *p)
{
    for (size_t i = 0; i < count; i++) {
        const struct overload *o = &parts[i].trial->overload;
        if (o->prototype == p && !scalar_is_float(o->type.scalar) && !faults[i].value.symptoms)
            return false;
    }
    return true;
}

static int score(struct visit *v, const struct part *parts, size_t count, const struct attempt *a)
{
    const uint32_t integers = SYMPTOM_SIGNED | SYMPTOM_UNSIGNED;
    AUTO_FREE struct faults *faults = xcalloc(count, sizeof *faults);
    for (size_t i = 0; i < count; i++)
        faults[i] = scores_add(v->screen->scores, &parts[i], a->c, a->check, a->execution);
    int r = 0;
    for (size_t i = 0; r >= 0 && i < count; i++) {
        if (faults[i].value.symptoms & integers &&
            fails_on_all_integers(parts, faults, count, parts[i].trial->overload.prototype))
            faults[i].value.symptoms |= integers;
        r = pick_out(v, &parts[i], faults[i].value, a->c);
        if (r >= 0)
            r = pick_out(v, &parts[i], faults[i].sign, a->c);
    }
    return r;
}

/* Moves the builtins that are known to break to the end. Returns how many parts are left. */
static size_t put_breakers_last(struct screen *s, struct part *parts, size_t count)
{
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (note_symptoms(s, parts[i].trial, 0) & SYMPTOM_BREAKS)
            continue;
        const struct part kept = parts[i];
        parts[i] = parts[left];
        parts[left++] = kept;
    }
    return left;
}

static int run_parts(struct visit *v, struct part *parts, size_t count);

/* Each of these has broken before. It is not run again with a type that it broke with. */
static int run_breakers(struct visit *v, struct part *parts, size_t count)
{
    int r = 0;
    for (struct part *p = parts; r >= 0 && p < parts + count; p++) {
        if (note_break_of_type(v->screen, p->trial, false))
            scores_add_untested(v->screen->scores, p->trial);
        else
            r = run_parts(v, p, 1);
    }
    return r;
}

/* Halves them, unless that can be saved. Returns 1 if some of them give no results either. */
static int run_apart(struct visit *v, struct part *parts, size_t count)
{
    const size_t left = put_breakers_last(v->screen, parts, count);
    const size_t half = left < count ? left : count / 2;
    const int first = half > 0 ? run_parts(v, parts, half) : 0;
    if (first < 0)
        return first;
    const int second = left < count ? run_breakers(v, parts + half, count - half)
                                    : run_parts(v, parts + half, count - half);
    return second < 0 ? second : first || second || left < count;
}

/* Returns 1 if they give no results together. */
static int run_parts(struct visit *v, struct part *parts, size_t count)
{
    struct screen *s = v->screen;
    AUTO_ATTEMPT a = { 0 };
    int r = attempt(v, parts, count, &a);
    if (r < 0 || has_results(&a))
        return r < 0 ? r : score(v, parts, count, &a);
    if (count == 1) {
        scores_add_untested(s->scores, parts->trial);
        note_break_of_type(s, parts->trial, has_broken(&a));
    }
    /* If its parts all run apart, the whole is the least that breaks. */
    r = count > 1 ? run_apart(v, parts, count) : 0;
    if (r == 0 && has_broken(&a) &&
        !(note_symptoms(s, parts->trial, SYMPTOM_BREAKS) & SYMPTOM_BREAKS))
        add_find(s, MOVE(a.c));
    return r < 0 ? r : 1;
}

static int run_pack(struct visit *v, struct pack pack, uint64_t seed)
{
    AUTO_FREE struct part *parts = xcalloc(pack.count, sizeof *parts);
    for (size_t i = 0; i < pack.count; i++) {
        parts[i].trial = &v->screen->trials.items[pack.first + i];
        operands_make(parts[i].trial, seed, &parts[i].operands);
    }
    const int r = run_parts(v, parts, pack.count);
    for (size_t i = 0; i < pack.count; i++)
        operands_clear(&parts[i].operands);
    return MIN(r, 0);
}

static bool has_packs(const struct screen *s)
{
    return !s->has_hung && (s->n_interrupted > 0 || (s->once ? s->started : 0) < s->trials.n_packs);
}

static struct kernel_case *take_find(struct screen *s)
{
    if (s->n_finds == 0)
        return NULL;
    struct kernel_case *first = s->finds[0];
    memmove(s->finds, s->finds + 1, --s->n_finds * sizeof(struct kernel_case *));
    return first;
}

static struct pack take_pack(struct screen *s, uint64_t seed)
{
    s->running++;
    if (s->n_interrupted > 0)
        return s->interrupted[--s->n_interrupted];
    const size_t number = s->started++;
    return s->trials.packs[s->once ? number : random_mix(seed) % s->trials.n_packs];
}

int screen_step(struct screen *s, const struct screen_place *place, uint64_t seed,
                struct screening *ret, struct error *error)
{
    pthread_mutex_lock(&s->lock);
    if (!s->is_listed)
        trials_list(place->driver, &s->names, &s->trials);
    s->is_listed = true;
    /* The last packs may still give finds, which nobody would come for after the end. */
    while (s->n_finds == 0 && !has_packs(s) && s->running > 0)
        pthread_cond_wait(&s->has_ended, &s->lock);
    *ret = (struct screening){ .find = take_find(s) };
    const struct pack pack = !ret->find && has_packs(s) ? take_pack(s, seed) : (struct pack){ 0 };
    pthread_mutex_unlock(&s->lock);
    if (pack.count == 0)
        return ret->find != NULL;

    struct visit v = { s, place, 0, error };
    const int r = run_pack(&v, pack, s->once ? 0 : seed);
    pthread_mutex_lock(&s->lock);
    if (r < 0)
        *PUSH(s->interrupted, s->n_interrupted) = pack;
    s->running--;
    pthread_cond_broadcast(&s->has_ended);
    pthread_mutex_unlock(&s->lock);
    ret->kernels = v.kernels;
    return r < 0 ? r : 1;
}

void screen_list_scores(struct screen *s, const char *driver, json_t *rows)
{
    scores_list(s->scores, driver, rows);
}

uint32_t screen_percent(struct screen *s)
{
    pthread_mutex_lock(&s->lock);
    const size_t done = s->started - s->running - s->n_interrupted, all = s->trials.n_packs;
    const uint32_t percent = all > 0 ? (uint32_t)(MIN(done, all) * 100 / all) : 100 * s->is_listed;
    pthread_mutex_unlock(&s->lock);
    return percent;
}

int screen_check_names(const struct strings *names, struct error *error)
{
    AUTO_STRINGS known = { 0 };
    for (size_t i = 0; i < n_prototypes; i++)
        strings_take(&known, prototype_family(&prototypes[i]));
    for (size_t i = 0; i < names->count; i++)
        if (!strings_has(&known, names->items[i]))
            return FAIL(error, EINVAL,
                        "no builtin of the sweep is called '%s'; leave out types, widths and "
                        "rounding modes, as in convert or vstore_half",
                        names->items[i]);
    return 0;
}
