#include "capture/layer/objects.h"

#include <search.h>
#include <string.h>

#include "base/mem.h"
#include "capture/layer/locks.h"
#include "case/limits.h"

struct object {
    const void *handle;
    enum object_kind kind;
    uint32_t references, number;
    struct setting *settings; /* the indirect one, and then one for each argument */
    uint32_t n_settings;
};

static void *objects;

static int compare(const void *a, const void *b)
{
    const uintptr_t left = (uintptr_t)((const struct object *)a)->handle;
    const uintptr_t right = (uintptr_t)((const struct object *)b)->handle;
    return (left > right) - (left < right);
}

static struct object *find(const void *handle)
{
    const struct object key = { .handle = handle };
    struct object *const *found = tfind(&key, &objects, compare);
    return found ? *found : NULL;
}

static struct object *lock_and_find(const void *handle)
{
    tables_lock();
    return find(handle);
}

static void unlock(struct object **unused)
{
    (void)unused;
    tables_unlock();
}

#define LOCKED AUTO(unlock) struct object

static void forget(struct object *o)
{
    tdelete(o, &objects, compare);
    for (uint32_t i = 0; i < o->n_settings; i++)
        free(o->settings[i].value);
    free(o->settings);
    free(o);
}

void object_add(const void *handle, enum object_kind kind, uint32_t number)
{
    LOCKED *old = lock_and_find(handle);
    if (old)
        forget(old);
    struct object *o = handle ? malloc(sizeof *o) : NULL;
    if (!o)
        return;
    *o = (struct object){ .handle = handle, .kind = kind, .references = 1, .number = number };
    if (!tsearch(o, &objects, compare))
        free(o);
}

void object_retain(const void *handle)
{
    LOCKED *o = lock_and_find(handle);
    if (o)
        o->references++;
}

void object_release(const void *handle)
{
    LOCKED *o = lock_and_find(handle);
    if (o && --o->references == 0)
        forget(o);
}

enum object_kind object_kind(const void *handle)
{
    LOCKED *o = lock_and_find(handle);
    return o ? o->kind : OBJECT_UNKNOWN;
}

uint32_t object_number(const void *handle)
{
    LOCKED *o = lock_and_find(handle);
    return o ? o->number : 0;
}

static struct setting copy_setting(struct setting s)
{
    if (!s.value)
        return s;
    void *value = malloc(s.size);
    if (!value)
        return (struct setting){ SETTING_ABSENT, 0, NULL };
    return (struct setting){ s.state, s.size, memcpy(value, s.value, s.size) };
}

static void put_setting(struct object *o, uint32_t slot, const struct setting *setting)
{
    if (slot >= o->n_settings) {
        struct setting *more = realloc(o->settings, (slot + 1) * sizeof *more);
        if (!more)
            return;
        memset(more + o->n_settings, 0, (slot + 1 - o->n_settings) * sizeof *more);
        o->settings = more;
        o->n_settings = slot + 1;
    }
    free(o->settings[slot].value);
    o->settings[slot] = copy_setting(*setting);
}

static uint32_t slot_of(uint32_t index)
{
    return index == SETTING_INDIRECT ? 0 : index + 1;
}

void kernel_set(const void *kernel, uint32_t index, const struct setting *setting)
{
    LOCKED *o = lock_and_find(kernel);
    if (o && slot_of(index) <= CASE_ARGS_MAX)
        put_setting(o, slot_of(index), setting);
}

struct setting kernel_get(const void *kernel, uint32_t index)
{
    LOCKED *o = lock_and_find(kernel);
    if (!o || slot_of(index) >= o->n_settings)
        return (struct setting){ SETTING_ABSENT, 0, NULL };
    return copy_setting(o->settings[slot_of(index)]);
}

void kernel_copy_settings(const void *from, const void *to)
{
    LOCKED *clone = lock_and_find(to);
    const struct object *original = find(from);
    for (uint32_t i = 0; clone && original && i < original->n_settings; i++)
        put_setting(clone, i, &original->settings[i]);
}
