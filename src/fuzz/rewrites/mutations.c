#include "fuzz/rewrites/mutations.h"

#include "fuzz/rewrites/equivalents.h"
#include "fuzz/rewrites/launches.h"
#include "fuzz/rewrites/retype.h"
#include "fuzz/rewrites/terms.h"
#include "lang/kinds.h"
#include "reduce/passes/list.h"

/* Operators and builtins that can stand for each other. */
static const char *const kinds[] = {
    "+ - * / % & | ^ << >>",
    "= += -= *= &= |= ^= <<= >>=",
    "< <= > >= == !=",
    "&& ||",
    "any all",
    "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered",
    "isnan isinf isfinite isnormal signbit",
    "get_global_id get_local_id get_group_id",
    "get_global_size get_local_size get_num_groups",
    "atomic_add atomic_sub atomic_and atomic_or atomic_xor atomic_min atomic_max",
    "atomic_fetch_add atomic_fetch_sub atomic_fetch_or atomic_fetch_xor atomic_fetch_max",
    ("work_group_reduce_add work_group_reduce_min work_group_reduce_max "
     "work_group_scan_inclusive_add work_group_scan_inclusive_min work_group_scan_exclusive_add "
     "work_group_scan_exclusive_max"),
    ("sub_group_reduce_add sub_group_reduce_min sub_group_reduce_max sub_group_scan_inclusive_add "
     "sub_group_scan_inclusive_min sub_group_scan_exclusive_add sub_group_scan_exclusive_max"),
};

static const char *kind_of(const struct node *n)
{
    const char *word = n->kind == NODE_CALL && !n->declaration            ? n->name
                       : n->kind == NODE_BINARY || n->kind == NODE_ASSIGN ? n->op
                                                                          : "";
    for (size_t i = 0; *word && i < ARRAY_SIZE(kinds); i++)
        if (str_has_word(kinds[i], word))
            return kinds[i];
    return NULL;
}

static bool has_kind(const struct node *n)
{
    return kind_of(n) && n->type->kind != TYPE_POINTER;
}

static struct kernel_case *swap_token(struct draft *d, uint32_t token, const char *text)
{
    if (token_is(d->s.tokens, token, text))
        return NULL;
    struct edit *e = draft_edit(d);
    edit_splice(e, token, token, "%s", text);
    return draft_apply(d, e);
}

static struct kernel_case *swap_operator(struct draft *d)
{
    const struct node *n = draft_pick(d, has_kind);
    AUTO_FREE char *other = n ? draft_pick_word(d, kind_of(n)) : NULL;
    return n ? swap_token(d, n->at, other) : NULL;
}

static bool is_conversion(const struct node *n)
{
    return n->kind == NODE_CALL && !n->declaration && str_starts(n->name, "convert_") &&
           n->type->kind == TYPE_NUMBER;
}

static struct kernel_case *swap_rounding(struct draft *d)
{
    static const char *const modes[] = { "", "_rte", "_rtz", "_rtp", "_rtn" };
    const struct node *n = draft_pick(d, is_conversion);
    if (!n)
        return NULL;
    AUTO_FREE char *type = term_type(n->type->number);
    const bool saturates = type_is_integer(n->type) && draft_roll(d, 3);
    AUTO_FREE char *name = xasprintf("convert_%s%s%s", type, saturates ? "_sat" : "",
                                     modes[draft_roll(d, ARRAY_SIZE(modes))]);
    return swap_token(d, n->at, name);
}

/* A builtin on these operands, in any order, and on as many more as it needs. */
static struct kernel_case *call_on(struct draft *d, const struct node *n, struct strings *operands)
{
    const size_t count = draft_roll(d, 3) ? MAX(operands->count, 2) : 1 + draft_roll(d, 3);
    while (operands->count < count)
        strings_take(operands, term_any(d, n, n->type->number));
    AUTO_FREE char *name = draft_pick_word(d, term_builtins(n->type->number, count));
    AUTO_FREE char *type = term_type(n->type->number);
    AUTO_BUF list = { 0 };
    const size_t turn = draft_roll(d, 2) ? 0 : draft_roll(d, (uint32_t)count);
    for (size_t i = 0; i < count; i++)
        buf_addf(&list, "%s(%s)(%s)", i ? ", " : "", type, operands->items[(i + turn) % count]);
    return draft_replace(d, n, "%s(%s)", name, list.data);
}

