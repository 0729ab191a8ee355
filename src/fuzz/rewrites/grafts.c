#include "fuzz/rewrites/grafts.h"

#include "fuzz/rewrites/launches.h"
#include "fuzz/rewrites/terms.h"
#include "reduce/batch.h"

enum { GRAFT_TOKENS_MIN = 4, GRAFT_TOKENS_MAX = 150 };

static void add_words(char **list, const char *more)
{
    AUTO_FREE char *before = more ? MOVE(*list) : NULL;
    if (more)
        *list = xasprintf("%s%s%s", before ?: "", before ? " " : "", more);
}

/* What the other case asks of a device, this one now asks too; and it is as private. */
static void inherit(struct kernel_case *c, const struct kernel_case *other)
{
    c->clc_version_min = MAX(c->clc_version_min, other->clc_version_min);
    if (other->clc_version_max)
        c->clc_version_max = MIN(other->clc_version_max, c->clc_version_max ?: UINT32_MAX);
    add_words(&c->device_extensions, other->device_extensions);
    add_words(&c->device_features, other->device_features);
    add_words(&c->platform_extensions, other->platform_extensions);
    c->needs_images |= other->needs_images;
    c->captured |= other->captured;
    if (!*c->options)
        case_add_options(c, other->options);
}

static bool can_share_a_build(const struct kernel_case *a, const struct kernel_case *b)
{
    return (!*a->options || !*b->options || str_eq(a->options, b->options)) &&
           (!a->clc_version_max || a->clc_version_max >= b->clc_version_min) &&
           (!b->clc_version_max || b->clc_version_max >= a->clc_version_min);
}

/* What only the donor can give a value to. */
static bool is_hole(const struct node *n)
{
    return n->declaration || n->kind == NODE_INDEX || (n->kind == NODE_UNARY && str_eq(n->op, "*"));
}

static bool can_travel(const struct node *n)
{
    if (!node_is_number_value(n) || n->type->kind != TYPE_NUMBER || is_hole(n) ||
        node_has_effect(n) || node_size(n) < GRAFT_TOKENS_MIN || node_size(n) > GRAFT_TOKENS_MAX)
        return false;
    for (const struct node *part = n; part < n->end; part = is_hole(part) ? part->end : part + 1)
        if (is_hole(part) && (part->type->kind != TYPE_NUMBER || part->in_macro))
            return false;
    return true;
}

static char *with_holes_filled(const struct draft *host, const struct node *at,
                               const struct draft *donor, const struct node *n)
{
    struct buf text = { 0 };
    AUTO_FREE char *own = node_text(host->s.tree, at);
    uint32_t copied = n->first;
    for (const struct node *part = n; part < n->end; part = is_hole(part) ? part->end : part + 1) {
        if (!is_hole(part))
            continue;
        AUTO_FREE char *before = tokens_text(donor->s.tokens, copied, part->first - 1);
        AUTO_FREE char *value = text.length == 0
                                    ? term_converted(own, at->type->number, part->type->number)
                                    : term_any(host, at, part->type->number);
        buf_addf(&text, "%s %s ", before, value);
        copied = part->last + 1;
    }
    AUTO_FREE char *rest = tokens_text(donor->s.tokens, copied, n->last);
    buf_adds(&text, rest);
    return buf_take(&text);
}

struct kernel_case *graft_expression(struct draft *host, const struct draft *donor)
{
    const struct node *at = draft_pick(host, term_is_value), *n = draft_pick(donor, can_travel);
    if (!at || !n || !can_share_a_build(host->s.c, donor->s.c))
        return NULL;
    AUTO_FREE char *filled = with_holes_filled(host, at, donor, n);
    AUTO_FREE char *fitted = term_converted(filled, n->type->number, at->type->number);
    struct kernel_case *c = draft_replace(host, at, "%s", fitted);
    inherit(c, donor->s.c);
    return c;
}

static bool is_local_variable(const struct node *n)
{
    return n->kind == NODE_VARIABLE && n->type->space == SPACE_LOCAL;
}

