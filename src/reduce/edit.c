#include <math.h>

#include "reduce/literal.h"
#include "reduce/pass.h"

/* So many bytes of data slow a query down as much as a token does. */
#define BYTES_PER_TOKEN 2048

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

struct edit *edit_new(struct edits *list, uint32_t anchor, uint64_t variant)
{
    uint64_t key = 1;
    for (const char *s = list->pass->name; *s; s++)
        key = mix(key, (uint8_t)*s);
    key = mix(mix(key, anchor == NO_TOKEN ? NO_TOKEN : list->analysis->ids[anchor]), variant);
    struct edit *e = PUSH(list->items, list->count);
    *e = (struct edit){ .pass = list->pass, .key = key, .risk = 1 };
    return e;
}

void edit_splice(struct edit *e, uint32_t first, uint32_t last, const char *format, ...)
{
    struct buf text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);
    *PUSH(e->splices, e->n_splices) = (struct splice){ first, last, buf_take(&text) };
}

void edit_delete(struct edit *e, uint32_t first, uint32_t last)
{
    if (first <= last && last != NO_TOKEN)
        edit_splice(e, first, last, "%s", "");
}

void edit_delete_listed(struct edit *e, const struct tokens *t, uint32_t first, uint32_t last)
{
    if (token_is(t, first - 1, ","))
        edit_delete(e, first - 1, last);
    else
        edit_delete(e, first, last + token_is(t, last + 1, ","));
}

void edit_delete_statement(struct edit *e, const struct tokens *t, const struct node *statement)
{
    const struct node *parent = statement->parent;
    if (parent->kind == NODE_BLOCK || parent->kind == NODE_FILE || parent->kind == NODE_RECORD)
        edit_delete(e, statement->first, statement->last);
    else if (parent->otherwise == statement && token_is(t, statement->first - 1, "else"))
        edit_delete(e, statement->first - 1, statement->last);
    else
        edit_splice(e, statement->first, statement->last, ";");
}

uint32_t declarator_start(const struct tokens *t, const struct node *declarator)
{
    if (declarator->at == NO_TOKEN)
        return declarator->last + 1;
    uint32_t start = declarator->at;
    for (uint32_t i = start; i > declarator->first &&
                             token_in(t, i - 1, "* ( const volatile restrict private __private");
         i--)
        if (token_in(t, i - 1, "* ("))
            start = i - 1;
    return start;
}

bool declarator_is_alone(const struct node *declarator)
{
    FOR_CHILDREN (other, declarator->parent)
        if (other != declarator && (other->kind == declarator->kind || *other->name))
            return false;
    return true;
}

void edit_delete_declarator(struct edit *e, const struct tokens *t, const struct node *declarator)
{
    const struct node *declaration = declarator->parent;
    if (declarator_is_alone(declarator))
        edit_delete_statement(e, t, declaration);
    else
        edit_delete_listed(e, t, declarator_start(t, declarator), declarator->last);
}

void edit_keep(struct edit *e, const struct node *outer, const struct node *inner)
{
    const bool wrap = node_is_expression(outer) && inner->first > outer->first &&
                      inner->last < outer->last &&
                      node_precedence(inner) < node_slot_precedence(outer);
    if (inner->first > outer->first)
        edit_splice(e, outer->first, inner->first - 1, "%s", wrap ? "(" : "");
    if (inner->last < outer->last)
        edit_splice(e, inner->last + 1, outer->last, "%s", wrap ? ")" : "");
}

void edit_replace(struct edit *e, const struct node *n, const char *text, uint32_t precedence)
{
    edit_splice(e, n->first, n->last, precedence < node_slot_precedence(n) ? "(%s)" : "%s", text);
}

void edit_make_literal(struct edit *e, const struct node *n, const uint8_t *bytes, uint32_t small)
{
    AUTO_FREE char *literal = literal_of(n->type, bytes, small);
    /* A builtin's overload is chosen by the exact type. */
    const struct node *user = node_user(n, NULL);
    const bool narrow = n->type->kind == TYPE_NUMBER && n->type->number.width == 1 &&
                        scalar_size(n->type->number.scalar) < 4;
    const bool cast = narrow && user->kind == NODE_CALL && !user->declaration;
    AUTO_FREE char *text = cast ? xasprintf("(%s)%s", n->type->spelling, literal) : MOVE(literal);
    edit_replace(e, n, text,
                 cast || n->type->number.width > 1 ? PRECEDENCE_PREFIX : PRECEDENCE_POSTFIX);
}

