#include "check/plugin/object.h"

#include <string.h>

#include "base/mem.h"

struct object *objects_add(struct objects *objects, enum space space, uint64_t address,
                           uint8_t *data, size_t size)
{
    const uint64_t number = address_number(space, address);
    while (objects->count <= number)
        (void)PUSH(objects->items, objects->count);

    struct object *object = &objects->items[number];
    object_release(object);
    object->data = data;
    object->size = size;
    object->space = space;
    object->alignment = BUFFER_ALIGNMENT;
    return object;
}

void objects_clear(struct objects *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        object_release(&objects->items[i]);
    free(objects->items);
    *objects = (struct objects){ 0 };
}

void object_release(struct object *object)
{
    if (!object->data)
        return;
    for (size_t i = 0; i < ACCESS_KINDS; i++)
        free(object->accesses[i]);
    free(object->shadows);
    *object = (struct object){ 0 };
}

void object_forget_launch(struct object *object)
{
    for (size_t i = 0; i < ACCESS_KINDS; i++)
        free(MOVE(object->accesses[i]));
    for (size_t i = 0; object->marked && i < object->size; i++)
        object->shadows[i] =
            shadow_undefined(object->shadows[i]) ? shadow_make(SHADOW_UNSET, 0) : 0;
    object->marked = object->aliased = false;
    object->rank = 0;
    object->name = NULL;
    object->type = NULL;
}

void object_reset(struct object *object, shadow blank)
{
    object->blank = blank;
    if (object->shadows)
        shadow_fill(object->shadows, object->size, blank);
}

shadow *object_shadows(struct object *object)
{
    if (!object->shadows) {
        object->shadows = xcalloc(object->size + 1, sizeof *object->shadows);
        if (object->blank)
            shadow_fill(object->shadows, object->size, object->blank);
    }
    return object->shadows;
}
