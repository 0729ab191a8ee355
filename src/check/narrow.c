#include "check/narrow.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "check/bounds.h"
#include "check/prepare.h"
#include "lang/spirv/module.h"
#include "lang/spirv/settle.h"

const uint32_t *narrow_writers(const struct check *v, const struct place *p)
{
    const struct checked_launch *l = v->execution ? &v->launches[p->launch] : NULL;
    for (size_t i = 0; l && i < l->n_outputs; i++)
        if (l->outputs[i].index == p->arg->index)
            return l->outputs[i].writers;
    return NULL;
}

static uint64_t guess_writer(const struct place *p, size_t component)
{
    const uint64_t items = launch_items(&p->c->launches[p->launch]);
    const uint64_t element = component / p->arg->out.type.width, count = p->arg->out.count;
    /* A launch is often rounded up, and an item often writes several neighbours. */
    return count < 2 * items ? MIN(element, items - 1) : element / (count / items) % items;
}

uint64_t narrow_find_writer(const struct check *v, const struct place *p, size_t component)
{
    const uint32_t *writers = narrow_writers(v, p);
    return writers && writers[component] < launch_items(&p->c->launches[p->launch])
               ? writers[component]
               : guess_writer(p, component);
}

size_t narrow_first_written(const uint32_t *writers, const struct place *p)
{
    for (size_t i = 0; writers && i < place_components(p); i++)
        if (writers[i] != NO_WRITER)
            return i;
    return 0;
}

/* The first work-item of the group that writes so much further on than the first; or UINT64_MAX. */
static uint64_t tile_at(const struct tiling *t, size_t start, uint64_t distance)
{
    uint64_t item = 0;
    for (uint64_t limit = UINT64_MAX;;) {
        size_t widest = 3;
        for (size_t d = 0; d < 3; d++)
            if (t->next[d] > start && t->next[d] < limit &&
                (widest == 3 || t->next[d] > t->next[widest]))
                widest = d;
        if (widest == 3)
            return distance == 0 ? item : UINT64_MAX;
        limit = t->next[widest];
        uint64_t items = t->group[widest];
        const uint64_t groups =
            MIN(distance / (limit - start), (t->whole->global[widest] - 1) / items);
        for (size_t d = 0; d < widest; d++)
            items *= t->whole->global[d];
        item += groups * items;
        distance -= groups * (limit - start);
    }
}

uint64_t narrow_find_tile(const struct tiling *t, const struct place *p, size_t component)
{
    const size_t start = narrow_first_written(t->writers, p);
    for (size_t i = start; t->writers && i <= component; i++) {
        const uint64_t item =
            t->writers[i] == NO_WRITER ? UINT64_MAX : tile_at(t, start, component - i);
        if (item != UINT64_MAX)
            return item;
    }
    return guess_writer(p, component);
}

static double gap_at(const struct arg *arg, size_t component, const uint8_t *a, const uint8_t *b)
{
    if (component_equal(arg, component, a, b))
        return 0;
    const enum scalar scalar = arg->out.type.scalar;
    const size_t at = data_offset(&arg->out, component);
    const double x = scalar_is_float(scalar) ? scalar_real(scalar, a + at) : NAN;
    const double y = scalar_is_float(scalar) ? scalar_real(scalar, b + at) : NAN;
    return isfinite(x - y) ? fabs(x - y) : INFINITY;
}