static bool is_operation(const struct node *n)
{
    return term_is_uniform(n) && node_count_children(n) <= 3 && term_is_value(n);
}

static bool is_builtin(const struct node *n)
{
    return n->kind == NODE_CALL && is_operation(n);
}

static struct kernel_case *swap_builtin(struct draft *d)
{
    const struct node *n = draft_roll(d, 3) ? draft_pick(d, is_builtin) : NULL;
    n = n ? n : draft_pick(d, is_operation);
    AUTO_STRINGS operands = { 0 };
    for (const struct node *operand = n ? n->child : NULL; operand; operand = operand->next)
        strings_take(&operands, node_text(d->s.tree, operand));
    return n ? call_on(d, n, &operands) : NULL;
}

static struct kernel_case *add_builtin(struct draft *d)
{
    const struct node *n = draft_pick(d, term_is_value);
    AUTO_STRINGS operands = { 0 };
    if (n)
        strings_take(&operands, node_text(d->s.tree, n));
    return n ? call_on(d, n, &operands) : NULL;
}

static struct kernel_case *add_operator(struct draft *d)
{
    const struct node *n = draft_pick(d, term_is_value);
    if (!n)
        return NULL;
    const struct value_type t = n->type->number;
    AUTO_FREE char *op = draft_pick_word(d, scalar_is_float(t.scalar)    ? "+ - *"
                                            : scalar_is_signed(t.scalar) ? "^ & | / % >> -"
                                                                         : "+ - * ^ / % << >>");
    AUTO_FREE char *type = term_type(t), *own = node_text(d->s.tree, n);
    AUTO_FREE char *other = strchr("/%", *op) ? term_literal(d, t) : term_any(d, n, t);
    return draft_replace(d, n, "((%s)(%s(%s) %s %s))", type, draft_roll(d, 8) ? "" : "-", own, op,
                         other);
}

/* There and back again, through any integer type or float, and any width. */
static struct kernel_case *add_conversion(struct draft *d)
{
    static const uint32_t widths[] = { 2, 3, 4, 8, 16 };
    const struct node *n = draft_pick(d, term_is_value);
    if (!n)
        return NULL;
    const uint32_t scalar = draft_roll(d, SCALAR_ULONG + 2);
    const struct value_type via = { scalar > SCALAR_ULONG ? SCALAR_FLOAT : (enum scalar)scalar,
                                    draft_roll(d, 3) ? n->type->number.width
                                                     : widths[draft_roll(d, ARRAY_SIZE(widths))] };
    AUTO_FREE char *own = node_text(d->s.tree, n);
    AUTO_FREE char *there = term_converted(own, n->type->number, via);
    AUTO_FREE char *back = term_converted(there, via, n->type->number);
    return draft_replace(d, n, "%s", back);
}

static bool is_leaf(const struct node *n)
{
    return (n->kind == NODE_LITERAL || n->kind == NODE_NAME) && term_is_value(n);
}

static struct kernel_case *swap_operand(struct draft *d)
{
    const struct node *n = draft_pick(d, is_leaf);
    AUTO_FREE char *other = n ? term_any(d, n, n->type->number) : NULL;
    return n ? draft_replace(d, n, "%s", other) : NULL;
}

static bool is_bound(const struct node *n)
{
    return n->kind == NODE_LITERAL && type_is_integer(n->type) && node_is_loop(node_holder(n));
}

static struct kernel_case *swap_bound(struct draft *d)
{
    const struct node *n = draft_pick(d, is_bound);
    AUTO_FREE char *bound = draft_pick_word(d, "1 2 3 5 8 17 33 get_local_id(0)%4 get_group_id(0)");
    return n ? draft_replace(d, n, "(%s)(%s)", n->type->spelling, bound) : NULL;
}

/* A small number, which is the same in a whole work-group if it must be. */
static char *count_for(const struct draft *d, const struct node *statement)
{
    if (term_synchronises(statement) || draft_roll(d, 3) == 0)
        return draft_pick_word(d, "2 3 get_work_dim() get_work_dim()+1 get_group_id(0)%3");
    AUTO_FREE char *any = term_any(d, statement, (struct value_type){ SCALAR_UINT, 1 });
    return draft_roll(d, 2) ? xasprintf("%s %% %uU", any, 2 + draft_roll(d, 8))
                            : xasprintf("get_local_id(0) %% %uU", 2 + draft_roll(d, 4));
}

