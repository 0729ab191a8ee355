/*
 * That a guessed value leads a work-item to a fault is not enough to excuse it: a kernel must not
 * read before its buffer for any count. The wrong address or operand must itself come from a guess.
 */
#include "guess/fault.h"

#include "guess/parameter.h"
#include "lang/kinds.h"

#define FROM_ARGUMENTS (FROM_VALUES | FROM_CONTENTS)

static char *word_after(const char *message, const char *lead)
{
    const char *at = strstr(message, lead);
    at = at ? at + strlen(lead) : "";
    return xmemdup(at, source_word_length(at));
}

/* Messages quote the name of what they are about. */
static char *object_of(const struct problem *p)
{
    return word_after(p->message, "'");
}

uint32_t fault_race_origins(const struct flow *flow, const struct problem *race)
{
    AUTO_FREE char *object = object_of(race);
    AUTO_FREE char *other = word_after(race->message, " it at line ");
    return flow_of_addresses(flow, race->line, object) |
           flow_of_addresses(flow, (uint32_t)strtoul(other, NULL, 10), object);
}

bool fault_is_between_groups(const struct problem *race)
{
    return strstr(race->message, "in another work-group") != NULL;
}

/* Every launch has a first work-item. */
static uint32_t guessed_origins(const struct suspects *s, const struct problem *p)
{
    const bool is_first = str_ends(p->message, "(work-item 0)") ||
                          str_ends(p->message, "(work-item (0, 0))") ||
                          str_ends(p->message, "(work-item (0, 0, 0))");
    const bool knows_group = s->given->local.dimensions || s->survey->required[0];
    const bool knows_all = s->given->global.dimensions && (knows_group || !s->survey->tile);
    const bool knows_enough = knows_all || (knows_group && !s->survey->tells_groups);
    return FROM_ARGUMENTS | (knows_enough ? 0 : FROM_SIZES | (is_first ? 0 : FROM_IDS));
}

static bool has_guessed_size(const struct suspects *s, const char *object)
{
    const struct node *kernel = s->survey->kernel, *p;
    for (uint32_t i = 0; (p = kernel_parameter(kernel, i)); i++)
        if (str_eq(p->name, object))
            return parameter_kind(p) != ARG_VALUE && !overrides_give_arg(s->given, kernel, i);
    return false;
}

static bool strays_by_guess(const struct suspects *s, const struct problem *p)
{
    AUTO_FREE char *object = object_of(p);
    const bool is_past_end = strstr(p->message, ", which has") && !strstr(p->message, "offset -");
    return (is_past_end && has_guessed_size(s, object)) ||
           flow_of_addresses(s->flow, p->line, object) & guessed_origins(s, p);
}

/* How much of local memory is filled hangs on the size of the group. */
static bool is_unset_by_guess(const struct suspects *s, const struct problem *p)
{
    const bool knows_group = s->given->local.dimensions || s->survey->required[0];
    AUTO_FREE char *name = object_of(p);
    FOR_NODES (n, s->flow->tree) {
        if (n->kind != NODE_NAME || !n->declaration || !str_eq(n->name, name) ||
            !flow_is_on_line(s->flow, n, p->line))
            continue;
        const struct type *type = n->declaration->type;
        const bool is_local = (type->element ? type->element : type)->space == SPACE_LOCAL;
        const uint32_t guessed =
            FROM_ARGUMENTS |
            (knows_group ? 0 : FROM_SIZES | (is_local && type->element ? FROM_IDS : 0));
        if (FLOW(s->flow, stores, n->declaration) & guessed ||
            (type->element && flow_of_addresses(s->flow, p->line, name) & FROM_ARGUMENTS))
            return true;
    }
    return false;
}

static void add_conditions(const struct flow *f, const struct node *n, bool *by_ids, bool *by_guess)
{
    for (; n; n = n->parent) {
        const uint32_t origins = n->condition ? FLOW(f, values, n->condition) : 0;
        *by_ids |= origins & FROM_IDS && !(origins & FROM_ARGUMENTS);
        *by_guess |= origins & FROM_IDS && origins & FROM_ARGUMENTS;
    }
}

/* It is the kernel's if a test of ids alone parts the work-items, around it or before it. */
static bool diverges_by_guess(const struct flow *f, uint32_t line)
{
    bool by_ids = false, by_guess = false, leaves_by_ids = false;
    const struct node *function = NULL;
    FOR_NODES (n, f->tree) {
        if (n->kind == NODE_CALL && flow_is_on_line(f, n, line)) {
            add_conditions(f, n, &by_ids, &by_guess);
            function = node_enclosing(n, NODE_FUNCTION);
        }
    }
    const bool is_guarded_by_guess = by_guess;
    FOR_NODES (n, f->tree) {
        const bool leaves = n->kind >= NODE_GOTO && n->kind <= NODE_RETURN &&
                            f->tree->tokens.items[n->first].line <= line;
        if (function && (leaves ? node_enclosing(n, NODE_FUNCTION) == function
                                : n->kind == NODE_CALL && n->declaration == function))
            add_conditions(f, n, &leaves_by_ids, &by_guess);
    }
    return !by_ids && (is_guarded_by_guess || (by_guess && !leaves_by_ids));
}

static bool loops_by_guess(const struct flow *f, uint32_t line)
{
    const struct token *tokens = f->tree->tokens.items;
    uint32_t origins = 0;
    FOR_NODES (loop, f->tree)
        if (node_is_loop(loop) && tokens[loop->first].line <= line &&
            line <= tokens[loop->last].line)
            FOR_SUBTREE (n, loop)
                origins |= n->condition
                               ? FLOW(f, values, n->condition) | FLOW(f, targets, n->condition)
                               : 0;
    return origins & (FROM_ARGUMENTS | FROM_SIZES);
}

bool fault_follows_from_guess(const struct suspects *s, const struct problem *p)
{
    if (str_has_word("out-of-bounds pointer-outside misaligned", p->kind))
        return strays_by_guess(s, p);
    if (str_has_word("signed-overflow unsigned-overflow undefined-value false-promise "
                     "division-by-zero float-to-int bad-argument",
                     p->kind))
        return flow_of_values(s->flow, p->line) & guessed_origins(s, p);
    if (str_eq(p->kind, "null-pointer"))
        return flow_of_addresses(s->flow, p->line, "") & FROM_ARGUMENTS;
    if (str_eq(p->kind, "uninitialised"))
        return is_unset_by_guess(s, p);
    if (str_eq(p->kind, "barrier-divergence"))
        return diverges_by_guess(s->flow, p->line);
    if (str_eq(p->kind, "endless-loop"))
        return loops_by_guess(s->flow, p->line);
    return str_eq(p->kind, "bad-launch") && !overrides_change_launch(s->given);
}
