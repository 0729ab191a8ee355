#include "fuzz/rewrites/equivalents.h"

#include "blame/cure.h"
#include "fuzz/rewrites/launches.h"
#include "fuzz/rewrites/terms.h"
#include "lang/kinds.h"
#include "reduce/passes/list.h"
#include "reduce/rephrase.h"

/* A vector's operands are spelled once for each lane. */
enum { SCALARISED_TOKENS_MAX = 400, OUTLINED_TOKENS_MIN = 3 };

static const struct type uint_type = { .kind = TYPE_NUMBER, .number = { SCALAR_UINT, 1 } };

static bool is_in_kernel(const struct draft *d, const struct node *n)
{
    const struct node *kernel = draft_kernel(d);
    return kernel && node_contains(kernel, n) && analysis_count_uses(&d->s, kernel) == 0;
}

/* A zero that no compiler can know. The caller frees it. */
static char *hidden_zero(const struct draft *d, struct edit *e, const struct node *at)
{
    static const uint8_t zero[sizeof(uint32_t)];
    if (!is_in_kernel(d, at))
        return xasprintf("(get_work_dim() - %uU)",
                         d->s.c->n_launches ? d->s.c->launches->dimensions : 1);
    char *name = analysis_fresh_name(&d->s, "zero");
    edit_add_parameter(&d->s, e, draft_kernel(d), &uint_type, name, zero);
    return name;
}

/* Some statements of the block up to this one, so that all their names are in scope. */
static void add_dead_statements(const struct draft *d, const struct node *n, struct buf *out)
{
    for (const struct node *other = n->parent->child; other != n->next; other = other->next) {
        AUTO_FREE char *text = node_text(d->s.tree, other);
        if (term_is_statement(other) && draft_roll(d, other == n ? 2 : 4) == 0)
            buf_adds(out, text);
    }
    const bool returns_nothing = node_enclosing(n, NODE_FUNCTION)->type->kind == TYPE_VOID;
    const struct node *loop = n->parent;
    while (loop && !node_is_loop(loop))
        loop = loop->parent;
    const uint32_t end = draft_roll(d, 6);
    if (end < 2 && loop)
        buf_adds(out, end == 0 ? "break;" : "continue;");
    else if (end == 2 && returns_nothing)
        buf_adds(out, "return;");
    else if (end == 3 || out->length == 0)
        buf_adds(out, "barrier(CLK_LOCAL_MEM_FENCE);");
}

static struct kernel_case *add_dead_code(struct draft *d)
{
    const struct node *n = draft_pick(d, term_is_statement);
    if (!n)
        return NULL;
    struct edit *e = draft_edit(d);
    AUTO_FREE char *zero = hidden_zero(d, e, n);
    AUTO_FREE char *guard =
        draft_roll(d, 2) ? xstrdup(zero) : xasprintf("get_local_id(0) < %s", zero);
    AUTO_BUF dead = { 0 };
    add_dead_statements(d, n, &dead);
    AUTO_FREE char *text =
        xasprintf("%s (%s) { %s }", draft_roll(d, 5) ? "if" : "while", guard, dead.data);
    draft_insert(d, e, n->first, text);
    return draft_apply(d, e);
}

static bool stays_in_place(const struct node *n)
{
    if (!term_is_statement(n))
        return false;
    FOR_SUBTREE (jump, n)
        if ((jump->kind == NODE_BREAK || jump->kind == NODE_CONTINUE) &&
            !node_contains(n, jump_target(jump)))
            return false;
    return true;
}

static struct kernel_case *run_once(struct draft *d)
{
    const struct node *n = draft_pick(d, stays_in_place);
    if (!n)
        return NULL;
    struct edit *e = draft_edit(d);
    AUTO_FREE char *zero = hidden_zero(d, e, n), *own = node_text(d->s.tree, n);
    AUTO_FREE char *i = analysis_fresh_name(&d->s, "once");
    /* With this, the bound seems to differ between work-items. */
    const char *spread = draft_roll(d, 2) ? " * get_local_id(0)" : "";
    if (draft_roll(d, 3))
        edit_splice(e, n->first, n->last, "for (uint %s = 0; %s <= %s%s; %s++) { %s }", i, i, zero,
                    spread, i, own);
    else
        edit_splice(e, n->first, n->last, "if (%s%s == 0) { %s }", zero, spread, own);
    return draft_apply(d, e);
}