/* Where every work-item arrives, if the guest needs that. */
static const struct node *pick_place(const struct draft *d, const struct node *kernel,
                                     bool outermost)
{
    const struct node *picked = NULL;
    uint32_t seen = 0;
    FOR_SUBTREE (n, kernel->body)
        if (n->parent->kind == NODE_BLOCK && !n->in_macro &&
            (!outermost || n->parent == kernel->body) && draft_roll(d, ++seen) == 0)
            picked = n;
    return picked;
}

static void demote(const struct draft *d, struct edit *e, const struct node *guest)
{
    for (uint32_t i = guest->first; i < guest->at; i++)
        if (token_in(d->s.tokens, i, "kernel __kernel"))
            edit_splice(e, i, i, "%s", draft_roll(d, 4) ? "" : "__attribute__((noinline))");
}

/* The first launch's kernel becomes a helper of the second's. */
static struct kernel_case *call_guest(struct draft *d)
{
    const struct node *guest = draft_kernel(d);
    const struct node *kernel = tree_function(d->s.tree, d->s.c->launches[1].kernel);
    const struct node *at =
        guest && kernel ? pick_place(d, kernel, term_synchronises(guest) && draft_roll(d, 3))
                        : NULL;
    if (!at || !token_is(d->s.tokens, kernel->at + 1, "("))
        return NULL;
    const uint32_t own = node_position(kernel->body);
    AUTO_BUF parameters = { 0 };
    AUTO_BUF arguments = { 0 };
    for (const struct node *p = guest->child; p != guest->body; p = p->next) {
        if (p->at == NO_TOKEN)
            return NULL;
        AUTO_FREE char *type = tokens_text(d->s.tokens, p->first, p->at - 1);
        AUTO_FREE char *name = xasprintf("%s_guest", p->name);
        buf_addf(&parameters, "%s %s %s", own || parameters.length ? "," : "", type, name);
        buf_join(&arguments, ", ", name);
    }
    const uint32_t close = d->s.tokens->items[kernel->at + 1].partner;
    AUTO_FREE char *call = xasprintf("%s(%s);", guest->name, buf_text(&arguments));
    struct edit *e = draft_edit(d);
    demote(d, e, guest);
    edit_splice(e, own ? close : kernel->at + 2, close, "%s)", buf_text(&parameters));
    draft_insert(d, e, at->first, call);

    struct kernel_case *c = draft_apply(d, e);
    const struct launch *from = &c->launches[0];
    struct launch *to = &c->launches[1];
    for (size_t i = 0; i < from->n_args; i++) {
        struct arg *a = launch_put_arg(to, own + from->args[i].index);
        arg_copy(a, &from->args[i]);
        a->index += own;
        a->alias_index += a->kind == ARG_ALIAS ? own : 0;
    }
    to->printed = MAX(to->printed, from->printed);
    /* Fewer work-items are likelier to stay within the other's buffers. */
    if (launch_items(from) < launch_items(to)) {
        to->dimensions = from->dimensions;
        to->has_local = from->has_local;
        memcpy(to->global, from->global, sizeof to->global);
        memcpy(to->local, from->local, sizeof to->local);
        for (size_t i = to->dimensions; i < ARRAY_SIZE(to->offset); i++)
            to->offset[i] = 0;
    }
    case_remove_launch(c, 0);
    return c;
}

struct kernel_case *graft_kernel(struct draft *host, struct draft *donor)
{
    if (!draft_kernel(host) || !draft_kernel(donor) || !can_share_a_build(host->s.c, donor->s.c))
        return NULL;
    if (launch_items(host->s.c->launches) > 1)
        draft_become(donor, launch_spread(donor, host->s.c->launches), "more work-items");
    else if (launch_items(donor->s.c->launches) > 1)
        draft_become(host, launch_spread(host, donor->s.c->launches), "more work-items");
    /* Only a kernel may declare local memory. */
    const bool swaps = draft_pick(donor, is_local_variable) ||
                       (!draft_pick(host, is_local_variable) && draft_roll(host, 4) == 0);
    struct candidate *const pair[] = { (swaps ? host : donor)->k, (swaps ? donor : host)->k };
    struct kernel_case *joined = batch_join(pair, 2);
    inherit(joined, pair[1]->c);
    AUTO_DRAFT both = { .request = host->request, .dice = host->dice };
    return draft_adopt(&both, candidate_new(joined)) ? call_guest(&both) : NULL;
}
