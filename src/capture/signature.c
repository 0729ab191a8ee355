#include "capture/signature.h"

#include "guess/parameter.h"
#include "guess/survey.h"

static void look_inside(const struct type *type, struct signature_parameter *p)
{
    p->has_pointers |= type->kind == TYPE_POINTER;
    p->has_longs |=
        type->kind == TYPE_VOID ||
        (type->kind == TYPE_NUMBER && scalar_size(type->number.scalar) == sizeof(uint64_t) &&
         !scalar_is_float(type->number.scalar));
    if (type->kind == TYPE_ARRAY && type->element)
        look_inside(type->element, p);
    if (type->kind != TYPE_RECORD || !type->record)
        return;
    FOR_SUBTREE (field, type->record)
        if (field->kind == NODE_FIELD && node_enclosing(field, NODE_RECORD) == type->record &&
            field->type->size > 0)
            look_inside(field->type, p);
}

static struct signature_parameter read_parameter(const struct node *parameter)
{
    AUTO_ELEMENT e = { 0 };
    const bool typed = element_of_parameter(parameter, &e) == 0;
    const char *spelling = parameter->type->spelling;
    struct signature_parameter p = {
        .name = xstrdup(parameter->name),
        .kind = parameter_kind(parameter),
        .type = typed ? e.type : (struct value_type){ SCALAR_UCHAR, 1 },
        .writable = parameter_is_writable(parameter),
        .beyond_cases = strstr(spelling, "pipe ") || str_eq(spelling, "queue_t"),
    };
    look_inside(parameter->type->element ? parameter->type->element : parameter->type, &p);
    return p;
}

void signature_read(const struct tree *tree, const char *kernel, struct signature *ret)
{
    *ret = (struct signature){ .kernel = xstrdup(kernel) };
    const struct node *function = tree ? tree_function(tree, kernel) : NULL;
    if (!function)
        return;
    FOR_CHILDREN (child, function)
        if (child->kind == NODE_PARAMETER)
            *PUSH(ret->parameters, ret->n_parameters) = read_parameter(child);
    AUTO_SURVEY survey = { 0 };
    AUTO_CASE *demands = case_new("");
    survey_kernel(tree, function, &survey);
    survey_require(&survey, demands);
    ret->clc_version_min = demands->clc_version_min;
    ret->needs_images = demands->needs_images;
    ret->prints = survey.prints;
}

void signature_clear(struct signature *s)
{
    for (uint32_t i = 0; i < s->n_parameters; i++)
        free(s->parameters[i].name);
    free(s->parameters);
    free(s->kernel);
}
