#include "check/engine/objects.h"

#include "check/engine/order.h"
#include "check/engine/pointers.h"
#include "check/engine/sampler.h"
#include "check/engine/shadow.h"
#include "driver/outcome.h"

/* That of the largest type, which every device gives its buffers. */
#define ARGUMENT_ALIGNMENT 128
/* piglit's runner gives a local pointer this much for NULL. */
#define NULL_LOCAL_BYTES 8

void kept_clear(struct kept *k)
{
    for (size_t i = 0; i < k->count; i++)
        storage_free(k->storages[i]);
    free(k->storages);
    *k = (struct kept){ 0 };
}

static bool is_kept(const struct variable *v)
{
    return v->space == SPACE_GLOBAL && !v->is_constant && v->bytes;
}

static uint64_t size_of_argument(const struct run *run, uint32_t index)
{
    const bool is_local = run->program->parameters[index].kind == PARAMETER_LOCAL;
    return run->args[index].kind == ARG_NULL ? NULL_LOCAL_BYTES * is_local : run->args[index].size;
}

void objects_plan(struct run *run)
{
    const struct program *p = run->program;
    run->n_objects = p->n_variables + p->n_parameters;
    run->plans = xcalloc(run->n_objects, sizeof *run->plans);
    for (size_t i = 1; i < p->n_variables; i++) {
        const struct variable *v = &p->variables[i];
        run->plans[i].granule_shift = is_kept(v) ? 0 : v->granule_shift;
        if (v->is_used && v->space != SPACE_PRIVATE)
            run->plans[i].loose = xcalloc(v->size + 8, sizeof *run->plans[i].loose);
    }
    for (uint32_t i = 0; i < p->n_parameters; i++) {
        const struct arg *arg = &run->args[i];
        struct plan *plan = &run->plans[object_of_parameter(run, i)];
        plan->granule_shift = 2;
        plan->is_written = data_size(&arg->in) < arg->size || objects_have_footprint(run, arg);
        plan->loose = xcalloc(size_of_argument(run, i) + 8, sizeof *plan->loose);
    }
}

void objects_forget_plans(struct run *run)
{
    for (size_t i = 0; run->plans && i < run->n_objects; i++)
        free((void *)run->plans[i].loose);
    free(MOVE(run->plans));
}

static bool has_sums(const struct run *run)
{
    return run->settings->freedom[1] & FLOAT_UNSAFE || run->program->regroups;
}

static void give_storage(const struct run *run, struct object *o, uint64_t size)
{
    o->shift = o->plan->granule_shift;
    o->is_tracked = o->space != SPACE_PRIVATE && !(o->is_constant && !o->plan->is_written);
    o->is_locked = o->is_tracked && o->space != SPACE_LOCAL && run->parallel;
    o->storage = storage_new(size, o->shift, o->is_tracked, has_sums(run));
    o->data = o->storage->data;
    o->tags = o->storage->tags;
}

/* Nothing stores to it, so its bytes stay where they are. */
static void lend_bytes(struct object *o, uint8_t *bytes)
{
    o->storage = storage_new(0, 0, false, false);
    o->data = bytes;
}

static struct object object_of_variable(const struct run *run, uint32_t number)
{
    const struct variable *v = &run->program->variables[number];
    return (struct object){ .size = v->size,
                            .alignment = v->alignment,
                            .space = (uint8_t)v->space,
                            .is_constant = v->is_constant,
                            .owner = number,
                            .plan = &run->plans[number],
                            .unset = &v->unset };
}

static void initialise(struct run *run, uint32_t number, const struct kept *kept)
{
    const struct variable *v = &run->program->variables[number];
    const struct storage *before = number < kept->count ? kept->storages[number] : NULL;
    struct object *o = &run->objects[number];
    if (v->is_constant && v->n_patches == 0) {
        lend_bytes(o, v->bytes);
        return;
    }
    o->plan->granule_shift = 0;
    give_storage(run, o, v->size);
    memcpy(o->data, before ? before->data : v->bytes, v->size);
    if (before) {
        memcpy(o->storage->lo, before->lo, v->size);
        memcpy(o->storage->hi, before->hi, v->size);
        memcpy(o->tags, before->tags, v->size * sizeof *o->tags);
    }
    for (const struct patch *p = v->patches; !before && p && p < v->patches + v->n_patches; p++) {
        const struct lane l = pointer_for_memory(run, run->objects, &p->lane);
        shadow_put(o, p->offset, p->size, &l);
    }
}

