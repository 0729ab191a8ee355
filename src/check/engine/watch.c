#include "check/engine/watch.h"

#include <inttypes.h>

#include "check/engine/findings.h"

#define TOUCHES_MAX (1u << 16)

struct touch {
    uint64_t at, end;
    uint32_t object; /* its owner, and its life */
    uint32_t line;
    bool side, writes;
};

struct watch {
    uint32_t number;
    uint32_t object, outer; /* of a parameter; and the one on which its argument was based */
    bool is_active, side;
    uint32_t sides; /* one bit for each that has touched anything, and one if any wrote */
    struct touch *touches;
    size_t n_touches, capacity;
};

struct watches {
    struct watch *parameters, *suspects;
    size_t n_parameters, parameters_made, n_suspects, n_active;
};

void watches_free(struct watches *w)
{
    if (!w)
        return;
    for (size_t i = 0; i < w->parameters_made; i++)
        free(w->parameters[i].touches);
    for (size_t i = 0; i < w->n_suspects; i++)
        free(w->suspects[i].touches);
    free(w->parameters);
    free(w->suspects);
    free(w);
}

static struct watches *watches_of(struct item *item)
{
    return item->watches = item->watches ? item->watches : xcalloc(1, sizeof *item->watches);
}

static void set_care(struct item *item)
{
    const bool any = item->watches->n_parameters || item->watches->n_active;
    item->care = any ? item->care | CARE_WATCHING : item->care & ~(uint32_t)CARE_WATCHING;
}

static int compare_touches(const void *a, const void *b)
{
    const struct touch *x = a, *y = b;
    return x->object != y->object ? (x->object > y->object) - (x->object < y->object)
                                  : (x->at > y->at) - (x->at < y->at);
}

/* Finds two that overlap, from different sides, one of them writing. */
static bool find_conflict(struct watch *w, const struct touch *ret[static 2])
{
    if (w->sides != 7)
        return false;
    qsort(w->touches, w->n_touches, sizeof *w->touches, compare_touches);
    const struct touch *longest[2][2] = { 0 };
    for (const struct touch *t = w->touches; t < w->touches + w->n_touches; t++) {
        for (size_t writes = !t->writes; writes < 2; writes++) {
            ret[t->side] = t;
            ret[!t->side] = longest[!t->side][writes];
            if (ret[!t->side] && ret[!t->side]->object == t->object && ret[!t->side]->end > t->at)
                return true;
        }
        const struct touch **own = &longest[t->side][t->writes];
        if (!*own || (*own)->object != t->object || (*own)->end < t->end)
            *own = t;
    }
    return false;
}

static void check_parameter(struct item *item, struct watch *w)
{
    const struct touch *pair[2];
    if (find_conflict(w, pair))
        run_find(item_run(item), FINDING_UNDEFINED, "restrict", pair[1]->line,
                 "%s byte %" PRIu64 " of %s through a restrict pointer, and line %" PRIu32
                 " %s it through another (work-item %s)",
                 pair[1]->writes ? "writes" : "reads",
                 MAX(pair[0]->at, pair[1]->at) % MAX(item->objects[w->object].storage->size, 1),
                 item->objects[w->object].unset->text, pair[0]->line,
                 pair[0]->writes ? "writes" : "reads",
                 item_label(item_run(item), item->global_id).text);
    w->n_touches = w->sides = 0;
}

static void check_suspect(struct item *item, struct watch *w)
{
    const struct touch *pair[2];
    if (!find_conflict(w, pair) && w->n_touches < TOUCHES_MAX)
        return;
    run_find(item_run(item), FINDING_DOUBT, "evaluation-order", w->outer,
             "a call may change %s before or after the rest of the expression uses it; give the "
             "call a statement of its own",
             w->n_touches < TOUCHES_MAX ? item->objects[pair[0]->object & OBJECT_MASK].unset->text
                                        : "memory");
    w->n_touches = w->sides = 0;
}

static void add_touch(struct watch *w, struct touch t)
{
    w->sides |= 1u << t.side | (uint32_t)t.writes << 2;
    for (size_t i = w->n_touches; i > 0 && i + 8 > w->n_touches; i--) {
        struct touch *near = &w->touches[i - 1];
        if (near->object == t.object && near->side == t.side && near->writes == t.writes &&
            near->at <= t.end && t.at <= near->end) {
            near->at = MIN(near->at, t.at);
            near->end = MAX(near->end, t.end);
            return;
        }
    }
    if (w->n_touches == w->capacity)
        w->touches = xrealloc(w->touches, (w->capacity = 2 * w->capacity + 8) * sizeof t);
    w->touches[w->n_touches++] = t;
}

/* A pointer whose history is lost gets the benefit of the doubt. */
static bool is_based_on(const struct watches *all, const struct lane *pointer, size_t watch)
{
    uint32_t number = pointer->tag >> TAG_CAUSE_SHIFT;
    if (lane_knowledge(pointer) != POINTER)
        return true;
    for (size_t i = all->n_parameters; i-- > 0;) {
        if (all->parameters[i].number != number)
            continue;
        if (i <= watch)
            return i == watch;
        number = all->parameters[i].outer;
    }
    return number != 0;
}

