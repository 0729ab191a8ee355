/* A pointer points into a variable that was declared before it, and is never compared. */
#include "fuzz/sources/generator/generator.h"

enum { TRIES = 8 };

/* Only an access through the union itself may read what another member wrote. */
static bool is_in_union(const struct place *place)
{
    const struct shape *shape = place->variable.shape;
    for (size_t i = 0; shape->kind != SHAPE_NUMBER && shape->kind != SHAPE_UNION; i++)
        shape = shape->parts[place->fields[i]];
    return shape->kind == SHAPE_UNION;
}

static struct place pick_target(struct generator *g)
{
    for (;;) {
        const struct place place = pick_place(g, ACCESS_POINT);
        if (!is_in_union(&place))
            return place;
    }
}

/* One that a pointer to that type in that memory can point to. */
static bool find_target(struct generator *g, struct value_type type, enum memory memory,
                        struct place *ret)
{
    for (uint32_t n = TRIES; n > 0; n--) {
        *ret = pick_target(g);
        if (same_type(ret->type, type) && (memory == IN_ANY || ret->variable.memory == memory))
            return true;
    }
    return false;
}

static void write_address(struct generator *g, const struct place *place, enum memory memory)
{
    say(g, place->type, "%s&", memory == IN_ANY ? "($T *)" : "");
    write_place(g, place, 1);
}

const char *pick_address(struct generator *g, struct value_type type)
{
    const enum memory memory = has(g, FEATURE(GENERIC)) ? IN_ANY : IN_PRIVATE;
    struct place place;
    if (one_in(g, 3) || !find_target(g, type, memory, &place))
        return keep(g, xasprintf("&%s", declare(g, type, "$E")));
    const size_t start = g->out.length;
    write_address(g, &place, memory);
    return take_back(g, start);
}

void write_pointer(struct generator *g, struct context c)
{
    (void)c;
    const struct place target = pick_target(g);
    const enum memory memory = has(g, FEATURE(GENERIC)) ? IN_ANY : target.variable.memory;
    struct place other;
    const bool chooses = has_any(g, FEATURE(BRANCHES) | FEATURE(GENERIC)) && !one_in(g, 3) &&
                         find_target(g, target.type, memory, &other);
    const char *name = new_name(g);
    say(g, target.type, "%s $T *%s = %s", memory_name(memory), name, chooses ? "$c ? " : "");
    write_address(g, &target, memory);
    if (chooses) {
        buf_adds(&g->out, " : ");
        write_address(g, &other, memory);
    }
    buf_adds(&g->out, ";");
    const bool is_mixed = chooses && other.variable.memory != target.variable.memory;
    add_variable(g, keep(g, xasprintf("(*%s)", name)), number_shape(g, target.type), ACCESS_POINT)
        ->memory = is_mixed ? IN_ANY : target.variable.memory;
}

/* Only to the memory that it is in: a device with one flat memory may answer for the others too. */
void write_space_cast(struct generator *g, struct context c)
{
    const struct place target = pick_target(g);
    const enum memory memory = target.variable.memory;
    if (memory == IN_ANY) {
        write_pointer(g, c);
        return;
    }
    const char *name = new_name(g), *space = memory == IN_PRIVATE ? "private" : memory_name(memory);
    if (one_in(g, 2))
        say(g, target.type, "%s $T *%s = to_%s(", space, name, space);
    else
        say(g, target.type, "%s $T *%s = (%s $T *)(", space, name, space);
    write_address(g, &target, IN_ANY);
    buf_adds(&g->out, ");");
    add_variable(g, keep(g, xasprintf("(*%s)", name)), number_shape(g, target.type), ACCESS_POINT)
        ->memory = memory;
}
