#include "check/narrow.h"

#include <inttypes.h>
#include <string.h>

#include "check/prepare.h"

uint64_t narrow_find_writer(const struct check *v, const struct place *p, size_t component)
{
    const struct checked_launch *l = v->execution ? &v->launches[p->launch] : NULL;
    const uint64_t items = launch_items(&p->c->launches[p->launch]);
    for (size_t i = 0; l && i < l->n_outputs; i++) {
        const struct bounded_output *b = &l->outputs[i];
        if (b->index == p->arg->index && b->writers && b->writers[component] < items)
            return b->writers[component];
    }
    const uint64_t element = component / p->arg->out.type.width, count = p->arg->out.count;
    /* A launch is often rounded up, and an item often writes several neighbours. */
    return count < 2 * items ? MIN(element, items - 1) : element / (count / items) % items;
}

/* The call stays, since a constant would let a compiler fold the failure away. */
static void add_shift(struct buf *out, const char *source, const char *function, char sign,
                      const uint64_t by[static 3])
{
    if (!strstr(source, function) || !(by[0] | by[1] | by[2]))
        return;
    buf_addf(out, "#define %s(d) (%s(d)", function, function);
    for (size_t d = 0; d < 3; d++)
        if (by[d])
            buf_addf(out, " %c ((d) == %zu) * %" PRIu64 "u", sign, d, by[d]);
    buf_adds(out, ")\n");
}

struct kernel_case *narrow_to_group(const struct kernel_case *c, size_t launch, uint64_t item,
                                    uint64_t span)
{
    const struct launch *whole = &c->launches[launch];
    uint64_t size[3], start[3], group[3], other_groups[3], other_items[3];
    for (size_t d = 0; d < 3; d++) {
        const uint64_t local = MAX(whole->has_local ? whole->local[d] : d == 0 ? span : 1, 1);
        const uint64_t global = MAX(whole->global[d], 1);
        group[d] = item % global / local;
        start[d] = group[d] * local;
        size[d] = MIN(local, global - start[d]);
        other_groups[d] = (global - 1) / local;
        other_items[d] = global - size[d];
        item /= global;
    }
    if (size[0] * size[1] * size[2] >= launch_items(whole))
        return NULL;

    struct kernel_case *narrow = case_copy(c);
    for (size_t i = c->n_launches; i-- > 0;)
        if (i != launch)
            case_remove_launch(narrow, i);
    case_forget_expectations(narrow);
    struct launch *l = &narrow->launches[0];
    struct buf source = { 0 };
    add_shift(&source, c->source, "get_global_size", '+', other_items);
    add_shift(&source, c->source, "get_global_offset", '-', start);
    if (l->has_local) {
        add_shift(&source, c->source, "get_group_id", '+', group);
        add_shift(&source, c->source, "get_num_groups", '+', other_groups);
    }
    if (strstr(c->source, "get_global_linear_id"))
        buf_addf(&source,
                 "#define get_global_linear_id() (get_global_id(0) + %" PRIu64
                 "u * (get_global_id(1) + %" PRIu64 "u * get_global_id(2)))\n",
                 whole->global[0], whole->global[1]);
    buf_adds(&source, c->source);
    case_set_source(narrow, buf_take(&source));
    for (size_t d = 0; d < 3; d++) {
        l->offset[d] = (whole->has_offset ? whole->offset[d] : 0) + start[d];
        l->has_offset |= l->offset[d] != 0;
        l->global[d] = size[d];
        l->local[d] = l->has_local ? size[d] : l->local[d];
    }
    return narrow;
}
