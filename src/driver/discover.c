/*
 * A driver is named after its platform, which is known only once its library is loaded. But a
 * section such as [driver pocl] must take effect before that: it may be there because the library
 * hangs. So a section claims the first library whose file name looks like its own. Any other
 * section without an `icd`, such as [driver nvidia-2], changes its driver in a second round.
 */
#include "driver/discover.h"

#include "base/log.h"
#include "base/paths.h"
#include "driver/attempt.h"
#include "driver/icd.h"
#include "driver/stacks/list.h"

struct search {
    const struct driver_config *sections;
    size_t n_sections;
    struct strings claimed;   /* names of the sections that the first round deals with */
    struct strings installed; /* the libraries of the drivers so far */
    const struct early_driver *early;
    struct discovery *found;
};

static const struct driver_config *section_named(const struct search *s, const char *name)
{
    for (size_t i = 0; i < s->n_sections; i++)
        if (str_eq(s->sections[i].name, name))
            return &s->sections[i];
    return NULL;
}

static struct workers **workers_named(const struct discovery *found, const char *name)
{
    for (size_t i = 0; i < found->n_drivers; i++)
        if (str_eq(found->drivers[i]->driver->name, name))
            return &found->drivers[i];
    return NULL;
}

static void note_failure(struct discovery *found, const char *name, const char *why)
{
    strings_take(&found->failures, xasprintf("%s: %s", name, why));
}

static void plan_library(struct search *s, const char *library, bool speculative,
                         struct attempts *plan)
{
    const struct family *family = family_of_library(library);
    const struct driver_config *section = family ? section_named(s, family->name) : NULL;
    if (section && strings_has(&s->claimed, section->name))
        section = NULL;
    if (section)
        strings_add(&s->claimed, section->name);
    if (!section || (!section->disabled && !section->icd))
        attempts_add(plan, library, section)->speculative = speculative && !section;
}

static bool family_is_among(const char *library, const struct strings *others)
{
    for (size_t i = 0; i < others->count; i++)
        if (family_of_library(others->items[i]) == family_of_library(library))
            return true;
    return false;
}

static void plan_installed(struct search *s, struct attempts *plan)
{
    AUTO(icds_clear) struct icds icds = { 0 };
    icds_find(&icds, &s->found->watch);
    for (size_t i = 0; i < icds.failures.count; i++)
        strings_add(&s->found->failures, icds.failures.items[i]);
    for (size_t i = 0; i < icds.registered.count; i++)
        plan_library(s, icds.registered.items[i], false, plan);
    for (size_t i = 0; i < icds.unregistered.count; i++)
        if (!family_is_among(icds.unregistered.items[i], &icds.registered))
            plan_library(s, icds.unregistered.items[i], true, plan);
}

static void plan_configured(struct search *s, struct attempts *plan)
{
    for (size_t i = 0; i < s->n_sections; i++) {
        const struct driver_config *section = &s->sections[i];
        if (section->disabled)
            strings_add(&s->found->disabled, section->name);
        if (!section->icd || section->disabled || str_eq(section->name, CHECKER_NAME))
            continue;
        strings_add(&s->claimed, section->name);
        struct error error;
        AUTO_FREE char *library = NULL;
        if (icd_resolve(section->icd, &s->found->watch, &library, &error) < 0)
            note_failure(s->found, section->name, error.message);
        else
            attempts_add(plan, library, section);
    }
}

static char *unused_name(const struct search *s, const char *base)
{
    char *name = xstrdup(base);
    for (unsigned n = 2; strings_has(&s->claimed, name) || workers_named(s->found, name); n++) {
        free(name);
        name = xasprintf("%s-%u", base, n);
    }
    return name;
}

/* Takes `name`, and from the attempt its device `index`, with the worker if it is on that device.
 */
