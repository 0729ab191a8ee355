/* The worst value is the one that takes the greatest part of what it is allowed. */
#include "fuzz/sources/builtins/scores.h"

#include <math.h>
#include <pthread.h>

struct score {
    char *builtin;
    enum scalar scalar;
    size_t values, wrong, free, untested;
    struct miss worst;
    bool is_wrong;
    double usual; /* what is shown as allowed if there has been no error */
    int64_t lead;
    char *operands; /* of the worst; NULL if no value has a bound */
};

struct scores {
    pthread_mutex_t lock;
    struct score *items;
    size_t count;
};

struct scores *scores_new(void)
{
    struct scores *s = xcalloc(1, sizeof *s);
    pthread_mutex_init(&s->lock, NULL);
    return s;
}

void scores_free(struct scores *s)
{
    if (!s)
        return;
    for (size_t i = 0; i < s->count; i++) {
        free(s->items[i].builtin);
        free(s->items[i].operands);
    }
    pthread_mutex_destroy(&s->lock);
    free(s->items);
    free(s);
}

static struct score *score_of(struct scores *s, const struct trial *t)
{
    struct overload scalar = t->overload;
    scalar.type.width = 1;
    AUTO_FREE char *name = overload_name(&scalar);
    for (size_t i = 0; i < s->count; i++)
        if (s->items[i].scalar == scalar.type.scalar && str_eq(s->items[i].builtin, name))
            return &s->items[i];
    struct score *score = PUSH(s->items, s->count);
    score->builtin = MOVE(name);
    score->scalar = scalar.type.scalar;
    return score;
}

static bool is_worse(const struct score *score, struct miss m, bool is_wrong)
{
    const struct miss old = score->worst;
    if (!score->operands || is_wrong != score->is_wrong)
        return !score->operands || is_wrong;
    if (is_wrong || m.error == 0 || old.error == 0)
        return m.error > old.error;
    const double part = m.error / m.allowed, old_part = old.error / old.allowed;
    return part > old_part || (part == old_part && m.error > old.error);
}

/* Finds the allowance that most values have, if there is one. */
static void vote(struct score *score, double allowed)
{
    score->usual = score->lead == 0 ? allowed : score->usual;
    score->lead += allowed == score->usual ? 1 : -1;
}

static uint32_t symptom_of_value(enum scalar s, const uint8_t *bytes)
{
    static const double least_normals[] = { 0x1p-14, 0x1p-126, 0x1p-1022 };
    const double x = fabs(scalar_real(s, bytes));
    return !scalar_is_float(s) ? (scalar_is_signed(s) ? SYMPTOM_SIGNED : SYMPTOM_UNSIGNED)
           : isnan(x)          ? SYMPTOM_NAN
           : isinf(x)          ? SYMPTOM_INFINITY
           : x == 0            ? SYMPTOM_ZERO
           : x < least_normals[s - SCALAR_HALF] ? SYMPTOM_DENORMAL
                                                : SYMPTOM_HALF << (s - SCALAR_HALF);
}

/* That of the most special operand. */
static uint32_t symptom_of(const struct part *part, size_t element, uint32_t lane)
{
    uint32_t all = 0;
    for (size_t slot = 1; slot < MAX_SLOTS && part->operands.values[slot].bytes; slot++) {
        const struct value_type type = part->operands.values[slot].type;
        all |= symptom_of_value(type.scalar, operands_at(&part->operands, slot,
                                                         element * type.width + lane % type.width));
    }
    return prototype_only_moves(part->trial->overload.prototype) ? SYMPTOM_MOVED : all & (0 - all);
}

/* Where the checker knows a zero exactly, OpenCL has said which it is. */
static bool is_other_zero(const struct check *v, const struct place *p, size_t component,
                          const uint8_t *got)
{
    const enum scalar s = p->arg->out.type.scalar;
    const size_t at = data_offset(&p->arg->out, component);
    const uint8_t *ours = place_actual(p, v->execution) + at;
    return scalar_is_float(s) && scalar_real(s, ours) == 0 && scalar_real(s, got + at) == 0 &&
           scalar_bits(s, ours) != scalar_bits(s, got + at) && !bounds_cause(v, p, component);
}

static void note_fault(struct fault *fault, uint32_t symptom, size_t element)
{
    fault->element = fault->symptoms ? fault->element : element;
    fault->symptoms |= symptom;
}

static void score_output(struct score *score, const struct part *part, uint32_t width,
                         const struct check *v, const struct place *p, const uint8_t *got,
                         struct faults *faults)
{
    for (size_t i = 0; i < place_components(p); i++) {
        const size_t element = i / width;
        const uint32_t lane = (uint32_t)(i % width);
        const bool is_forbidden = bounds_allow(v, p, i, got) == FORBIDDEN;
        const bool is_wrong = is_forbidden || is_other_zero(v, p, i, got);
        if (is_wrong)
            note_fault(is_forbidden ? &faults->value : &faults->sign,
                       is_forbidden ? symptom_of(part, element, lane) : SYMPTOM_OTHER_ZERO,
                       element);
        const struct miss m = bounds_measure(v, p, i, got);
        score->values++;
        score->wrong += is_wrong;
        score->free += isinf(m.allowed) != 0;
        if (isinf(m.allowed))
            continue;
        vote(score, m.allowed);
        if (!is_worse(score, m, is_wrong))
            continue;
        score->worst = m;
        score->is_wrong = is_wrong;
        free(score->operands);
        score->operands = part_describe(part, element, lane);
    }
}

struct faults scores_add(struct scores *s, const struct part *part, const struct kernel_case *c,
                         const struct check *v, const struct execution *e)
{
    const struct overload *o = &part->trial->overload;
    struct faults faults = { 0 };
    struct score unkept = { 0 };
    if (s)
        pthread_mutex_lock(&s->lock);
    struct score *score = s ? score_of(s, part->trial) : &unkept;
    for (size_t slot = 0; o->prototype->slots[slot]; slot++) {
        if (!slot_is_written(o->prototype, slot))
            continue;
        const struct place p = { c, 0, launch_arg(c->launches, part->outputs[slot]) };
        score_output(score, part, overload_slot(o, slot).width, v, &p, place_actual(&p, e),
                     &faults);
    }
    if (s)
        pthread_mutex_unlock(&s->lock);
    free(unkept.operands);
    return faults;
}

void scores_add_untested(struct scores *s, const struct trial *t)
{
    pthread_mutex_lock(&s->lock);
    score_of(s, t)->untested++;
    pthread_mutex_unlock(&s->lock);
}

static json_t *json_distance(const struct score *score, double distance)
{
    return !score->operands || isinf(distance) ? json_null()
           : distance < 0x1p53                 ? json_integer((json_int_t)distance)
                                               : json_real(distance);
}

void scores_list(struct scores *s, const char *driver, json_t *rows)
{
    pthread_mutex_lock(&s->lock);
    for (const struct score *r = s->items; r && r < s->items + s->count; r++)
        json_array_append_new(
            rows,
            json_pack(
                "{ss ss ss so so ss? sI sI sI sI}", "driver", driver, "builtin", r->builtin, "type",
                scalar_name(r->scalar), "error", json_distance(r, r->worst.error), "allowed",
                json_distance(r, r->is_wrong || r->worst.error > 0 ? r->worst.allowed : r->usual),
                "operands", r->operands, "values", (json_int_t)r->values, "wrong",
                (json_int_t)r->wrong, "free", (json_int_t)r->free, "untested",
                (json_int_t)r->untested));
    pthread_mutex_unlock(&s->lock);
}
