#include "reduce/wrong.h"

#include "check/bounds.h"
#include "check/narrow.h"

static bool uses_local_memory(const struct check *v)
{
    for (uint32_t i = 0; v->tree && i < v->tree->tokens.count; i++)
        if (token_in(&v->tree->tokens, i, "local __local"))
            return true;
    return false;
}

static bool is_wrong_only_in_zeros(const struct check *v, const struct place *p, const uint8_t *got)
{
    const uint8_t *right = place_actual(p, v->execution);
    const enum scalar scalar = p->arg->out.type.scalar;
    for (size_t i = 0; i < place_components(p); i++)
        if (scalar_bits(scalar, right + data_offset(&p->arg->out, i)) != 0 &&
            bounds_allow(v, p, i, got) == FORBIDDEN)
            return false;
    return true;
}

static void set_spot(struct candidate *k, const struct place *p, size_t component,
                     const uint8_t *got)
{
    k->spot = (struct spot){ .launch = p->launch, .in_argument = p->arg != NULL };
    free(MOVE(k->got));
    if (!p->arg)
        return;
    k->spot.argument = p->arg->index;
    k->spot.item = narrow_find_writer(k->check, p, component);
    k->spot.may_be_stale = uses_local_memory(k->check) && is_wrong_only_in_zeros(k->check, p, got);
    k->got = xmemdup(got, data_size(&p->arg->out));
}

bool wrong_find_value(struct candidate *k, const struct execution *e)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(k->c, &count);
    for (const struct place *p = places; p && p < places + count; p++) {
        const uint8_t *got = place_actual(p, e);
        const struct tally t =
            got && bounds_exist(k->check, p) ? bounds_tally(k->check, p, got) : (struct tally){ 0 };
        if (t.forbidden > 0) {
            set_spot(k, p, t.first_forbidden, got);
            return true;
        }
    }
    return false;
}

bool wrong_find_stray_write(struct candidate *k, const struct execution *e)
{
    for (size_t i = 0; e->launches && i < e->n_launches; i++) {
        if (e->launches[i].guard_hit) {
            k->spot = (struct spot){ .launch = i };
            return true;
        }
    }
    return false;
}