void watch_access(struct item *item, const struct op *op, const struct lane *pointer,
                  const struct object *o, uint64_t at, uint64_t size, bool writes)
{
    struct watches *all = item->watches;
    const uint64_t start = at - o->stride * item->copy;
    struct touch t = { start,          start + size, o->owner | (pointer->extra & ~OBJECT_MASK),
                       op->site->line, false,        writes };
    for (size_t i = 0; i < all->n_parameters; i++) {
        struct watch *w = &all->parameters[i];
        if (w->object != o->owner)
            continue;
        t.side = is_based_on(all, pointer, i);
        add_touch(w, t);
        if (w->n_touches == TOUCHES_MAX)
            check_parameter(item, w);
    }
    for (size_t i = 0; all->n_active && i < all->n_suspects; i++) {
        t.side = all->suspects[i].side;
        if (all->suspects[i].is_active && all->suspects[i].n_touches < TOUCHES_MAX)
            add_touch(&all->suspects[i], t);
    }
}

const struct op *op_restrict(const struct op *op, struct item *item)
{
    if (item_explores(item))
        return op + 1;
    struct watches *all = watches_of(item);
    if (all->n_parameters == all->parameters_made)
        (void)PUSH(all->parameters, all->parameters_made);
    struct watch *w = &all->parameters[all->n_parameters++];
    struct lane *pointer = slot(item, op->a);
    const bool known = lane_knowledge(pointer) == POINTER;
    w->number = op->number;
    w->object = known ? item->objects[pointer->extra & OBJECT_MASK].owner : 0;
    w->outer = pointer->tag >> TAG_CAUSE_SHIFT;
    if (known)
        pointer->tag = tag_make(POINTER, op->number) | (pointer->tag & TAG_OUTSIDE);
    set_care(item);
    return op + 1;
}

const struct op *op_unrestrict(const struct op *op, struct item *item)
{
    if (item_explores(item))
        return op + 1;
    for (uint32_t i = 0; i < op->number; i++)
        check_parameter(item, &item->watches->parameters[--item->watches->n_parameters]);
    set_care(item);
    return op + 1;
}

/* Only the expressions that are being evaluated need a watch, so they share a few. */
static struct watch *watch_of_suspect(struct item *item, const struct op *op)
{
    struct watches *all = watches_of(item);
    struct watch *spare = NULL;
    for (struct watch *w = all->suspects; w && w < all->suspects + all->n_suspects; w++) {
        if (w->number == op->number)
            return w;
        if (!w->is_active && w->object >= item->depth && w->outer != op->y.mask)
            spare = w;
    }
    spare = spare && all->n_suspects >= 64 ? spare : PUSH(all->suspects, all->n_suspects);
    spare->number = op->number;
    spare->object = item->depth;
    spare->outer = (uint32_t)op->y.mask;
    spare->n_touches = spare->sides = 0;
    return spare;
}

const struct op *op_suspect_open(const struct op *op, struct item *item)
{
    if (!item_explores(item)) {
        struct watch *w = watch_of_suspect(item, op);
        w->n_touches = w->sides = 0;
    }
    return op + 1;
}

const struct op *op_suspect_enter(const struct op *op, struct item *item)
{
    if (item_explores(item))
        return op + 1;
    struct watch *w = watch_of_suspect(item, op);
    w->is_active = true;
    w->side = op->variant;
    item->watches->n_active++;
    set_care(item);
    return op + 1;
}

const struct op *op_suspect_leave(const struct op *op, struct item *item)
{
    if (item_explores(item))
        return op + 1;
    struct watch *w = watch_of_suspect(item, op);
    w->is_active = false;
    item->watches->n_active--;
    set_care(item);
    check_suspect(item, w);
    return op + 1;
}

/* Of a granule: the first view that touched it, and these. */
enum { VIEW_FIRST = 0xff, VIEW_OTHERS = 0x100, VIEW_WRITTEN = 0x200, VIEW_RESTRICT = 0x400 };

bool watch_view(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                uint64_t size, bool writes)
{
    struct storage *s = o->storage;
    const uint32_t bit = 1u << o->view % 32;
    if (!(s->views_used & bit))
        s->views_used |= bit;
    if (writes && !(s->views_written & bit))
        s->views_written |= bit;
    for (uint64_t g = at >> o->shift; g <= (at + size - 1) >> o->shift; g++) {
        uint32_t seen = s->views[g] ? s->views[g] : o->view;
        seen |= ((seen & VIEW_FIRST) != o->view ? VIEW_OTHERS : 0) | (writes ? VIEW_WRITTEN : 0) |
                (o->is_restrict ? VIEW_RESTRICT : 0);
        s->views[g] = (uint16_t)seen;
        if (seen & VIEW_OTHERS && seen & VIEW_WRITTEN)
            return fatal(item, op, seen & VIEW_RESTRICT ? "restrict" : "sub-buffer",
                         "byte %" PRIu64 " of %s is also used through another argument, and is "
                         "written, though %s",
                         (g << o->shift) - o->start, o->unset->text,
                         seen & VIEW_RESTRICT ? "one of them is restrict"
                                              : "they are different memory objects");
    }
    return true;
}
