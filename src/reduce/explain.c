#include "reduce/explain.h"

#include "base/parallel.h"

struct experiment {
    struct oracle *oracle;
    const struct candidate *candidate;
    struct strings settings; /* options, then NAME=VALUE switches */
    enum trial *trials;
};

void explanation_clear(struct explanation *e)
{
    strings_free(&e->hidden_by);
    strings_free(&e->not_hidden_by);
}

static void try_setting(void *context, size_t i)
{
    struct experiment *x = context;
    struct oracle *o = x->oracle;
    const char *setting = x->settings.items[i];
    const struct job job = { .c = x->candidate->c,
                             .options = setting[0] == '-' ? setting : NULL,
                             .env = setting[0] == '-' ? NULL : setting };
    for (uint32_t run = 0; run < o->tries * (o->tries > 1 ? 2 : 1); run++) {
        AUTO_EXECUTION *e = NULL;
        x->trials[i] =
            oracle_run(o, job, &e, NULL) < 0 ? TRIAL_UNKNOWN : oracle_peek(o, x->candidate, e);
        if (x->trials[i] != TRIAL_RIGHT)
            return;
    }
}

/* Options that change what a kernel may compute would hide nothing but the evidence. */
static void list_settings(const struct driver *d, const struct kernel_case *c, struct strings *out)
{
    if (!str_has_word(c->options, "-cl-opt-disable"))
        strings_add(out, "-cl-opt-disable");
    if (!strstr(c->options, "-cl-std") && driver_language(d, c) > 11 && c->clc_version_min <= 11)
        strings_add(out, "-cl-std=CL1.1");
    if (driver_language(d, c) >= 12 && !str_has_word(c->options, "-cl-kernel-arg-info"))
        strings_add(out, "-cl-kernel-arg-info");
    for (size_t i = 0; i < d->switches.count; i++)
        strings_add(out, d->switches.items[i]);
}

void explain_failure(struct oracle *o, const struct candidate *k, struct explanation *ret)
{
    struct experiment x = { .oracle = o, .candidate = k };
    list_settings(o->options->driver, k->c, &x.settings);
    x.trials = xcalloc(x.settings.count, sizeof *x.trials);
    parallel_for(x.settings.count, o->options->jobs, try_setting, &x);
    for (size_t i = 0; i < x.settings.count; i++) {
        if (x.trials[i] == TRIAL_RIGHT)
            strings_add(&ret->hidden_by, x.settings.items[i]);
        else if (x.trials[i] == TRIAL_SAME)
            strings_add(&ret->not_hidden_by, x.settings.items[i]);
    }
    free(x.trials);
    strings_free(&x.settings);
}
