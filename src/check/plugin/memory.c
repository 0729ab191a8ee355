#include "check/plugin/memory.h"

#include <inttypes.h>

#include "base/str.h"
#include "check/plugin/findings.h"

struct objects *memory_objects(struct run *run, enum space space)
{
    if (space == SPACE_PRIVATE)
        return run->item ? &run->item->objects : NULL;
    return space == SPACE_LOCAL ? &run->group.objects : run->buffers;
}

struct object *memory_object(struct run *run, enum space space, uint64_t address)
{
    const uint64_t number = address_number(space, address);
    struct objects *objects = memory_objects(run, space);
    struct object *object = objects_get(objects, number);
    if (object || objects == run->buffers)
        return object;

    size_t size;
    uint8_t *data = shim_buffer(space, number << offset_bits(space), &size);
    if (!data)
        return NULL;
    object = objects_add(objects, space, address, data, size);
    object->salt = hash_add(number, space == SPACE_LOCAL ? 0 : run->item->index + 1);
    object->rank = number;
    object->blank = space == SPACE_LOCAL ? shadow_make(SHADOW_UNSET, 0) : 0;
    return object;
}

/* A private pointer names the object that it was made from; `found` is what it points to now. */
static bool check_origin(struct run *run, struct site *site, const struct object *found,
                         uint32_t serial, const char *verb)
{
    if (serial == 0 || (found && found->serial == serial))
        return true;
    const struct objects *objects = &run->item->objects;
    for (size_t i = 0; i < objects->count; i++) {
        if (objects->items[i].serial == serial) {
            find(run, PROBLEM_OUT_OF_BOUNDS, site, "%s far outside %s", verb,
                 object_label(&objects->items[i]).text);
            return false;
        }
    }
    find(run, PROBLEM_DEAD_POINTER, site,
         "%s through a pointer to a variable whose function or block has ended", verb);
    return false;
}

static bool check_pointer(struct run *run, struct site *site, shadow s, const char *verb)
{
    if (shadow_undefined(s)) {
        find_use(run, site, s, "is used in an address");
        run->stopped = true;
    } else if (shadow_kind(s) == SHADOW_STRAY) {
        const struct site *index = &run->program.sites[shadow_detail(s)];
        find(run, PROBLEM_OUT_OF_BOUNDS, site, "%s at index %" PRId64 " of %" PRIu64 " elements",
             verb, index->stray_index, index->stray_length);
    }
    return !run->stopped;
}

static bool is_in_scope(const struct item *item, const struct object *object)
{
    const bool innermost = object->depth + 1 == item->n_frames;
    const struct site *at = innermost ? item->site : item->frames[object->depth + 1].call;
    return shim_in_block(at->result.value, object->block);
}

static bool check_extent(struct run *run, struct site *site, const struct object *object,
                         int64_t offset, size_t size, const char *verb)
{
    if (offset >= 0 && size <= object->size && (size_t)offset <= object->size - size)
        return true;
    find(run, PROBLEM_OUT_OF_BOUNDS, site,
         "%s %zu bytes at offset %" PRId64 " of %s, which has %zu", verb, size, offset,
         object_label(object).text, object->size);
    return false;
}

/* Oclgrind starts every object at a round address; a driver aligns it only as its type asks. */
static bool check_alignment(struct run *run, struct site *site, struct span span,
                            uint32_t alignment, const char *verb)
{
    if (alignment && span.offset & (alignment - 1))
        find(run, PROBLEM_MISALIGNED, site,
             "%s at offset %zu of %s, and needs an address that is a multiple of %" PRIu32, verb,
             span.offset, object_label(span.object).text, alignment);
    else if (alignment > span.object->alignment)
        find(run, PROBLEM_MISALIGNED, site,
             "%s %s, which is aligned to %" PRIu32 " only, as a type aligned to %" PRIu32, verb,
             object_label(span.object).text, span.object->alignment, alignment);
    return !run->stopped;
}

struct span memory_reach(struct run *run, struct site *site, const struct operand *pointer,
                         enum space space, uint64_t address, size_t size, const char *verb)
{
    const struct span refused = { 0 };
    const shadow s = pointer ? operand_shadows(run, pointer)[0] : 0;
    if (!check_pointer(run, site, s, verb))
        return refused;

