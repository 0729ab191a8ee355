#include "lang/spirv/settle.h"

#include <search.h>

#include "lang/spirv/module.h"

struct state {
    const struct instruction *same; /* that takes its place; or NULL */
    bool is_reached, is_gone;
};

struct settler {
    const struct module *module;
    struct state *states;
    const uint32_t *old_marks;
    uint32_t *marks; /* the next to be written */
    struct buf out;
};

#define STATE(s, i) (&(s)->states[(i) - (s)->module->items])

static const struct instruction * final(const struct settler *s, const struct instruction *i)
{
    for (size_t steps = 0; i && STATE(s, i)->same && steps < s->module->count; steps++)
        i = STATE(s, i)->same;
    return i;
}

static bool is_there(const struct settler *s, const struct instruction *i)
{
    return i && !STATE(s, i)->is_gone;
}

static void replace(struct settler *s, const struct instruction *i, const struct instruction *by)
{
    *STATE(s, i) = (struct state){ .same = by, .is_gone = true };
}

static bool is_declaration(const struct instruction *i)
{
    return str_starts(i->op, "Type") || str_starts(i->op, "Constant") ||
           (!i->function && instruction_is(i, "Undef"));
}

static bool belongs_outside(const struct instruction *i)
{
    return !i->function || is_declaration(i);
}

static void reach_blocks(struct settler *s, const struct instruction *entry)
{
    AUTO_FREE const struct instruction **waiting = NULL;
    size_t count = 0;
    *PUSH(waiting, count) = entry;
    STATE(s, entry)->is_reached = true;
    for (size_t done = 0; done < count; done++) {
        const struct instruction *last = waiting[done]->end;
        for (uint32_t k = 0; k < last->count; k++) {
            const struct instruction *to = final(s, last->named[k]);
            if (instruction_is(to, "Label") && !STATE(s, to)->is_reached) {
                STATE(s, to)->is_reached = true;
                *PUSH(waiting, count) = to;
            }
        }
    }
}

static void drop_unreached(struct settler *s)
{
    const struct instruction *function = NULL;
    FOR_INSTRUCTIONS (i, s->module) {
        if (i->block && i->function != function)
            reach_blocks(s, i->block);
        function = i->block ? i->function : function;
        STATE(s, i)->is_gone |= i->block && !STATE(s, i->block)->is_reached && !is_declaration(i);
    }
}

/* Whether the pair that starts at that operand is for an edge that is still there. */
static bool has_edge(const struct settler *s, const struct instruction *phi, uint32_t operand)
{
    const struct instruction *from = final(s, instruction_operand(phi, operand + 1));
    for (uint32_t k = 0; is_there(s, from) && k < from->end->count; k++)
        if (final(s, from->end->named[k]) == phi->block)
            return true;
    return false;
}

static void fold_phi(struct settler *s, const struct instruction *phi)
{
    uint32_t edges = 0, kept = 0;
    for (uint32_t k = 0; k < phi->count; k += 2)
        if (has_edge(s, phi, k) && edges++ == 0)
            kept = k;
    if (edges == 1 && phi->count > 2 && phi->named[kept] && final(s, phi->named[kept]) != phi)
        replace(s, phi, phi->named[kept]);
}

static const char *final_word(const struct settler *s, uint32_t token)
{
    const struct instruction *named = final(s, s->module->named[token]);
    return named ? named->id : s->module->words[token];
}

struct spelling {
    char *text;
    const struct instruction *first;
};

static int by_text(const void *a, const void *b)
{
    return strcmp(((const struct spelling *)a)->text, ((const struct spelling *)b)->text);
}

static void spelling_free(void *spelling)
{
    free(((struct spelling *)spelling)->text);
    free(spelling);
}

/* Two structs, or two that are decorated, differ even if they are spelled alike. */
static bool may_merge(const struct instruction *i)
{
    FOR_USES_OF (u, i)
        if (!u->by->function && use_is_note(u) && !instruction_is(u->by, "Name"))
            return false;
    return i->id && is_declaration(i) && !instruction_is(i, "TypeStruct TypeOpaque");
}

