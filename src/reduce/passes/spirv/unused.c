/* Deletes what nothing needs: values, types, functions, and variables that are only written. */
#include "lang/spirv/translation.h"
#include "reduce/passes/spirv/edits.h"

struct marking {
    const struct module *module;
    bool *needed;
    const struct instruction **waiting;
    size_t n_waiting;
    /* The stores to each variable, as a chain. */
    const struct instruction **first_store, **next_store;
};

#define AT(m, array, i) ((m)->array[(i) - (m)->module->items])

static void need(struct marking *m, const struct instruction *i)
{
    if (i && !AT(m, needed, i)) {
        AT(m, needed, i) = true;
        m->waiting[m->n_waiting++] = i;
    }
}

static bool is_frame(const struct instruction *i)
{
    return instruction_is(i, "Label FunctionParameter");
}

static void follow(struct marking *m, const struct instruction *i)
{
    need(m, i->type);
    need(m, i->function);
    for (uint32_t k = 0; k < i->count; k++)
        if (!use_is_note(&(const struct use){ i, k }))
            need(m, i->named[k]);
    for (const struct instruction *s = AT(m, first_store, i); s; s = AT(m, next_store, s))
        if (AT(m, needed, s->function))
            need(m, s);
    if (i->function != i)
        return;
    FOR_PARTS (part, i) {
        const struct instruction *variable = variable_written_by(part);
        if (variable ? AT(m, needed, variable) : is_frame(part) || instruction_has_effect(part))
            need(m, part);
    }
}

static void mark(const struct analysis *s, struct marking *m)
{
    FOR_INSTRUCTIONS (i, s->module) {
        const struct instruction *variable = variable_written_by(i);
        if (variable) {
            AT(m, next_store, i) = AT(m, first_store, variable);
            AT(m, first_store, variable) = i;
        }
        if ((!i->function && !i->id) || analysis_is_pinned(s, i->first) ||
            (!i->function && spirv_setting_of(i, &s->c->constants)))
            need(m, i);
    }
    for (size_t done = 0; done < m->n_waiting; done++)
        follow(m, m->waiting[done]);
}

static double size_of_notes(const struct instruction *i)
{
    return 3.0 * (i->n_uses - i->n_users);
}

static void propose(const struct analysis *s, struct edits *out)
{
    const size_t count = s->module->count + 1;
    AUTO_FREE bool *needed = xcalloc(count, sizeof *needed);
    AUTO_FREE const struct instruction **lists = xcalloc(3 * count, sizeof(struct instruction *));
    struct marking m = { s->module, needed, lists, 0, lists + count, lists + 2 * count };
    mark(s, &m);

    struct edit *all = edit_new(out, NO_TOKEN, s->tokens->count);
    FOR_INSTRUCTIONS (i, s->module) {
        if (!AT(&m, needed, i)) {
            edit_remove(all, i);
            all->swept += size_of_notes(i);
        }
    }
    /* A compiler may fail on one of them. */
    FOR_INSTRUCTIONS (i, s->module)
        if (!s->pinned && !AT(&m, needed, i) && i->n_users == 0 && !is_frame(i) &&
            (i->id || variable_written_by(i)))
            edit_remove(edit_new(out, i->first, 0), i);
}

const struct pass pass_spirv_unused = { "unused", propose, NEEDS_MODULE, .hazard = 0.05,
                                        .sweeps = true };
