#include "driver/finding.h"

#include "base/background.h"

struct finding {
    struct background thread;
    const struct driver_config *configs;
    size_t n_configs;
    const char *name;
    struct discovery *found;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    struct workers *early; /* no longer changes once finding_start has returned */
    bool is_over;
    int result;
    struct error error;
};

static void take_early(void *context, struct workers *workers)
{
    struct finding *f = context;
    pthread_mutex_lock(&f->lock);
    f->early = workers;
    pthread_cond_broadcast(&f->changed);
    pthread_mutex_unlock(&f->lock);
}

static void find(struct background *self, void *context)
{
    struct finding *f = context;
    const struct early_driver early = { f->name, take_early, f };
    (void)self;
    const int r = discover(f->configs, f->n_configs, &early, f->found, &f->error);
    pthread_mutex_lock(&f->lock);
    f->result = r;
    f->is_over = true;
    pthread_cond_broadcast(&f->changed);
    pthread_mutex_unlock(&f->lock);
}

static void await(struct finding *f, bool whole)
{
    pthread_mutex_lock(&f->lock);
    while (!f->is_over && (whole || !f->early))
        pthread_cond_wait(&f->changed, &f->lock);
    pthread_mutex_unlock(&f->lock);
}

int finding_start(const struct driver_config *configs, size_t n_configs, const char *name,
                  struct discovery *found, struct finding **ret, struct error *error)
{
    struct finding *f = *ret = xcalloc(1, sizeof *f);
    *f = (struct finding){ .configs = configs,
                           .n_configs = n_configs,
                           .name = name,
                           .found = found,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER };
    background_start(&f->thread, find, f);
    await(f, false);
    return f->early || f->result == 0 ? 0 : FAIL(error, -f->result, "%s", f->error.message);
}

struct workers *finding_early(const struct finding *f)
{
    return f ? f->early : NULL;
}

void finding_await(struct finding *f)
{
    if (f)
        await(f, true);
}

void finding_free(struct finding *f)
{
    if (f)
        background_cancel(&f->thread);
    free(f);
}