void narrow_widen(struct gap *widest, const struct place *p, const uint8_t *a, const uint8_t *b)
{
    for (size_t i = 0; p->arg && a && b && i < p->arg->out.count * p->arg->out.type.width; i++) {
        const double size = gap_at(p->arg, i, a, b);
        if (size > widest->size)
            *widest = (struct gap){ p, i, size };
    }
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

char *narrow_shift_source(const char *source, const struct group_shift *shift)
{
    struct buf out = { 0 };
    add_shift(&out, source, "get_global_size", '+', shift->other_items);
    add_shift(&out, source, "get_global_offset", '-', shift->start);
    if (shift->whole->has_local) {
        add_shift(&out, source, "get_group_id", '+', shift->group);
        add_shift(&out, source, "get_num_groups", '+', shift->other_groups);
    }
    if (strstr(source, "get_global_linear_id"))
        buf_addf(&out,
                 "#define get_global_linear_id() (get_global_id(0) + %" PRIu64
                 "u * (get_global_id(1) + %" PRIu64 "u * get_global_id(2)))\n",
                 shift->whole->global[0], shift->whole->global[1]);
    buf_adds(&out, source);
    return buf_take(&out);
}

/* What a load of a whole built-in variable is off by; NULL if it is right as it is. */
static const uint64_t *shift_of(const struct instruction *i, const struct group_shift *shift)
{
    const bool has_local = shift->whole->has_local;
    const bool is_whole = instruction_is(i, "Load") && instruction_is(i->type, "TypeVector");
    const char *name =
        instruction_word(instruction_decoration(
                             is_whole ? pointer_root(instruction_operand(i, 0)) : NULL, "BuiltIn"),
                         2);
    return str_eq(name, "GlobalSize")      ? shift->other_items
           : str_eq(name, "GlobalOffset")  ? shift->start
           : !has_local                    ? NULL
           : str_eq(name, "WorkgroupId")   ? shift->group
           : str_eq(name, "NumWorkgroups") ? shift->other_groups
                                           : NULL;
}

char *narrow_shift_module(const char *source, const struct group_shift *shift)
{
    AUTO_ASSEMBLY a;
    assembly_read(source, &a);
    AUTO_BUF out = { 0 };
    const char *rest = source;
    FOR_INSTRUCTIONS (i, &a.module) {
        const uint64_t *by = shift_of(i, shift);
        if (!by)
            continue;
        buf_add(&out, rest, (size_t)(source + a.tokens.items[i->first].begin - rest));
        rest = source + a.tokens.items[i->last].end;
        for (size_t d = 0; d < 3; d++)
            buf_addf(&out, "%s_by%zu = OpConstant %s %" PRIu64 "\n", i->id, d,
                     instruction_word(i->type, 0), by[d]);
        buf_addf(&out, "%s_by = OpConstantComposite %s %s_by0 %s_by1 %s_by2\n", i->id, i->type->id,
                 i->id, i->id, i->id);
        buf_addf(&out, "%s_own = OpLoad %s %s\n%s = Op%s %s %s_own %s_by", i->id, i->type->id,
                 i->words[0], i->id, by == shift->start ? "ISub" : "IAdd", i->type->id, i->id,
                 i->id);
    }
    buf_adds(&out, rest);
    return spirv_settle(buf_text(&out), NULL);
}

struct kernel_case *narrow_to_group(const struct kernel_case *c, size_t launch, uint64_t item,
                                    uint64_t span)
{
    const struct launch *whole = &c->launches[launch];
    struct group_shift shift = { .whole = whole };
    uint64_t size[3];
    for (size_t d = 0; d < 3; d++) {
        const uint64_t local = MAX(whole->has_local ? whole->local[d] : d == 0 ? span : 1, 1);
        const uint64_t global = MAX(whole->global[d], 1);
        shift.group[d] = item % global / local;
        shift.start[d] = shift.group[d] * local;
        size[d] = MIN(local, global - shift.start[d]);
        shift.other_groups[d] = (global - 1) / local;
        shift.other_items[d] = global - size[d];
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
    case_set_source(narrow, c->language->shift(c->source, &shift));
    for (size_t d = 0; d < 3; d++) {
        l->offset[d] = (whole->has_offset ? whole->offset[d] : 0) + shift.start[d];
        l->has_offset |= l->offset[d] != 0;
        l->global[d] = size[d];
        l->local[d] = l->has_local ? size[d] : l->local[d];
    }
    return narrow;
}