static struct kernel_case *add_loop(struct draft *d)
{
    const struct node *n = draft_pick(d, term_is_statement);
    if (!n)
        return NULL;
    AUTO_FREE char *i = analysis_fresh_name(&d->s, "turn"), *count = count_for(d, n);
    AUTO_FREE char *own = node_text(d->s.tree, n);
    return draft_roll(d, 3)
               ? draft_replace(d, n, "for (uint %s = 0; %s < (%s); %s++) %s", i, i, count, i, own)
               : draft_replace(d, n, "{ uint %s = 0; do { %s } while (%s++ < (%s)); }", i, own, i,
                               count);
}

static struct kernel_case *add_branch(struct draft *d)
{
    const struct node *n = draft_pick(d, term_is_statement);
    if (!n)
        return NULL;
    AUTO_FREE char *count = count_for(d, n), *own = node_text(d->s.tree, n);
    AUTO_FREE char *other = n->next && term_is_statement(n->next) && draft_roll(d, 2)
                                ? node_text(d->s.tree, n->next)
                                : xstrdup("");
    return draft_replace(d, n, "if ((%s) != %u) { %s } %s%s", count, draft_roll(d, 3), own,
                         *other ? "else " : "", other);
}

static struct kernel_case *add_barrier(struct draft *d)
{
    const struct node *n = draft_pick(d, term_is_statement);
    if (!n)
        return NULL;
    AUTO_FREE char *own = node_text(d->s.tree, n);
    const char *barrier = draft_roll(d, 4)
                              ? "barrier(CLK_LOCAL_MEM_FENCE);"
                              : "if (get_group_id(0) == 0) barrier(CLK_GLOBAL_MEM_FENCE);";
    return draft_roll(d, 2) ? draft_replace(d, n, "%s %s", barrier, own)
                            : draft_replace(d, n, "%s %s", own, barrier);
}

/* To a later place in its block. */
static struct kernel_case *copy_statement(struct draft *d)
{
    const struct node *n = draft_pick(d, term_is_statement), *after = n;
    if (!n)
        return NULL;
    while (after->next && draft_roll(d, 3))
        after = after->next;
    AUTO_FREE char *own = node_text(d->s.tree, n);
    struct edit *e = draft_edit(d);
    if (after != n && draft_roll(d, 2))
        edit_delete_statement(e, d->s.tokens, n);
    draft_insert(d, e, after->last + 1, own);
    return draft_apply(d, e);
}

static struct kernel_case *spread(struct draft *d)
{
    return launch_spread(d, NULL);
}

const struct rewrite mutations[] = {
    { "another operator", 8, .make = swap_operator },
    { "another builtin", 10, .make = swap_builtin },
    { "another rounding", 3, .make = swap_rounding },
    { "another operand", 6, .make = swap_operand },
    { "another bound", 3, .make = swap_bound },
    { "another type", 10, .make = retype_scalar },
    { "another width", 8, .make = retype_width },
    { "one more builtin", 8, .make = add_builtin },
    { "one more operator", 6, .make = add_operator },
    { "a conversion", 5, .make = add_conversion },
    { "a loop", 6, .make = add_loop },
    { "a branch", 4, .make = add_branch },
    { "a barrier", 4, .make = add_barrier },
    { "a copied statement", 3, .make = copy_statement },
    { "other inputs", 8, .make = launch_refill },
    { "other work-groups", 3, .make = launch_regroup },
    { "more work-items", 16, .make = spread },
    { "a vector for a scalar", 4, .make = equivalent_vectorised },
    { "an outlined expression", 4, .make = equivalent_outlined },
    { "an argument for a constant", 3, .make = equivalent_argument },
    { "fewer statements", 2, .pass = &pass_statements },
    { "less control flow", 2, .pass = &pass_unwrap },
    { "fewer operands", 2, .pass = &pass_operands },
    { "a constant for an expression", 2, .pass = &pass_constants },
    { "a constant for a parameter", 2, .pass = &pass_locals },
    { "a variable's value in its place", 1, .pass = &pass_propagate },
    { "scalars for an aggregate", 1, .pass = &pass_scalars },
    { "fewer qualifiers", 1, .pass = &pass_types },
    { 0 },
};
