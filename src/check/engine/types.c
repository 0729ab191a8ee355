#include "check/engine/types.h"

#include "check/engine/findings.h"

/* Follows `outer` down through its members. -1 if it never passes through the base of `inner`. */
static int32_t contains(const struct program *p, struct access outer, const struct access *inner)
{
    while (outer.base != inner->base) {
        const struct access_type *type = &p->types[outer.base];
        size_t i = type->n_members;
        while (i > 0 && type->members[i - 1].offset > outer.offset)
            i--;
        if (i == 0)
            return -1;
        outer.base = type->members[i - 1].type;
        outer.offset -= type->members[i - 1].offset;
    }
    return outer.offset == inner->offset;
}

void types_check(struct item *item, const struct op *op, const struct object *o, uint32_t written)
{
    const struct program *p = item_run(item)->program;
    const struct access *a = &p->accesses[op->site->access], *b = &p->accesses[written];
    if (a->scalar == b->scalar && (contains(p, *a, b) > 0 || contains(p, *b, a) > 0))
        return;
    const bool by_struct = a->scalar == b->scalar;
    problem(item, op, "aliasing",
            "reads as %s what was stored in %s as %s; use as_TYPE, or name the members of a union",
            p->types[by_struct ? a->base : a->scalar].name, o->unset->text,
            p->types[by_struct ? b->base : b->scalar].name);
}
