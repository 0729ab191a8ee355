/*
 * Each byte remembers one read, one write and one atomic. One of each is enough because work-items
 * run one after another: an access that is unordered with the present one stays so with all that
 * follow in this epoch, and is kept; any other is replaced.
 */
#include "check/plugin/race.h"

#include <inttypes.h>

#include "base/str.h"
#include "check/plugin/findings.h"

/* Stands for the work-item in an async copy. */
#define WHOLE_GROUP UINT32_MAX

struct access {
    uint32_t epoch; /* 0: none yet */
    uint32_t item;
    uint32_t site : 30;
    bool several : 1; /* other work-items did the same in that epoch */
    bool mixed : 1;   /* atomics whose order matters have been applied here */
};

static const char *const verbs[] = { "reads", "writes", "applies an atomic to" };

static const struct clock *clock_of(const struct run *run, const struct object *object)
{
    return object->space == SPACE_LOCAL ? &run->local_clock : &run->global_clock;
}

static struct access access_now(const struct run *run, const struct site *site, struct span span)
{
    return (struct access){ .epoch = clock_of(run, span.object)->now,
                            .item = run->item ? run->item->index : WHOLE_GROUP,
                            .site = site_index(&run->program, site) };
}

static bool unordered(const struct clock *clock, const struct access *old, uint32_t item)
{
    if (old->epoch == clock->now)
        return old->item != item || old->several;
    return old->epoch != 0 && old->epoch < clock->group_start;
}

static struct label actor_label(const struct run *run, uint32_t item)
{
    return item == WHOLE_GROUP ? (struct label){ "an async copy" } : item_label(run, item);
}

static void report(struct run *run, struct site *site, enum access_kind kind, struct span span,
                   const struct access *old, enum access_kind old_kind)
{
    struct site *other = &run->program.sites[old->site];
    site->raced = other->raced = true;
    if (site->said & 1U << PROBLEM_DATA_RACE)
        return;

    const uint32_t item = access_now(run, site, span).item;
    const bool same_group = old->epoch >= clock_of(run, span.object)->group_start;
    find(run, PROBLEM_DATA_RACE, site,
         "%s %s byte %zu of %s at line %" PRIu32 ", and %s %s it at line %" PRIu32 "%s",
         actor_label(run, item).text, verbs[kind], span.offset, object_label(span.object).text,
         site->place.line,
         old->item == item ? "another work-item" : actor_label(run, old->item).text,
         verbs[old_kind], other->place.line,
         same_group ? ", with no barrier for that memory between them" : " in another work-group");
}

/* `data` is NULL, or what is being written: bytes that it leaves as they are do not count. */
static void check(struct run *run, struct site *site, enum access_kind kind, struct span span,
                  enum access_kind old_kind, const uint8_t *data)
{
    const struct access *olds = span.object->accesses[old_kind];
    if (!olds)
        return;
    const struct clock *clock = clock_of(run, span.object);
    const uint32_t item = access_now(run, site, span).item;
    for (size_t i = 0; i < span.size; i++) {
        const size_t at = span.offset + i;
        if (unordered(clock, &olds[at], item) && !(data && data[i] == span.object->data[at])) {
            report(run, site, kind, (struct span){ span.object, at, 1 }, &olds[at], old_kind);
            return;
        }
    }
}

static struct access *accesses_at(struct span span, enum access_kind kind)
{
    struct object *object = span.object;
    if (!object->accesses[kind])
        object->accesses[kind] = xcalloc(object->size + 1, sizeof(struct access));
    return object->accesses[kind] + span.offset;
}

static void record(const struct run *run, const struct site *site, enum access_kind kind,
                   struct span span)
{
    const struct clock *clock = clock_of(run, span.object);
    struct access now = access_now(run, site, span);
    struct access *olds = accesses_at(span, kind);
    for (size_t i = 0; i < span.size; i++) {
        now.mixed = olds[i].mixed;
        if (unordered(clock, &olds[i], now.item))
            olds[i].several = true;
        else
            olds[i] = now;
    }
}

void race_read(struct run *run, struct site *site, struct span span)
{
    check(run, site, ACCESS_READ, span, ACCESS_WRITE, NULL);
    check(run, site, ACCESS_READ, span, ACCESS_ATOMIC, NULL);
    record(run, site, ACCESS_READ, span);
}

void race_write(struct run *run, struct site *site, struct span span, const uint8_t *data)
{
    check(run, site, ACCESS_WRITE, span, ACCESS_READ, NULL);
    check(run, site, ACCESS_WRITE, span, ACCESS_WRITE, data);
    check(run, site, ACCESS_WRITE, span, ACCESS_ATOMIC, NULL);
    record(run, site, ACCESS_WRITE, span);
}

static const char *operation_of(const struct site *atomic)
{
    const char *name = strchr(atomic->builtin, '_') + 1;
    return str_has_word("sub inc dec", name) ? "add" : name;
}

/* Whether the two leave the same in memory in either order, and nobody sees which came first. */
static bool commute(const struct site *a, const struct site *b)
{
    const char *operation = operation_of(a);
    if (LLVMGetFirstUse(a->result.value) || LLVMGetFirstUse(b->result.value) ||
        str_ends(operation, "xchg"))
        return false;
    return str_eq(operation, operation_of(b)) && a->result.size == b->result.size &&
           (a->type == b->type || !str_has_word("min max", operation));
}

void race_atomic(struct run *run, struct site *site, struct span span)
{
    check(run, site, ACCESS_ATOMIC, span, ACCESS_READ, NULL);
    check(run, site, ACCESS_ATOMIC, span, ACCESS_WRITE, NULL);

    struct access *old = accesses_at(span, ACCESS_ATOMIC);
    if (old->epoch && !old->mixed)
        old->mixed = !commute(&run->program.sites[old->site], site);
    if (old->mixed && unordered(clock_of(run, span.object), old, run->item->index))
        find(run, DEPENDS_ATOMIC_ORDER, site,
             "the result depends on the order in which work-items reach %s", site->builtin);
    record(run, site, ACCESS_ATOMIC, span);
}