static bool is_movable_literal(const struct node *n)
{
    const struct node *holder = node_holder(n);
    return n->kind == NODE_LITERAL && n->type->kind == TYPE_NUMBER && !n->in_macro &&
           holder->kind != NODE_CASE && holder->kind != NODE_ENUMERATOR &&
           (holder->kind != NODE_VARIABLE || holder->type->space == SPACE_PRIVATE) &&
           !(n->parent->kind == NODE_CALL && str_starts(n->parent->name, "get_"));
}

static bool read_literal(const struct draft *d, const struct node *n, uint8_t *bytes)
{
    AUTO_FREE char *text = node_text(d->s.tree, n);
    const enum scalar s = n->type->number.scalar;
    if (scalar_is_float(s))
        scalar_set_real(s, s == SCALAR_FLOAT ? strtof(text, NULL) : strtod(text, NULL), bytes);
    else
        scalar_set_bits(s, strtoull(text, NULL, 0), bytes);
    /* No kernel takes a half. */
    return d->s.tokens->items[n->first].kind == TOKEN_NUMBER && s != SCALAR_HALF;
}

struct kernel_case *equivalent_argument(struct draft *d)
{
    const struct node *n = draft_pick(d, is_movable_literal);
    uint8_t bytes[sizeof(uint64_t)];
    if (!n || !is_in_kernel(d, n) || !read_literal(d, n, bytes))
        return NULL;
    AUTO_FREE char *name = analysis_fresh_name(&d->s, "given");
    struct edit *e = draft_edit(d);
    FOR_SUBTREE (other, draft_kernel(d)->body)
        if (is_movable_literal(other) && node_same_tokens(d->s.tree, n, other))
            edit_splice(e, other->first, other->last, "%s", name);
    edit_add_parameter(&d->s, e, draft_kernel(d), n->type, name, bytes);
    return draft_apply(d, e);
}

/* A helper's parameter may have other values than that of its first call. */
static struct kernel_case *make_constant(struct draft *d)
{
    pass_locals.propose(&d->s, &d->edits);
    const uint32_t count = (uint32_t)d->edits.count;
    const struct edit *e = count > 0 ? &d->edits.items[draft_roll(d, count)] : NULL;
    return e && e->change ? draft_apply(d, e) : NULL;
}

static bool is_lanewise(const struct node *n)
{
    return term_is_uniform(n) &&
           (n->kind == NODE_BINARY ||
            str_has_word(term_builtins(n->type->number, node_count_children(n)), n->name));
}

static bool is_scalar_operation(const struct node *n)
{
    return is_lanewise(n) && !type_is_vector(n->type);
}

/* C would shift a narrow scalar as an int. */
static bool is_vector_operation(const struct node *n)
{
    return is_lanewise(n) && type_is_vector(n->type) &&
           node_size(n) * n->type->number.width <= SCALARISED_TOKENS_MAX &&
           (scalar_size(n->type->number.scalar) >= 4 || !str_has_word("<< >> *", n->op));
}

/* The operation again, with each operand cast to `type` and followed by `lane`. */
static void add_operation(const struct draft *d, const struct node *n, const char *type,
                          const char *lane, struct buf *out)
{
    AUTO_FREE char *own = term_type(n->type->number);
    buf_addf(out, "%s(", n->kind == NODE_CALL ? n->name : "");
    FOR_CHILDREN (operand, n) {
        AUTO_FREE char *text = node_text(d->s.tree, operand);
        buf_addf(out, "(%s)(((%s)(%s))%s) %s", type, own, text, lane,
                 !operand->next         ? ")"
                 : n->kind == NODE_CALL ? ","
                                        : n->op);
    }
}

struct kernel_case *equivalent_vectorised(struct draft *d)
{
    static const uint32_t widths[] = { 2, 3, 4, 8, 16 };
    const struct node *n = draft_pick(d, is_scalar_operation);
    if (!n)
        return NULL;
    const uint32_t width = widths[draft_roll(d, ARRAY_SIZE(widths))];
    AUTO_FREE char *type = term_type((struct value_type){ n->type->number.scalar, width });
    AUTO_BUF text = { 0 };
    add_operation(d, n, type, "", &text);
    return draft_replace(d, n, "%s.s%x", text.data, draft_roll(d, width));
}