static void merge_declarations(struct settler *s)
{
    void *seen = NULL;
    for (uint32_t inside = 0; inside < 2; inside++) {
        FOR_INSTRUCTIONS (i, s->module) {
            if ((i->function != NULL) != inside || !may_merge(i))
                continue;
            struct buf text = { 0 };
            for (uint32_t token = i->first + 2; token <= i->last; token++)
                buf_join(&text, " ", final_word(s, token));
            const struct spelling key = { buf_take(&text), i };
            struct spelling *own = xmemdup(&key, sizeof key),
                            **found = tsearch(own, &seen, by_text);
            if (found && *found == own)
                continue;
            if (found)
                replace(s, i, (*found)->first);
            spelling_free(own);
        }
    }
    tdestroy(seen, spelling_free);
}

static bool is_stale_note(const struct settler *s, const struct instruction *i, uint32_t operand)
{
    return i->words[operand][0] == '%' && !is_there(s, i->named[operand]) &&
           use_is_note(&(const struct use){ i, operand });
}

static bool is_stale(const struct settler *s, const struct instruction *i)
{
    if (instruction_is(i, "SelectionMerge LoopMerge"))
        return !is_there(s, instruction_operand(i, 0)) ||
               (instruction_is(i, "LoopMerge") && !is_there(s, instruction_operand(i, 1))) ||
               !i->block || instruction_is(i->block->end, "Branch Return ReturnValue Unreachable");
    return i->count > 0 && is_stale_note(s, i, 0);
}

static void write_token(struct settler *s, uint32_t token, bool is_first)
{
    buf_addf(&s->out, "%s%s", is_first ? "" : " ", final_word(s, token));
    if (s->marks)
        *s->marks++ = s->old_marks[token];
}

static void write_instruction(struct settler *s, const struct instruction *i)
{
    if (!is_there(s, i) || is_stale(s, i))
        return;
    for (uint32_t token = i->first; token < instruction_token(i, 0); token++)
        write_token(s, token, token == i->first);
    for (uint32_t k = 0; k < i->count; k++)
        if (instruction_is(i, "Phi") ? has_edge(s, i, k & ~1u) : !is_stale_note(s, i, k))
            write_token(s, instruction_token(i, k), instruction_token(i, k) == i->first);
    buf_addc(&s->out, '\n');
}

/* Its variables go to the start of its first block. */
static void write_function(struct settler *s, const struct instruction *function)
{
    bool has_begun = false;
    FOR_PARTS (i, function) {
        if (!is_declaration(i) && !instruction_is(i, "Variable"))
            write_instruction(s, i);
        if (has_begun || !i->block)
            continue;
        has_begun = true;
        FOR_PARTS (v, function)
            if (instruction_is(v, "Variable"))
                write_instruction(s, v);
    }
}

static void write_module(struct settler *s)
{
    const struct tokens *t = s->module->tokens;
    for (uint32_t token = 0; token < t->count; token++) {
        if (t->items[token].directive) {
            write_token(s, token, true);
            buf_addc(&s->out, '\n');
        }
    }
    for (uint32_t inside = 0; inside < 2; inside++)
        FOR_INSTRUCTIONS (i, s->module)
            if ((i->function != NULL) == inside && belongs_outside(i))
                write_instruction(s, i);
    FOR_INSTRUCTIONS (i, s->module)
        if (i->function == i)
            write_function(s, i);
}

char *spirv_settle(const char *text, uint32_t *marks)
{
    AUTO_ASSEMBLY a;
    assembly_read(text, &a);
    AUTO_FREE struct state *states = xcalloc(a.module.count + 1, sizeof *states);
    AUTO_FREE uint32_t *old_marks = marks ? xmemdup(marks, a.tokens.count * sizeof *marks) : NULL;
    struct settler s = { &a.module, states, old_marks, marks, { 0 } };
    FOR_INSTRUCTIONS (i, &a.module)
        if (instruction_is(i, "Same"))
            replace(&s, i, instruction_operand(i, 0));
    drop_unreached(&s);
    FOR_INSTRUCTIONS (i, &a.module)
        if (instruction_is(i, "Phi") && is_there(&s, i))
            fold_phi(&s, i);
    merge_declarations(&s);
    write_module(&s);
    return buf_take(&s.out);
}
