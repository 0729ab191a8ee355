/* A struct is flattened into its numbers, so that seeding and parsing treat all types alike. */
#include "guess/parameter.h"

#include "case/limits.h"

#define ELEMENT_SIZE_MAX MIB

static void add_lanes(struct element *e, struct value_type type, uint64_t at, const char *name)
{
    for (uint32_t i = 0; i < type.width; i++)
        *PUSH(e->members, e->n_members) =
            (struct member){ at + i * scalar_size(type.scalar), type.scalar, name };
}

/* A union counts as its first field. Pointers and the like have no members, and stay zero. */
static void add_members(struct element *e, const struct type *type, uint64_t at, const char *name)
{
    if (type->size == 0 || at + type->size > e->size)
        return;
    if (type->kind == TYPE_NUMBER) {
        add_lanes(e, type->number, at, name);
    } else if (type->kind == TYPE_ARRAY && type->element) {
        const struct type *element = type->element;
        for (uint64_t i = 0; i < type->length; i++)
            add_members(e, element, at + i * element->size, name);
    } else if (type->kind == TYPE_RECORD && type->record) {
        uint64_t end = 0;
        FOR_SUBTREE (field, type->record) {
            if (field->kind != NODE_FIELD || field->offset < end ||
                node_enclosing(field, NODE_RECORD) != type->record)
                continue;
            add_members(e, field->type, at + field->offset, field->name);
            end = field->offset + field->type->size;
        }
    }
}

static struct value_type nearest_type(const struct element *e)
{
    bool uniform = e->n_members > 0 && e->size % scalar_size(e->members[0].scalar) == 0;
    for (size_t i = 0; uniform && i < e->n_members; i++)
        uniform = e->members[i].scalar == e->members[0].scalar;
    if (uniform)
        return (struct value_type){ e->members[0].scalar, 1 };
    return (struct value_type){ e->size % 4 == 0 ? SCALAR_UINT : SCALAR_UCHAR, 1 };
}

void element_of_type(struct value_type type, struct element *ret)
{
    *ret = (struct element){ .size = value_type_size(type), .type = type };
    add_lanes(ret, type, 0, "");
}

/* The tree has such a type only by its spelling, as in "_Atomic(unsigned int)". */
static enum scalar scalar_of_other(const char *spelling)
{
    static const struct {
        const char *inner;
        enum scalar scalar;
    } atomics[] = {
        { "(int)", SCALAR_INT },     { "(unsigned int)", SCALAR_UINT }, { "(long)", SCALAR_LONG },
        { "(float)", SCALAR_FLOAT }, { "(double)", SCALAR_DOUBLE },
    };
    for (size_t i = 0; i < ARRAY_SIZE(atomics); i++)
        if (str_starts(spelling, "_Atomic") && str_ends(spelling, atomics[i].inner))
            return atomics[i].scalar;
    return SCALAR_ULONG;
}

int element_of_parameter(const struct node *parameter, struct element *ret)
{
    const struct type *type = parameter->type->element ? parameter->type->element : parameter->type;
    if (type->size > ELEMENT_SIZE_MAX)
        return -E2BIG;
    if (type->size == 0) {
        const enum scalar s =
            type->kind == TYPE_OTHER ? scalar_of_other(type->spelling) : SCALAR_UINT;
        element_of_type((struct value_type){ s, 1 }, ret);
        return 0;
    }
    *ret = (struct element){ .size = type->size };
    add_members(ret, type, 0, parameter->name);
    ret->type = type->kind == TYPE_NUMBER ? type->number : nearest_type(ret);
    return 0;
}

void element_free(struct element *e)
{
    free(e->members);
    *e = (struct element){ 0 };
}

const struct node *kernel_parameter(const struct node *kernel, uint32_t index)
{
    const struct node *child = node_child(kernel, index);
    return child && child->kind == NODE_PARAMETER ? child : NULL;
}

bool parameter_is_writable(const struct node *parameter)
{
    const struct type *type = parameter->type;
    if (type->kind == TYPE_IMAGE)
        return strstr(type->spelling, "write") != NULL;
    return parameter_kind(parameter) == ARG_BUFFER && !type->element->is_const &&
           type->element->space != SPACE_CONSTANT;
}

void arg_allot(struct arg *a, const struct element *e, size_t count)
{
    free(a->in.bytes);
    a->size = e->size * count;
    a->in = (struct data){ e->type, a->size / value_type_size(e->type), xcalloc(a->size, 1) };
}