static struct kernel_case *scalarise(struct draft *d)
{
    const struct node *n = draft_pick(d, is_vector_operation);
    if (!n)
        return NULL;
    const char *scalar = scalar_name(n->type->number.scalar);
    AUTO_FREE char *type = term_type(n->type->number);
    AUTO_BUF lanes = { 0 };
    for (uint32_t i = 0; i < n->type->number.width; i++) {
        AUTO_FREE char *lane = xasprintf(".s%x", i);
        buf_addf(&lanes, "%s(%s)", i ? ", " : "", scalar);
        add_operation(d, n, scalar, lane, &lanes);
    }
    return draft_replace(d, n, "((%s)(%s))", type, lanes.data);
}

static bool is_local_name(const struct node *n)
{
    return n->kind == NODE_NAME && n->declaration && node_enclosing(n->declaration, NODE_FUNCTION);
}

static bool can_outline(const struct node *n)
{
    if (!node_is_number_value(n) || n->type->kind != TYPE_NUMBER ||
        node_size(n) < OUTLINED_TOKENS_MIN || node_has_effect(n))
        return false;
    FOR_SUBTREE (name, n)
        if (is_local_name(name) && (node_is_written(name) || (name->type->kind != TYPE_NUMBER &&
                                                              name->type->kind != TYPE_POINTER &&
                                                              name->type->kind != TYPE_RECORD)))
            return false;
    return true;
}

struct kernel_case *equivalent_outlined(struct draft *d)
{
    const struct node *n = draft_pick(d, can_outline);
    if (!n)
        return NULL;
    AUTO_STRINGS names = { 0 };
    AUTO_BUF parameters = { 0 };
    FOR_SUBTREE (name, n) {
        if (!is_local_name(name) || strings_has(&names, name->name))
            continue;
        buf_addf(&parameters, "%s%s %s", names.count ? ", " : "", name->type->spelling, name->name);
        strings_add(&names, name->name);
    }
    AUTO_FREE char *name = analysis_fresh_name(&d->s, "outlined"), *own = node_text(d->s.tree, n);
    AUTO_FREE char *type = term_type(n->type->number), *arguments = strings_join(&names, ", ");
    AUTO_FREE char *helper = xasprintf("%s %s %s(%s) { return %s; }",
                                       draft_roll(d, 4) ? "__attribute__((noinline))" : "", type,
                                       name, names.count ? parameters.data : "void", own);
    struct edit *e = draft_edit(d);
    draft_insert(d, e, node_enclosing(n, NODE_FUNCTION)->first, helper);
    edit_splice(e, n->first, n->last, "%s(%s)", name, arguments);
    return draft_apply(d, e);
}

static struct kernel_case *rephrase(struct draft *d)
{
    rephrase_propose(&d->s, &d->edits);
    return draft_apply_any(d);
}

static bool knows_its_group(const struct node *n)
{
    return n->type->space == SPACE_LOCAL ||
           (n->type->kind == TYPE_POINTER && n->type->element->space == SPACE_LOCAL) ||
           (n->kind == NODE_CALL && (strstr(n->name, "group") || strstr(n->name, "_local_")));
}

static struct kernel_case *regroup(struct draft *d)
{
    return draft_pick(d, knows_its_group) ? NULL : launch_regroup(d);
}

static struct kernel_case *unoptimise(struct draft *d)
{
    if (str_has_word(d->s.c->options, UNOPTIMISED))
        return NULL;
    struct kernel_case *c = case_copy(d->s.c);
    case_add_options(c, UNOPTIMISED);
    return c;
}

const struct rewrite equivalents[] = {
    { "dead code", 12, .make = add_dead_code },
    { "no code that never ran", 3, .pass = &pass_unexecuted },
    { "a loop or branch that runs once", 8, .make = run_once },
    { "an argument for a constant", 6, .make = equivalent_argument },
    { "a constant for an argument", 6, .make = make_constant },
    { "a vector for a scalar", 8, .make = equivalent_vectorised },
    { "scalars for a vector", 6, .make = scalarise },
    { "an inlined helper", 4, .pass = &pass_inline },
    { "an outlined expression", 8, .make = equivalent_outlined },
    { "a rephrasing", 5, .make = rephrase },
    { "other work-groups", 5, .make = regroup },
    { "no optimisation", 2, .make = unoptimise },
    { 0 },
};