void edit_make_constant(struct edit *e, const struct analysis *s, const struct node *n,
                        bool observed, uint32_t small)
{
    uint8_t bytes[128];
    edit_make_literal(e, n, observed && analysis_value(s, n, bytes) ? bytes : NULL, small);
}

static void add_argument(struct kernel_case *c, const struct edit *e)
{
    struct arg *arg = launch_put_arg(&c->launches[0], (uint32_t)e->numbers[0]);
    arg->kind = ARG_VALUE;
    arg->size = data_size(&e->value);
    arg->in = (struct data){ e->value.type, 1, xmemdup(e->value.bytes, arg->size) };
}

void edit_add_argument(struct edit *e, uint32_t index, struct value_type type, const uint8_t *bytes)
{
    e->change = add_argument;
    e->numbers[0] = index;
    e->value = (struct data){ type, 1, xmemdup(bytes, value_type_size(type)) };
    e->touches = TOUCHES_ARGUMENTS;
}

double worth_of_bytes(size_t from, size_t to)
{
    return log2((double)from / (double)to) / 2 + (double)(from - to) / BYTES_PER_TOKEN;
}

char *tokens_text(const struct tokens *t, uint32_t first, uint32_t last)
{
    if (first > last || last == NO_TOKEN)
        return xstrdup("");
    return xmemdup(t->text + t->items[first].begin, t->items[last].end - t->items[first].begin);
}

static int compare_splices(const void *a, const void *b)
{
    const struct splice *x = a, *y = b;
    if (x->first != y->first)
        return x->first < y->first ? -1 : 1;
    return x->last > y->last ? -1 : x->last < y->last;
}

/* Sorts the splices, joins deletions that overlap, drops the nested, and counts the gain. */
static void edit_settle(struct edit *e, const struct language *language)
{
    if (e->n_splices > 1)
        qsort(e->splices, e->n_splices, sizeof *e->splices, compare_splices);
    size_t kept = 0;
    for (size_t i = 0; i < e->n_splices; i++) {
        struct splice *previous = kept > 0 ? &e->splices[kept - 1] : NULL;
        if (previous && e->splices[i].first <= previous->last) {
            previous->last = MAX(previous->last, e->splices[i].last);
            free(e->splices[i].text);
        } else {
            e->splices[kept++] = e->splices[i];
        }
    }
    e->n_splices = kept;
    e->gain = e->bonus + e->swept;
    for (const struct splice *s = e->splices; s && s < e->splices + kept; s++)
        e->gain += s->last - s->first + 1.0 - (*s->text ? language->count_tokens(s->text) : 0);
}

static void edit_clear(struct edit *e)
{
    for (size_t i = 0; i < e->n_splices; i++)
        free(e->splices[i].text);
    free(e->splices);
    free(e->name);
    free(e->value.bytes);
}

void edits_propose(struct edits *out, const struct pass *pass)
{
    const struct analysis *s = out->analysis;
    if ((pass->needs == NEEDS_TREE && !s->tree) || (pass->needs == NEEDS_NO_TREE && s->tree) ||
        (pass->needs == NEEDS_MODULE && !s->module) ||
        (pass->max_tokens && s->tokens->count > pass->max_tokens))
        return;
    AUTO_EDITS fresh = { .analysis = s, .pass = pass };
    pass->propose(s, &fresh);
    for (size_t i = 0; i < fresh.count; i++) {
        struct edit *e = &fresh.items[i];
        edit_settle(e, s->c->language);
        if (e->gain > 0 && (e->n_splices > 0 || e->change)) {
            *PUSH(out->items, out->count) = *e;
            *e = (struct edit){ 0 };
        }
    }
}

void edits_free(struct edits *list)
{
    for (size_t i = 0; i < list->count; i++)
        edit_clear(&list->items[i]);
    free(list->items);
    list->items = NULL;
    list->count = 0;
}
