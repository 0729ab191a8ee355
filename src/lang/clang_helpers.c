#include "lang/clang_helpers.h"

#include <string.h>

/* Clang recurses along every chain of operators. */
#define STACK_BYTES (64 << 20)

void clang_helpers_init(struct clang_helpers *h, const char *program, const char *title)
{
    *h = (struct clang_helpers){ .program = program, .title = title };
    pthread_mutex_init(&h->lock, NULL);
}

static int start(const struct clang_helpers *h, struct child **ret, struct error *error)
{
    /* A libclang outside the system's folders is where the linker was told to look. */
    AUTO_STRINGS flags = { 0 };
    AUTO_STRINGS readable = { 0 };
    strings_split(&flags, CLANG_LINK_FLAGS, " ");
    for (size_t i = 0; i < flags.count; i++)
        if (str_starts(flags.items[i], "-L"))
            strings_add(&readable, flags.items[i] + strlen("-L"));
    const struct child_spec spec = { .helper = h->program,
                                     .readable = &readable,
                                     .stack_bytes = STACK_BYTES };
    return child_start(&spec, ret, error);
}

void clang_helpers_put(struct clang_helpers *h, struct child *helper)
{
    pthread_mutex_lock(&h->lock);
    *PUSH(h->idle, h->n_idle) = helper;
    pthread_mutex_unlock(&h->lock);
}

static struct child *take_idle(struct clang_helpers *h)
{
    pthread_mutex_lock(&h->lock);
    struct child *helper = h->n_idle > 0 ? h->idle[--h->n_idle] : NULL;
    pthread_mutex_unlock(&h->lock);
    return helper;
}

int clang_helpers_take(struct clang_helpers *h, struct child **ret, struct error *error)
{
    for (struct child *helper; (helper = take_idle(h)); child_free(helper)) {
        if (!child_ended(helper, NULL)) {
            *ret = helper;
            return 0;
        }
    }
    return start(h, ret, error);
}

void clang_helpers_warm(struct clang_helpers *h)
{
    /* If none starts, the first job will say why. */
    struct child *helper = NULL;
    if (clang_helpers_take(h, &helper, NULL) == 0)
        clang_helpers_put(h, helper);
}

void clang_helpers_rest(struct clang_helpers *h)
{
    for (struct child *helper; (helper = take_idle(h));)
        child_free(helper);
}

void clang_helpers_clear(struct clang_helpers *h)
{
    clang_helpers_rest(h);
    pthread_mutex_destroy(&h->lock);
    free(h->idle);
}

int clang_helpers_explain(const struct clang_helpers *h, struct child *helper, int r,
                          struct error *error)
{
    if (r == -ECANCELED)
        return FAIL(error, -r, "stopped");
    if (r == -ETIMEDOUT)
        return FAIL(error, -r, "%s took too long", h->title);
    struct child_end end;
    if (!child_ended(helper, &end))
        return FAIL(error, -r, "no answer from %s: %s", h->title, strerror(-r));
    AUTO_FREE char *how = child_end_text(end);
    AUTO_FREE char *log = child_take_log(helper);
    char *said = str_trim(log);
    said[strcspn(said, "\n")] = '\0';
    return FAIL(error, -r, "%s %s%s%s%s", h->title,
                end.signal ? "crashed on the source: it was " : "", how, *said ? ": " : "", said);
}