static struct object object_of_argument(const struct run *run, uint32_t index)
{
    const struct parameter *p = &run->program->parameters[index];
    const uint32_t number = object_of_parameter(run, index);
    return (struct object){ .size = size_of_argument(run, index),
                            .alignment = ARGUMENT_ALIGNMENT,
                            .space = p->kind == PARAMETER_LOCAL ? SPACE_LOCAL
                                     : p->is_constant           ? SPACE_CONSTANT
                                                                : SPACE_GLOBAL,
                            .access = p->is_read_only ? BUFFER_READ_ONLY
                                                      : (uint8_t)run->args[index].access,
                            .is_constant = p->is_constant,
                            .is_restrict = p->is_restrict || p->is_constant,
                            .owner = number,
                            .plan = &run->plans[number],
                            .unset = &p->unset,
                            .image = p->kind == PARAMETER_IMAGE ? &run->args[index].image : NULL };
}

static void fill_argument(struct run *run, struct object *o, const struct arg *arg)
{
    if (!o->plan->is_written) {
        lend_bytes(o, arg->in.bytes);
        return;
    }
    const uint64_t given = MIN(data_size(&arg->in), arg->size);
    if (given < arg->size)
        o->plan->granule_shift = MIN(o->plan->granule_shift, (uint8_t)__builtin_ctzll(given | 4));
    give_storage(run, o, arg->size);
    if (given > 0)
        memcpy(o->data, arg->in.bytes, given);
    memset(o->data + given, UNWRITTEN_BYTE, arg->size - given);
    shadow_fill(o, given, arg->size - given, BLANK);
}

/* Views of one memory object that promise nothing are all the same. */
static void share_storage(struct run *run, uint32_t index)
{
    const struct arg *arg = &run->args[index];
    struct object *o = &run->objects[object_of_parameter(run, index)];
    struct object *owner = &run->objects[object_of_parameter(run, arg->alias_index)];
    const struct object own = *o;
    *o = *owner;
    o->size = own.size;
    o->start = arg->alias_offset;
    o->space = own.space;
    o->is_constant = own.is_constant;
    o->is_restrict = own.is_restrict;
    o->is_part = own.size != owner->size;
    o->unset = own.unset;
    if (!o->tags)
        return;
    if (!o->storage->views)
        o->storage->views = xcalloc((owner->size >> o->shift) + 1, sizeof *o->storage->views);
    owner->view = owner->is_restrict ? 2 : 1;
    o->view = o->is_restrict || o->is_part ? (uint8_t)(3 + index % 253) : 1;
}

static void set_argument(struct run *run, uint32_t index)
{
    const struct arg *arg = &run->args[index];
    const struct operand *type = &run->program->functions[0]->parameters[index];
    const enum parameter_kind kind = run->program->parameters[index].kind;
    struct lane *lanes = &run->arguments[(size_t)index * LANES_MAX];
    if (kind == PARAMETER_SAMPLER) {
        *lanes = lane_exact(sampler_bits(&arg->sampler));
    } else if (kind == PARAMETER_VALUE) {
        uint8_t bytes[LANES_MAX * sizeof(uint64_t)] = { 0 };
        memcpy(bytes, arg->in.bytes, MIN(data_size(&arg->in), sizeof bytes));
        const uint32_t size = MAX(type->width / 8, 1);
        for (uint32_t i = 0; i < type->lanes; i++)
            lanes[i] = lane_exact(bytes_get(bytes + i * size, size) & width_mask(type->width));
    } else if (arg->kind != ARG_NULL || kind == PARAMETER_LOCAL) {
        *lanes = pointer_to(object_of_parameter(run, index));
    }
}

