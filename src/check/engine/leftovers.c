#include "check/engine/leftovers.h"

#include "check/engine/findings.h"
#include "check/engine/objects.h"
#include "check/engine/shadow.h"

/*
 * An uninitialised value that was stored on its own is a problem. One that came along in a struct
 * or a vector is only free.
 */
static void check_unset(struct run *run, const struct object *o, const struct arg *arg)
{
    const size_t period = arg->padding ? strlen(arg->padding) : 0;
    AUTO_FREE char *use = xasprintf("ends up in %s", o->unset->text);
    uint32_t said = 0;
    for (uint64_t at = 0; at < o->size; at += 1u << o->shift) {
        const struct lane l = { .tag = o->tags[at >> o->shift] };
        if ((l.tag & (TAG_KNOWLEDGE | TAG_COPIED)) == UNSET && l.tag != said &&
            !(period > 0 && arg->padding[at % period] == 'x')) {
            problem_unset(run, NULL, NULL, &l, use);
            said = l.tag;
        }
    }
}

/* A driver may keep a copy of each, and write all of one back. */
static void check_overlap(struct run *run, const struct object *o, const struct object *p)
{
    const uint32_t both = 1u << o->view % 32 | 1u << p->view % 32;
    if (o->storage == p->storage && (o->is_part || p->is_part) && o->start < p->start + p->size &&
        p->start < o->start + o->size && (o->storage->views_used & both) == both &&
        o->storage->views_written & both)
        run_find(run, FINDING_DOUBT, "sub-buffer", run->program->line,
                 "%s and %s overlap, and one is written, which OpenCL does not define for a "
                 "sub-buffer; pass the buffer once, with an offset",
                 o->unset->text, p->unset->text);
}

void leftovers_check(struct run *run)
{
    for (uint32_t i = 0; i < run->program->n_parameters; i++) {
        const struct object *o = &run->objects[object_of_parameter(run, i)];
        if (run->args[i].kind == ARG_BUFFER && o->storage->has_unset)
            check_unset(run, o, &run->args[i]);
        for (uint32_t k = 0; o->view && k < i; k++)
            check_overlap(run, &run->objects[object_of_parameter(run, k)], o);
    }
}