static struct workers *enlist(struct discovery *found, struct attempt *a, size_t index, char *name)
{
    struct driver *d = MOVE(a->hello.drivers[index]);
    free(d->name);
    d->name = name;
    for (size_t i = 0; i < a->route.env.count; i++)
        strings_add(&d->env, a->route.env.items[i]);
    for (size_t i = 0; a->section && i < a->section->switches.count; i++)
        if (!strings_has(&d->switches, a->section->switches.items[i]))
            strings_add(&d->switches, a->section->switches.items[i]);
    for (size_t i = 0; i < d->libraries.count; i++) {
        const char *line = d->libraries.items[i];
        AUTO_FREE char *path = xmemdup(line, (size_t)(strrchr(line, ' ') - line));
        watch_path(&found->watch, path);
    }
    free(a->route.device);
    a->route.device = xasprintf("%zu", index);
    return workers_new(d, &a->route, index == a->hello.opened ? MOVE(a->worker) : NULL);
}

static void adopt_failure(struct discovery *found, const struct attempt *a)
{
    const struct family *family = family_of_library(a->route.library);
    const char *name = a->section ? a->section->name : family ? family->name : "a driver";
    AUTO_FREE char *why = strstr(a->error.message, a->route.library)
                              ? xstrdup(a->error.message)
                              : xasprintf("%s: %s", a->route.library, a->error.message);
    /* A GPU's driver on a machine without that GPU is nothing to warn of. */
    if ((a->speculative && a->status == -ENOENT) || (!a->section && a->status == -ENXIO))
        log_debug("%s: %s", name, why);
    else
        note_failure(found, name, why);
}

/* Two registrations may lead to one library. */
static bool is_repeat(const struct attempt *a, struct strings *libraries)
{
    const char *library = a->hello.drivers[0]->library;
    if (strings_has(libraries, library))
        return true;
    strings_add(libraries, library);
    return false;
}

static void add_driver(struct discovery *found, struct workers *workers)
{
    *PUSH(found->drivers, found->n_drivers) = workers;
}

/* Of a library's devices, the GPUs get the plain names. */
static void adopt_devices(struct search *s, struct attempt *a)
{
    bool named = !a->section;
    if (a->section && (a->section->icd || a->section->device)) {
        add_driver(s->found, enlist(s->found, a, a->hello.opened, xstrdup(a->section->name)));
        return;
    }
    for (int hardware = 1; hardware >= 0; hardware--) {
        for (size_t i = 0; i < a->hello.n_drivers; i++) {
            const struct driver *d = a->hello.drivers[i];
            if (!d || d->hardware != hardware)
                continue;
            char *name = named ? unused_name(s, d->name) : xstrdup(a->section->name);
            named = true;
            add_driver(s->found, enlist(s->found, a, i, name));
        }
    }
}

static int adopt_all(struct search *s, struct attempts *plan, bool late, struct error *error)
{
    const int r = attempts_finish(plan, late, error);
    for (size_t i = 0; r == 0 && i < plan->count; i++) {
        struct attempt *a = &plan->items[i];
        if (a->late != late)
            continue;
        if (a->status < 0)
            adopt_failure(s->found, a);
        else if ((a->section && a->section->icd) || !is_repeat(a, &s->installed))
            adopt_devices(s, a);
    }
    return r;
}

/* A library that tells nothing by its file's name may turn out to be any driver. */
static bool may_be_named(const struct attempt *a, const char *name)
{
    if (a->section && a->section->icd)
        return str_eq(a->section->name, name);
    const struct family *family = family_of_library(a->route.library);
    return !family || str_starts(name, family->name);
}

static void hand_over_early(const struct search *s)
{
    const char *name = s->early->name;
    struct workers **workers = workers_named(s->found, name);
    const bool will_change = section_named(s, name) && !strings_has(&s->claimed, name);
    if (workers && !will_change)
        s->early->hand_over(s->early->context, *workers);
}

static void dismiss(struct discovery *found, struct workers **workers)
{
    workers_free(*workers);
    found->n_drivers--;
    memmove(workers, workers + 1,
            (size_t)(found->drivers + found->n_drivers - workers) * sizeof *workers);
}