    struct object *object = memory_object(run, space, address);
    if (space == SPACE_PRIVATE && !check_origin(run, site, object, shadow_serial(s), verb))
        return refused;
    if (!object) {
        if (address_number(space, address) == 0)
            find(run, PROBLEM_NULL_POINTER, site, "%s through a null pointer", verb);
        else
            find(run, PROBLEM_OUT_OF_BOUNDS, site, "%s far outside any object", verb);
        return refused;
    }
    if (object->block && !site->reads_variable && !is_in_scope(run->item, object)) {
        find(run, PROBLEM_DEAD_POINTER, site, "%s %s after the end of its block", verb,
             object_label(object).text);
        return refused;
    }
    const int64_t offset = address_offset(space, address);
    const struct span span = { object, offset, size };
    if (!check_extent(run, site, object, offset, size, verb) ||
        !check_alignment(run, site, span, pointer ? pointer->alignment : 0, verb))
        return refused;
    return span;
}

/* The offset of vloadn and vstoren is part of the address. */
static void use_extent(struct run *run, struct site *site)
{
    if (!site->builtin || (site->op != OP_LOAD && site->op != OP_STORE))
        return;
    const shadow s = whole_shadow(run, &site->operands[site->n_operands - 2]);
    find_use(run, site, s, "is used in an address");
    run->stopped |= shadow_undefined(s);
}

/* From here on the bytes name the site that found them unset. */
static shadow read_shadow(struct run *run, struct site *site, struct span span, shadow s)
{
    if (shadow_kind(s) == SHADOW_COPIED)
        return shadow_make(SHADOW_READ, shadow_detail(s));
    if (shadow_kind(s) != SHADOW_UNSET)
        return s;
    site->unset_name = span.object->name;
    return shadow_make(SHADOW_READ, site_index(&run->program, site));
}

/* Copies shadows lane by lane, where vload_half and vstore_half change the lanes' size. */
static void copy_lanes(shadow *to, size_t to_size, const shadow *from, size_t from_size,
                       uint32_t count)
{
    if (to_size == from_size) {
        memcpy(to, from, to_size * sizeof *to);
        return;
    }
    const size_t to_lane = to_size / count, from_lane = from_size / count;
    for (size_t i = 0; i < count; i++)
        shadow_fill(to + i * to_lane, to_lane, shadow_merge(0, from + i * from_lane, from_lane));
}

static void load_result(struct run *run, struct site *site, struct span span, const shadow *from)
{
    shadow *to = result_shadows(run, site);
    const size_t bytes = operand_bytes(&site->result);
    copy_lanes(to, bytes, from, span.size, site->result.count);
    if (!shadow_merge(0, to, bytes))
        return;

    const bool unset = shadow_all_unset(to, bytes);
    if (unset && site->reads_return && !span.object->declared)
        item_frame(run->item)->fell_off = true;
    else if (unset && site->reads_variable && span.object->declared)
        find(run, PROBLEM_UNINITIALISED, site, "%s is read before it is set",
             object_label(span.object).text);
    for (size_t i = 0; i < bytes; i++)
        to[i] = read_shadow(run, site, span, to[i]);
    /* Only the first byte of a pointer is looked at. */
    if (site->result.is_pointer)
        to[0] = shadow_merge(0, to, bytes);
}

void memory_load(struct run *run, struct site *site, enum space space, uint64_t address,
                 size_t size)
{
    use_extent(run, site);
    const struct span span = memory_reach(run, site, site->source, space, address, size, "reads");
    struct object *object = span.object;
    if (!object)
        return;
    if (space != SPACE_PRIVATE && !object->sealed) {
        race_read(run, site, span);
        run->outside_reads += site->is_volatile;
    } else if (object->is_const && object->depth + 1 == run->item->n_frames) {
        object->sealed = true;
    }

    run->loaded = span;
    const shadow *from = object_shadows(object) + span.offset;
    if (site->op == OP_LOAD) {
        load_result(run, site, span, from);
    } else if (site->op == OP_COPY || !run->item) {
        site->unset_name = object->name;
    } else {
        const shadow s = shadow_merge(run->gathered, from, size);
        run->gathered = read_shadow(run, site, span, s);
    }
}

/* The hash is a sum over the bytes, so a write changes it by the difference alone. */
static void hash_change(struct run *run, struct span span, const uint8_t *old, const uint8_t *new)
{
    uint64_t change = 0;
    for (size_t i = 0; i < span.size; i++)
        if (old[i] != new[i])
            change += (uint64_t)(new[i] - old[i]) * hash_add(span.object->salt, span.offset + i);
    span.object->hash += change;
    run->state += change;
}

static bool check_writable(struct run *run, struct site *site, const struct object *object)
{
    if (object->sealed)
        find(run, PROBLEM_INVALID_ACCESS, site, "writes to %s, which is constant",
             object_label(object).text);
    else if (site->target && site->target->space == SPACE_CONSTANT)
        find(run, PROBLEM_INVALID_ACCESS, site, "writes to constant memory");
    return !run->stopped;
}

