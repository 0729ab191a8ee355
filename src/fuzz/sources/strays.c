#include "fuzz/sources/strays.h"

#include "store/fuzzing.h"

#define NOTE "On %s: "

int strays_add(struct store *store, const struct kernel_case *c, int64_t parent, const char *driver,
               const char *what, struct error *error)
{
    AUTO_CASE *stray = case_copy(c);
    strings_take(&stray->notes, xasprintf(NOTE "%s", driver, what));
    struct case_record record;
    return cases_put(store, stray, ORIGIN_VARIANT, parent, &record, error);
}

static bool was_met_on(const struct kernel_case *c, const char *driver)
{
    AUTO_FREE char *start = xasprintf(NOTE, driver);
    return c->notes.count > 0 && str_starts(c->notes.items[c->notes.count - 1], start);
}

static int next(const struct source_request *request, struct source_case *ret, struct error *error)
{
    while (request->driver) {
        int_fast64_t after = *request->cursor;
        int64_t id = 0;
        int r = fuzzing_next_variant(request->store, after, &id, error);
        if (r < 0 || !id)
            return MIN(r, 0);
        if (!atomic_compare_exchange_strong(request->cursor, &after, id))
            continue;
        AUTO_CASE *c = NULL;
        struct case_record record;
        r = cases_get(request->store, id, &c, &record, error);
        if (r < 0 && r != -ENOEXEC)
            return r;
        if (c && was_met_on(c, request->driver->name)) {
            *ret = (struct source_case){ .c = MOVE(c), .record = record };
            return 1;
        }
    }
    return 0;
}

const struct source source_strays = { .name = "strays", .kind = SOURCE_FAILING, .next = next };