static void plan_changes(struct search *s, struct attempts *plan)
{
    for (size_t i = 0; i < s->n_sections; i++) {
        const struct driver_config *section = &s->sections[i];
        if (strings_has(&s->claimed, section->name))
            continue;
        struct workers **workers = workers_named(s->found, section->name);
        if (!workers && !section->disabled)
            note_failure(s->found, section->name,
                         "no such driver was found; to add one, give its section an `icd`");
        if (!workers)
            continue;
        if (!section->disabled) {
            struct attempt *a = attempts_add(plan, (*workers)->route.library, section);
            if (!a->route.device)
                a->route.device = xstrdup((*workers)->route.device);
        }
        dismiss(s->found, workers);
    }
}

static void adopt_changes(struct discovery *found, struct attempts *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        struct attempt *a = &plan->items[i];
        if (a->status < 0)
            adopt_failure(found, a);
        else
            add_driver(found, enlist(found, a, a->hello.opened, xstrdup(a->section->name)));
    }
}

static size_t family_rank(const struct driver *d)
{
    const struct family *family = family_of_platform(d->platform);
    size_t rank = 0;
    while (family_at(rank) != family)
        rank++;
    return rank;
}

static int compare_drivers(const void *left, const void *right)
{
    const struct driver *a = (*(struct workers *const *)left)->driver;
    const struct driver *b = (*(struct workers *const *)right)->driver;
    if (a->hardware != b->hardware)
        return a->hardware ? -1 : 1;
    if (family_rank(a) != family_rank(b))
        return family_rank(a) < family_rank(b) ? -1 : 1;
    return strverscmp(a->name, b->name);
}

static int run_rounds(struct search *s, struct error *error)
{
    AUTO_ATTEMPTS plan = { 0 };
    plan_installed(s, &plan);
    plan_configured(s, &plan);
    strings_add(&s->claimed, CHECKER_NAME);
    for (size_t i = 0; s->early && i < plan.count; i++)
        plan.items[i].late = !may_be_named(&plan.items[i], s->early->name);
    int r = attempts_start(&plan, error);
    if (r == 0)
        r = adopt_all(s, &plan, false, error);
    if (r == 0 && s->early)
        hand_over_early(s);
    if (r == 0)
        r = adopt_all(s, &plan, true, error);
    if (r < 0)
        return r;

    attempts_free(&plan);
    plan_changes(s, &plan);
    r = attempts_run(&plan, error);
    if (r == 0)
        adopt_changes(s->found, &plan);
    return r;
}

int discover(const struct driver_config *configs, size_t n_configs,
             const struct early_driver *early, struct discovery *found, struct error *error)
{
    struct search s = {
        .sections = configs, .n_sections = n_configs, .early = early, .found = found
    };
    const int r = run_rounds(&s, error);
    strings_free(&s.claimed);
    strings_free(&s.installed);
    if (found->n_drivers > 0)
        qsort(found->drivers, found->n_drivers, sizeof *found->drivers, compare_drivers);
    return r;
}

/* A device's name often ends in a version. */
static size_t likest_device(const struct hello *hello, const char *like)
{
    size_t best = hello->opened, most = 0;
    for (size_t i = 0; i < hello->n_drivers; i++) {
        size_t same = 0;
        while (like[same] && like[same] == hello->drivers[i]->device[same])
            same++;
        if (same > most) {
            best = i;
            most = same;
        }
    }
    return best;
}

int discover_alone(const struct driver_config *config, const char *like, struct discovery *found,
                   struct error *error)
{
    AUTO_FREE char *library = NULL;
    if (icd_resolve(config->icd, &found->watch, &library, error) < 0)
        return -ENODEV;
    AUTO_ATTEMPTS plan = { 0 };
    struct attempt *a = attempts_add(&plan, library, config);
    const int r = attempts_run(&plan, error);
    if (r < 0)
        return r;
    if (a->status < 0)
        return FAIL(error, ENODEV, "it does not load: %s", a->error.message);
    const size_t index = config->device ? a->hello.opened : likest_device(&a->hello, like);
    add_driver(found, enlist(found, a, index, xstrdup(config->name)));
    return 0;
}

void discovery_clear(struct discovery *found)
{
    for (size_t i = 0; i < found->n_drivers; i++)
        workers_free(found->drivers[i]);
    free(found->drivers);
    strings_free(&found->failures);
    strings_free(&found->disabled);
    watch_clear(&found->watch);
}