/* What a builtin such as sincos writes through its pointer, a lane at a time. */
static shadow shadow_of_output(const struct run *run, const struct site *site, uint64_t address,
                               size_t size)
{
    if (site->op == OP_FILL)
        return whole_shadow(run, &site->operands[1]);
    if (site->op != OP_LANEWISE || !site->target)
        return 0;
    const uint64_t lane = (address - lane_unsigned(shim_value(site->target->value), 0)) / size;
    shadow s = 0;
    for (const struct operand *operand = site->operands; operand < site->target; operand++)
        s = MAX(s, lane_shadow(run, operand, MIN(lane, operand->count - 1)));
    return s;
}

/* Notes what the end of the launch must look at, and whether it came as part of a larger copy. */
static void mark_output(struct run *run, struct site *site, struct span span, shadow *bytes)
{
    size_t undefined = 0;
    for (size_t i = 0; i < span.size; i++) {
        span.object->marked |= bytes[i] != 0;
        undefined += shadow_undefined(bytes[i]);
        if (shadow_kind(bytes[i]) == SHADOW_POINTER)
            span.object->pointer_store = site;
    }
    const bool is_copy = site->op == OP_COPY || !run->item;
    if (undefined == 0 || (!is_copy && (undefined == span.size || site->operands[0].count == 1)))
        return;
    for (size_t i = 0; i < span.size; i++) {
        if (shadow_kind(bytes[i]) == SHADOW_READ)
            bytes[i] = shadow_make(SHADOW_COPIED, shadow_detail(bytes[i]));
        else if (shadow_kind(bytes[i]) == SHADOW_UNSET && is_copy)
            bytes[i] = shadow_make(SHADOW_COPIED, site_index(&run->program, site));
    }
}

static void store_value(struct run *run, const struct site *site, struct span span, shadow *to,
                        uint8_t *data)
{
    const struct operand *value = &site->operands[0];
    copy_lanes(to, span.size, operand_shadows(run, value), operand_bytes(value), value->count);
    if (!shadow_merge(0, to, span.size)) {
        span.object->sealed = span.object->is_const && span.size == span.object->size;
        return;
    }
    /* Oclgrind has leftovers of its own in lanes without a value. Let them change nothing. */
    for (size_t i = 0; i < span.size; i++)
        if (shadow_kind(to[i]) == SHADOW_UNSET)
            data[i] = span.object->data[span.offset + i];
}

void memory_store(struct run *run, struct site *site, enum space space, uint64_t address,
                  size_t size, uint8_t *data)
{
    use_extent(run, site);
    const struct span span = memory_reach(run, site, site->target, space, address, size, "writes");
    struct object *object = span.object;
    if (!object || !check_writable(run, site, object))
        return;

    shadow *to = object_shadows(object) + span.offset;
    if (site->op == OP_STORE) {
        store_value(run, site, span, to, data);
    } else if (site->op == OP_COPY || !run->item) {
        memmove(to, run->loaded.object->shadows + run->loaded.offset, size * sizeof *to);
        object->sealed = object->is_const && size == object->size;
    } else {
        shadow_fill(to, size, shadow_of_output(run, site, address, size));
    }
    if (space == SPACE_GLOBAL)
        mark_output(run, site, span, to);
    if (space != SPACE_PRIVATE)
        race_write(run, site, span, data);
    hash_change(run, span, object->data + span.offset, data);
}

void memory_atomic(struct run *run, struct site *site, struct lanes result)
{
    const struct operand *pointer = site->target;
    const uint64_t address = lane_unsigned(shim_value(pointer->value), 0);
    const struct span span =
        memory_reach(run, site, pointer, pointer->space, address, result.size, "changes");
    if (!span.object || !check_writable(run, site, span.object))
        return;
    race_atomic(run, site, span);
    run->outside_reads++;
    hash_change(run, span, result.data, span.object->data + span.offset);

    for (uint32_t i = 1; i < site->n_operands; i++)
        find_use(run, site, whole_shadow(run, &site->operands[i]), "is passed to an atomic");
    shadow *bytes = object_shadows(span.object) + span.offset;
    const shadow old = read_shadow(run, site, span, shadow_merge(0, bytes, span.size));
    if (old && !str_ends(site->builtin, "_xchg"))
        find_use(run, site, old, "is changed by an atomic");
    shadow_fill(result_shadows(run, site), result.size, old);
    shadow_fill(bytes, span.size, 0);
}