void objects_begin(struct run *run, const struct kept *kept)
{
    const struct program *p = run->program;
    run->objects = xcalloc(run->n_objects, sizeof *run->objects);
    run->arguments = xcalloc(p->n_parameters * LANES_MAX + 1, sizeof *run->arguments);
    for (uint32_t i = 1; i < p->n_variables; i++)
        run->objects[i] = object_of_variable(run, i);
    for (uint32_t i = 1; i < p->n_variables; i++)
        if (p->variables[i].bytes)
            initialise(run, i, kept);
    for (uint32_t i = 0; i < p->n_parameters; i++) {
        const struct arg *arg = &run->args[i];
        struct object *o = &run->objects[object_of_parameter(run, i)];
        *o = object_of_argument(run, i);
        if (arg->kind == ARG_BUFFER || arg->kind == ARG_IMAGE ||
            p->parameters[i].kind == PARAMETER_STRUCT)
            fill_argument(run, o, arg);
        set_argument(run, i);
    }
    for (uint32_t i = 0; i < p->n_parameters; i++)
        if (run->args[i].kind == ARG_ALIAS)
            share_storage(run, i);
    for (uint32_t i = 1; i < run->n_objects; i++)
        if (run->objects[i].space == SPACE_LOCAL &&
            (i >= p->n_variables || p->variables[i].is_used))
            *PUSH(run->locals, run->n_locals) = i;
}

void objects_keep(struct run *run, struct kept *kept)
{
    const struct program *p = run->program;
    for (uint32_t i = 1; i < p->n_variables; i++) {
        struct object *o = &run->objects[i];
        if (!is_kept(&p->variables[i]))
            continue;
        for (uint64_t at = 0; at < o->size; at++) {
            const uint32_t open = run->lost ? run->lost : o->storage->smeared;
            const uint32_t cause = open ? open : order_looseness(o, at, 1, LOOSE_CONTENTS);
            if (cause)
                shadow_loosen(o, at, 1, cause);
        }
        while (kept->count <= i)
            (void)PUSH(kept->storages, kept->count);
        storage_free(kept->storages[i]);
        kept->storages[i] = MOVE(o->storage);
    }
}

void objects_end(struct run *run)
{
    for (size_t i = 1; run->objects && i < run->n_objects; i++)
        if (run->objects[i].owner == i)
            storage_free(run->objects[i].storage);
    free(MOVE(run->objects));
    free(MOVE(run->arguments));
    free(MOVE(run->locals));
    run->n_locals = 0;
}

static bool is_the_threads(const struct run *run, size_t number)
{
    const struct object *o = &run->objects[number];
    return number > 0 && (o->space == SPACE_PRIVATE || o->space == SPACE_LOCAL) &&
           (number >= run->program->n_variables || run->program->variables[number].is_used) &&
           !o->storage;
}

static uint64_t stride_of(const struct object *o)
{
    return o->space == SPACE_PRIVATE ? (o->size + 7) / 8 * 8 : 0;
}

uint64_t objects_thread_bytes(const struct run *run, uint32_t copies)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < run->n_objects; i++) {
        const struct object *o = &run->objects[i];
        if (is_the_threads(run, i))
            bytes += MAX(stride_of(o) * copies, o->size) * (3 + (12u >> o->plan->granule_shift));
    }
    return bytes;
}

struct object *objects_for_thread(const struct run *run, uint32_t copies)
{
    struct object *objects = xmemdup(run->objects, run->n_objects * sizeof *objects);
    for (size_t i = 0; i < run->n_objects; i++) {
        struct object *o = &objects[i];
        if (!is_the_threads(run, i))
            continue;
        o->stride = stride_of(o);
        give_storage(run, o, MAX(o->stride * copies, o->size));
        if (o->space == SPACE_PRIVATE) {
            o->lives = xcalloc(copies, sizeof *o->lives + 1);
            o->sealed = o->is_constant ? (uint8_t *)(o->lives + copies) : NULL;
        }
    }
    return objects;
}

void objects_next_group(const struct run *run, struct object *objects)
{
    for (size_t i = 0; i < run->n_locals; i++) {
        const struct object *o = &objects[run->locals[i]];
        shadow_fill(o, 0, o->size, BLANK);
        o->storage->smeared = 0;
        if (o->storage->has_atomics)
            memset(o->storage->atomics, 0, o->size >> o->shift);
    }
}

void objects_free_thread(const struct run *run, struct object *objects)
{
    for (size_t i = 0; i < run->n_objects; i++) {
        if (is_the_threads(run, i)) {
            storage_free(objects[i].storage);
            free(objects[i].lives);
        }
    }
    free(objects);
}
