#include "driver/attempt.h"

#include "base/confine.h"
#include "base/stop.h"

struct attempt *attempts_add(struct attempts *list, const char *library,
                             const struct driver_config *section)
{
    struct attempt *a = PUSH(list->items, list->count);
    a->route.library = xstrdup(library);
    a->section = section;
    if (section) {
        a->route.device = xstrdup(section->device);
        strings_add_all(&a->route.env, &section->env);
    }
    return a;
}

static bool loads_unconfined(const struct route *route)
{
    AUTO_WORKER *w = NULL;
    AUTO_HELLO hello = { 0 };
    return worker_start(route, (struct variant){ .unconfined = true }, &w, NULL) == 0 &&
           worker_greet(w, &hello, NULL) == 0;
}

static void finish(struct attempt *a)
{
    a->status = worker_greet(a->worker, &a->hello, &a->error);
    if (a->status == 0)
        return;
    worker_free(MOVE(a->worker));
    /* A driver that cannot read its files often just shows no device. */
    if ((a->status == -ENODEV || a->status == -ENXIO) && confine_wanted() &&
        loads_unconfined(&a->route))
        a->status = FAIL(&a->error, EACCES, "%s, but " CONFINE_ADVICE, a->error.message);
}

int attempts_start(struct attempts *list, struct error *error)
{
    for (size_t i = 0; i < list->count; i++) {
        struct attempt *a = &list->items[i];
        const int r = worker_start(&a->route, (struct variant){ 0 }, &a->worker, error);
        if (r < 0)
            return r;
    }
    return 0;
}

int attempts_finish(struct attempts *list, bool late, struct error *error)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].late == late)
            finish(&list->items[i]);
    return stop_requested() ? FAIL(error, ECANCELED, "stopped") : 0;
}

int attempts_run(struct attempts *list, struct error *error)
{
    const int r = attempts_start(list, error);
    return r < 0 ? r : attempts_finish(list, false, error);
}

void attempts_free(struct attempts *list)
{
    for (size_t i = 0; i < list->count; i++) {
        route_clear(&list->items[i].route);
        worker_free(list->items[i].worker);
        hello_clear(&list->items[i].hello);
    }
    free(list->items);
    *list = (struct attempts){ 0 };
}
